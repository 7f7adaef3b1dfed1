"""Gaussian process regression with the constants of the original WordRacer."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from wordracer.students.model import Floats
from wordracer.students.tally import PRIOR

NOISE_VARIANCE = 0.3**2 + 0.00005


def posterior(
    rows: Floats, observed: NDArray[np.intp], tallies: Collection[tuple[int, float]], prior: float
) -> tuple[Floats, Floats]:
    """Each item's mean, not yet clipped, and its variance.

    `rows` is k(X, ·), `observed` the columns of X, and `prior` is k(x, x). With A = K(X, X) +
    noise / count, mean = 0.5 + k A⁻¹ (y − 0.5) and variance = k(x, x) − k A⁻¹ k. Spaulding et al.
    (2018), "A social robot system for modeling children's word pronunciation", AAMAS.

    Neither of the paper's kernels is positive semi-definite, and near an eigenvalue of minus the
    noise its formula explodes. So the directions of K(X, X) with negative eigenvalues are dropped.
    """
    if not tallies:
        return np.full(rows.shape[1], PRIOR), np.full(rows.shape[1], prior)
    counts, totals = np.array(list(zip(*tallies, strict=True)))
    weights = np.sqrt(counts)  # n answers count as one with 1/n of the noise.
    values, vectors = np.linalg.eigh(rows.take(observed, axis=1) * weights * weights[:, None])
    dropped = np.searchsorted(values, 0)
    values, vectors = values[dropped:], vectors[:, dropped:]
    noisy = values + NOISE_VARIANCE
    whitening = vectors.T * weights / np.sqrt(noisy)[:, None]
    whitened = whitening @ rows
    mean = PRIOR + (whitening @ (totals / counts - PRIOR)) @ whitened
    variance = prior - np.einsum("ij,ij->j", whitened, whitened)
    if dropped:
        variance[observed] = vectors**2 @ (values / noisy) * NOISE_VARIANCE / counts
    return mean, np.maximum(variance, 0)

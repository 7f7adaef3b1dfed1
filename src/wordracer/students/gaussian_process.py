"""Gaussian process regression with the constants of the original WordRacer."""

from collections.abc import Collection
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordracer.students.model import Floats
from wordracer.students.tally import PRIOR

NOISE_VARIANCE = 0.3**2 + 0.00005
_NEARLY_SINGULAR = 1e-6
_MOST_FACTORS = 100  # Past these, solving afresh folds the repeats together again.


class Posterior(NamedTuple):
    """Each item's mean and variance, neither yet clipped."""

    mean: Floats
    variance: Floats
    # Two matrices F, whose FᵀF is the covariance that the observations explain: without their
    # noise, and with it. None where K(X, X) is not positive definite.
    factors: Floats | None

    def after(self, item: int, row: Floats, score: float, repeat: bool) -> "Posterior | None":
        """What `solve` gives with one more observation, much sooner; None if only `solve` can."""
        mean, variance, factors = self
        if factors is None or factors.shape[1] > _MOST_FACTORS:
            return None
        left = row - factors[:, None, :, item] @ factors
        unexplained, uncertain = left[:, 0, item].tolist()
        if unexplained < _NEARLY_SINGULAR and not repeat:
            return None
        scale = 1 / sqrt(uncertain + NOISE_VARIANCE)
        noiseless, noisy = left[0, 0], left[1, 0]
        noiseless *= 0 if repeat else 1 / sqrt(unexplained)
        noisy *= scale
        return Posterior(
            mean + noisy * ((score - mean.item(item)) * scale),
            variance - noisy * noisy,
            np.concatenate((factors, left), axis=1),
        )


def solve(
    rows: Floats, observed: NDArray[np.intp], tallies: Collection[tuple[int, float]], prior: float
) -> Posterior:
    """`rows` is k(X, ·), `observed` the columns of X, and `prior` is k(x, x).

    With A = K(X, X) + noise / count, mean = 0.5 + k A⁻¹ (y − 0.5) and variance = k(x, x) − k A⁻¹ k.
    Spaulding et al. (2018), "A social robot system for modeling children's word pronunciation".

    Neither of the paper's kernels is positive semi-definite, and near an eigenvalue of minus the
    noise its formula explodes. So the directions of K(X, X) with negative eigenvalues are dropped.
    """
    counts, totals = np.array(list(zip(*tallies, strict=True)) or ((), ()))
    weights = np.sqrt(counts)  # n answers count as one with 1/n of the noise.
    values, vectors = np.linalg.eigh(rows.take(observed, axis=1) * weights * weights[:, None])
    dropped = values.searchsorted(_NEARLY_SINGULAR**2)
    values, vectors = values[dropped:], vectors[:, dropped:]
    noisy = values + NOISE_VARIANCE
    whitening = vectors.T * weights / np.sqrt(noisy)[:, None]
    whitened = whitening @ rows
    mean = PRIOR + (whitening @ (totals / counts - PRIOR)) @ whitened
    variance = prior - np.einsum("ij,ij->j", whitened, whitened)
    if dropped:
        variance[observed] = vectors**2 @ (values / noisy) * NOISE_VARIANCE / counts
    if dropped or len(values) > _MOST_FACTORS:
        return Posterior(mean, variance, None)
    noiseless = whitened * np.sqrt(noisy / values)[:, None]
    return Posterior(mean, variance, np.array((noiseless, whitened)))

"""Sum-product belief propagation on a pairwise field of yes-or-no nodes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordracer.students.model import Floats

TOLERANCE = 1e-5
MAX_SWEEPS = 1000


def log_odds(chances: Floats) -> Floats:
    """Finite at 0 and 1, but beyond what any number of neighbours could outweigh."""
    with np.errstate(divide="ignore"):
        odds: Floats = (np.log(chances) - np.log1p(-chances)).clip(-1e4, 1e4)
    return odds


def chance(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def incoming(own: Floats, ends: NDArray[np.intp], agreement: ArrayLike) -> Floats:
    """The log odds that each node's neighbours add to its `own`. Exact on a graph with no loop.

    `agreement` is each edge's log of φ(same) / φ(different). In half log odds, the message from
    i to j is atanh(tanh(agreement / 2) tanh(i's belief less j's message to i)).
    """
    strength = np.tanh(np.asarray(agreement, np.float32) / 2)
    receivers = ends[::-1].ravel()
    messages = np.zeros(ends.shape, np.float32)
    received: NDArray[Any] = np.zeros(len(own))
    for _ in range(MAX_SWEEPS):
        sent = (own / 2 + received).astype(np.float32).take(ends)
        sent -= messages[::-1]
        np.tanh(sent, out=sent)
        sent *= strength
        messages = np.arctanh(sent, out=sent)
        before, received = received, np.bincount(receivers, messages.ravel(), len(own))
        if np.abs(received - before).max(initial=0) < TOLERANCE:
            break
    return np.asarray(2 * received, float)

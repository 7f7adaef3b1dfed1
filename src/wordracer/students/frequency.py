"""`frequency`: for each child, a logistic regression on how common a word is."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from wordracer.lexicon.words import lemma, zipf
from wordracer.students.belief_propagation import chance
from wordracer.students.model import Floats
from wordracer.students.tally import SimpleModel

_RAREST_ZIPF = 2.5  # Just below the last word of the lexicon.
_PENALTY = np.diag([1e-9, 1.0])  # On the slope alone, as scikit-learn's default has it.
_MAX_STEPS = 50


@lru_cache(50_000)
def lemma_zipf(word: str) -> float:
    return max(zipf(lemma(word)), _RAREST_ZIPF)


@lru_cache(8)
def _features(words: tuple[str, ...]) -> Floats:
    return np.array([(1, lemma_zipf(word) - 4.5) for word in words]).reshape(-1, 2)


class FrequencyFit:
    """Known and unknown words weigh the same in all: Eq. 7 of Grover et al. (2019)."""

    def __init__(self, scores: Mapping[str, float]) -> None:
        self._x = _features.__wrapped__(tuple(scores))
        self._known = np.array(list(scores.values())) >= 0.5
        right, count = self._known.sum(), len(scores)
        self._one_class = right in (0, count)
        if self._one_class:  # There is nothing to regress on, so Laplace's rule of succession.
            self._line = np.array([np.log((right + 1) / (count - right + 1)), 0])
            return
        self._weights = count / (2 * np.where(self._known, right, count - right))
        self._line = np.zeros(2)
        for _ in range(_MAX_STEPS):
            fitted = chance(self._x @ self._line)
            self._residuals = self._weights * (self._known - fitted)
            self._curvatures = self._weights * fitted * (1 - fitted)
            self._covariance = np.linalg.inv(self._x.T * self._curvatures @ self._x + _PENALTY)
            step = self._covariance @ (self._residuals @ self._x - _PENALTY @ self._line)
            self._line += step
            if np.abs(step).max() < 1e-6:
                break

    def chances(self, words: Sequence[str]) -> Floats:
        return chance(_features(tuple(words)) @ self._line)

    def left_out(self) -> Floats:
        """Each answered word's chance had it not been answered, to one step of Newton's method."""
        count = len(self._known)
        if self._one_class:
            return np.where(self._known, count, 1) / (count + 1)
        spread = np.einsum("ij,jk,ik->i", self._x, self._covariance, self._x)
        pull = self._residuals * spread / np.maximum(1 - self._curvatures * spread, 1e-6)
        return chance(self._x @ self._line - pull)


class Frequency(SimpleModel):
    def chances(self, scores: Mapping[str, float], words: Sequence[str]) -> Floats:
        return FrequencyFit(scores).chances(words)

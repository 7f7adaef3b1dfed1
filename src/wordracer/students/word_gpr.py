"""`word-gpr`: a Gaussian process over words that are alike in sound and meaning."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from wordracer.lexicon.pronunciations import normal_spelling
from wordracer.lexicon.similarity import phoneme_similarity
from wordracer.students.evidence import Evidence
from wordracer.students.gaussian_process import posterior
from wordracer.students.model import Belief, Floats
from wordracer.students.tally import Tally, TallyModel, shows_knowledge
from wordracer.students.word_kernel import PRIOR_VARIANCE, WordKernel
from wordracer.tables.read import Source


def word_score(evidence: Evidence) -> float:
    """The paper observes the mean of the phonemes' scores."""
    if evidence.sounds and not (evidence.other_word or evidence.by_adult):
        return sum(sound.score for sound in evidence.sounds) / len(evidence.sounds)
    return float(evidence.score)


class WordGpr(TallyModel):
    def __init__(self, similarity: Source | None = None) -> None:
        self._similarity = phoneme_similarity(similarity)
        self._kernel = lru_cache(8)(self._make_kernel)

    def observations(self, evidence: Evidence) -> Iterable[tuple[str, float]]:
        if shows_knowledge(evidence):
            yield normal_spelling(evidence.word), word_score(evidence)

    def believe(self, state: Tally, words: Sequence[str], now_s: float = 0.0) -> Belief:
        words = tuple(words)
        mean, variance = self.posterior(state, words)
        return Belief(words, np.minimum(np.maximum(mean, 0), 1), variance)

    def posterior(self, state: Tally, words: tuple[str, ...]) -> tuple[Floats, Floats]:
        """The mean, not yet clipped, and the variance of each word."""
        kernel, wanted = self._kernel(words)
        answered, column = list(state), kernel.column
        rows = kernel.rows(answered)
        if others := [word for word in answered if word not in column]:
            rows = np.hstack([rows, self._kernel(tuple(others))[0].rows(answered)])
            column = column | {word: at for at, word in enumerate(others, len(column))}
        observed = np.array([column[word] for word in answered], np.intp)
        mean, variance = posterior(rows, observed, state.values(), PRIOR_VARIANCE)
        return mean[wanted], variance[wanted]

    def _make_kernel(self, words: tuple[str, ...]) -> tuple[WordKernel, NDArray[np.intp]]:
        spellings = [normal_spelling(word) for word in words]
        kernel = WordKernel(list(dict.fromkeys(spellings)), self._similarity)
        return kernel, np.array([kernel.column[word] for word in spellings], np.intp)

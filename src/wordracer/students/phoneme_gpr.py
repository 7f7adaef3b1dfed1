"""`phoneme-gpr`: a Gaussian process over the 39 phonemes. A word is the mean of its phonemes."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from wordracer.lexicon.phonemes import PHONEME_INDEX, PHONEMES
from wordracer.lexicon.similarity import phoneme_similarity
from wordracer.students.evidence import Evidence
from wordracer.students.gaussian_process import solve
from wordracer.students.model import Belief, Floats
from wordracer.students.tally import PRIOR, Tally, TallyModel
from wordracer.students.word_kernel import phoneme_numbers
from wordracer.tables.read import Source


@lru_cache(8)
def phoneme_shares(words: tuple[str, ...]) -> Floats:
    """Words by phonemes, each row summing to 1. A word with no pronunciation has some of all."""
    shares = np.ones((len(words), len(PHONEMES)))
    for row, word in enumerate(words):
        if numbers := phoneme_numbers(word):
            shares[row] = np.bincount(numbers, minlength=len(PHONEMES))
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


class PhonemeGpr(TallyModel):
    def __init__(self, similarity: Source | None = None) -> None:
        self._kernel = 0.01 + 0.79 * phoneme_similarity(similarity)
        np.fill_diagonal(self._kernel, 1)

    def observations(self, evidence: Evidence) -> Iterable[tuple[str, float]]:
        if evidence.kind == "shown" or evidence.other_word:
            return ()
        if evidence.sounds:
            return [(sound.phoneme, float(sound.score)) for sound in evidence.sounds]
        return [(PHONEMES[at], float(evidence.score)) for at in phoneme_numbers(evidence.word)]

    def believe(self, state: Tally, words: Sequence[str], now_s: float = 0.0) -> Belief:
        words = tuple(words)
        observed = np.array([PHONEME_INDEX[phoneme] for phoneme in state], np.intp)
        mean, variance, _ = solve(self._kernel[observed], observed, state.values(), 1.0)
        variance = variance.clip(0)
        shares = phoneme_shares(words)
        word_mean = (PRIOR + shares @ (mean - PRIOR)).clip(0, 1)  # Exactly 0.5 with no evidence.
        return Belief(words, word_mean, shares @ variance, {}, mean.clip(0, 1), variance)

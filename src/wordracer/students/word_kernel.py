"""The covariance of two words: 0.33 (1 − d) + 0.66 cos, of their sounds and their meanings."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from wordracer.lexicon.phonemes import PHONEME_INDEX
from wordracer.lexicon.pronunciations import pronunciations
from wordracer.lexicon.similarity import EditDistances
from wordracer.lexicon.words import unit_vectors
from wordracer.students.model import Floats

SOUND_WEIGHT, MEANING_WEIGHT = 0.33, 0.66
PRIOR_VARIANCE = SOUND_WEIGHT + MEANING_WEIGHT
_MOST_CACHED_NUMBERS = 2_000_000


def rows_to_keep(words: Sequence[str]) -> int:
    """How many rows, each with a number for every word, a cache may hold."""
    return _MOST_CACHED_NUMBERS // (len(words) + 1)


def phoneme_numbers(word: str) -> list[int]:
    """The word's first pronunciation, as positions in PHONEMES; empty if it has none."""
    return [PHONEME_INDEX[phoneme] for usual in pronunciations(word)[:1] for phoneme in usual]


class WordKernel:
    """Covariances with one list of normally spelled words, each row worked out when first used."""

    def __init__(self, words: Sequence[str], similarity: Floats) -> None:
        self.words = words
        self.column = {word: column for column, word in enumerate(words)}
        sounds = [phoneme_numbers(word) for word in words]
        self._substitution = 1 - similarity
        self._distances = EditDistances(sounds)
        self._pronounced = np.array([bool(phonemes) for phonemes in sounds])
        self._letters = np.array([len(word) for word in words])
        self._vectors = unit_vectors(words).astype(float)
        self.row = lru_cache(rows_to_keep(words))(self._work_out_row)

    def rows(self, words: Sequence[str]) -> Floats:
        return np.array(list(map(self.row, words))).reshape(len(words), len(self.words))

    def _work_out_row(self, word: str) -> Floats:
        column = self.column.get(word)
        vector = unit_vectors([word])[0] if column is None else self._vectors[column]
        row: Floats = MEANING_WEIGHT * (self._vectors @ vector)
        if phonemes := phoneme_numbers(word):
            # The original divides by letters and not by phonemes, so "tv" would be beyond 1.
            letters = np.maximum(self._letters, len(word))
            distance = np.minimum(self._distances.to(phonemes, self._substitution) / letters, 1)
            row += SOUND_WEIGHT * (1 - distance) * self._pronounced
        if column is not None:
            row[column] = PRIOR_VARIANCE
        return row

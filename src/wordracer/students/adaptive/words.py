"""What the model needs of each word, worked out once and kept."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordracer.lexicon.phonemes import PHONEME_INDEX, PHONEMES
from wordracer.lexicon.pronunciations import normal_spelling
from wordracer.students.adaptive.features import usual_sounds
from wordracer.students.adaptive.population import Population
from wordracer.students.model import Floats

# What the abilities leave unexplained has variance 1: this much is chance, new at each asking.
NOISE = 0.15
_KEPT_WORDS = 30_000
_KEPT_LISTS = 32


class Word(NamedTuple):
    spelling: str
    ease: float
    loadings: Floats
    variance: float  # Of one child's command of it, given their abilities.


@dataclass(frozen=True, eq=False)
class WordList:
    """The same as arrays."""

    spellings: tuple[str, ...]
    ease: Floats
    loadings: NDArray[np.float32]
    variance: Floats
    sounds: NDArray[np.float32]  # Words by phonemes: 1 where the word has it.


class Words:
    """Safe to share between threads: a race only repeats some work."""

    def __init__(self, population: Population) -> None:
        self._population = population
        self._kept: dict[str, Word] = {}
        self.listed = lru_cache(maxsize=_KEPT_LISTS)(self._listed)

    def each(self, words: Iterable[str]) -> list[Word]:
        words, kept = list(words), self._kept
        if len(kept) > _KEPT_WORDS:
            kept = self._kept = {}
        if new := [word for word in dict.fromkeys(words) if word not in kept]:
            spellings = [normal_spelling(word) for word in new]
            curves, doubts = self._population.describe(spellings)
            loadings = np.pad(curves[:, 1:], ((0, 0), (0, 1)))  # Saying owes nothing to the lead.
            variances = (1 - NOISE + doubts).tolist()
            described = map(Word, spellings, curves[:, 0].tolist(), loadings, variances)
            kept.update(zip(new, described, strict=True))
        return [kept[word] for word in words]

    def _listed(self, words: tuple[str, ...]) -> WordList:
        each = self.each(words)
        sounds = np.zeros((len(each), len(PHONEMES)), np.float32)
        for row, word in zip(sounds, each, strict=True):
            indices = [PHONEME_INDEX[phoneme] for phoneme in usual_sounds(word.spelling)]
            row[indices] = 1
            if not indices:  # Four sounds, no matter which.
                row[:] = 4 / len(PHONEMES)
        loadings = np.array([word.loadings for word in each], np.float32)
        return WordList(
            tuple(word.spelling for word in each),
            np.array([word.ease for word in each]),
            loadings.reshape(len(each), self._population.abilities + 1),
            np.array([word.variance for word in each]),
            sounds,
        )

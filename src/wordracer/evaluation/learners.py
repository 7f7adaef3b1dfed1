"""Simulated children. None of them shares a figure or a formula with a student model."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

import numpy as np

from wordracer.lexicon.curriculum import curriculum
from wordracer.lexicon.words import unit_vectors, zipf

DAY_S = 86_400.0


class Learner(Protocol):
    def recall(self, word: str, now_s: float) -> float:
        """The chance of naming the picture now."""

    def hear(self, word: str, now_s: float) -> None:
        """The robot said the word."""

    def practise(self, word: str, now_s: float) -> None:
        """The child named it."""


MakeLearner = Callable[[Sequence[str], np.random.Generator], Learner]


def readiness(words: Sequence[str], random: np.random.Generator) -> dict[str, float]:
    """How many levels of the curriculum a new child is past each word: known if above 0."""
    entries = curriculum()
    child_level = random.normal(2.4, 0.7)
    interest = {
        theme: random.normal(0, 0.3) for theme in sorted({e.theme for e in entries.values()})
    }

    def past(word: str) -> float:
        if entry := entries.get(word):
            return child_level + interest[entry.theme] - entry.level
        return child_level - min(max(7 - zipf(word), 1), 5)

    return {word: past(word) + random.normal(0, 0.6) for word in words}


class AllOrNone:
    """Knowledge tracing's child (Corbett and Anderson, 1995): any hearing may teach a word."""

    def __init__(self, words: Sequence[str], random: np.random.Generator) -> None:
        self._random = random
        self._readiness = readiness(words, random)
        self._known = {word for word, past in self._readiness.items() if past > 0}

    def recall(self, word: str, now_s: float) -> float:
        return 0.95 if word in self._known else 0.02

    def hear(self, word: str, now_s: float) -> None:
        if self._random.random() < self._chance_of_learning(word):
            self._known.add(word)

    def practise(self, word: str, now_s: float) -> None:
        pass

    def _chance_of_learning(self, word: str) -> float:
        return 0.3


class Proximal(AllOrNone):
    """Learns words just past their level, more readily when words of like meaning are known."""

    def __init__(self, words: Sequence[str], random: np.random.Generator) -> None:
        super().__init__(words, random)
        self._words, self._vectors = list(words), unit_vectors(words)

    def _chance_of_learning(self, word: str) -> float:
        cosines = self._vectors @ self._vectors[self._words.index(word)]
        nearest = [self._words[index] for index in np.argsort(-cosines)[1:6]]
        share_known = sum(other in self._known for other in nearest) / max(len(nearest), 1)
        return (0.3 + 0.5 * share_known) * math.exp(min(self._readiness[word], 0))


class Forgetful:
    """Each meeting with a word leaves a trace that fades by a power law.

    A trace left while the word is still fresh fades faster, so spaced meetings teach more (after
    Pavlik and Anderson, 2005). Recalling a word leaves twice the trace that hearing it does.
    """

    def __init__(self, words: Sequence[str], random: np.random.Generator) -> None:
        self._lasting = {word: math.exp(past) for word, past in readiness(words, random).items()}
        self._traces: dict[str, list[tuple[float, float, float]]] = {word: [] for word in words}

    def recall(self, word: str, now_s: float) -> float:
        strength = self._lasting[word] + self._fading(word, now_s)
        return 0.97 / (1 + strength**-6)

    def hear(self, word: str, now_s: float) -> None:
        self._leave_trace(word, now_s, 0.5)

    def practise(self, word: str, now_s: float) -> None:
        self._leave_trace(word, now_s, 1.0)

    def _leave_trace(self, word: str, now_s: float, size: float) -> None:
        decay = 0.15 + 0.3 * self._fading(word, now_s)
        self._traces[word].append((now_s, size, decay))

    def _fading(self, word: str, now_s: float) -> float:
        return sum(
            size * math.pow(1 + (now_s - at_s) / 3600, -decay)
            for at_s, size, decay in self._traces[word]
        )


class Replayed:
    """A real child, who answers each word as their table says and learns nothing."""

    def __init__(self, scores: Mapping[str, float]) -> None:
        self._scores = scores

    def recall(self, word: str, now_s: float) -> float:
        return self._scores[word]

    def hear(self, word: str, now_s: float) -> None:
        pass

    def practise(self, word: str, now_s: float) -> None:
        pass


LEARNERS: dict[str, MakeLearner] = {
    "all-or-none": AllOrNone,
    "proximal": Proximal,
    "forgetful": Forgetful,
}

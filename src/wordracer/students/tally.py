"""The base of models that need only each word's answers so far, and not their order."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from wordracer.lexicon.pronunciations import normal_spelling
from wordracer.students.evidence import Evidence
from wordracer.students.fingerprint import fingerprint_of
from wordracer.students.model import Belief, Floats

Tally = dict[str, tuple[int, float]]  # For each word, how many scores it has and their sum.

PRIOR = 0.5


def shows_knowledge(evidence: Evidence) -> bool:
    """A demonstration does not show whether the child knows the word, nor does a repetition."""
    return evidence.kind != "shown" and not evidence.just_heard


def count_in(tally: Tally, key: str, score: float) -> None:
    count, total = tally.get(key, (0, 0.0))
    tally[key] = (count + 1, total + score)


def mean_scores(tally: Tally) -> dict[str, float]:
    return {word: total / count for word, (count, total) in tally.items()}


def yes_or_no(words: Sequence[str], chances: Floats, **extras: Floats) -> Belief:
    """The belief of a model that gives only a chance: its variance is a coin's."""
    return Belief(tuple(words), chances, chances * (1 - chances), extras)


class TallyModel(ABC):
    """Repeats fold into a count and a sum, so a state is no larger than the words asked."""

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(self)

    def start(self, age_months: float | None = None) -> Tally:
        return {}

    def update(self, state: Tally, evidence: Sequence[Evidence]) -> Tally:
        tally = dict(state)
        for item in evidence:
            for key, score in self.observations(item):
                count_in(tally, key, score)
        return tally

    def observations(self, evidence: Evidence) -> Iterable[tuple[str, float]]:
        """What this model counts of one piece of evidence."""
        if shows_knowledge(evidence):
            yield normal_spelling(evidence.word), float(evidence.score)

    @abstractmethod
    def believe(self, state: Tally, words: Sequence[str], now_s: float = 0.0) -> Belief: ...

    def dump(self, state: Tally) -> bytes:
        return json.dumps(state, separators=(",", ":")).encode()

    def load(self, dumped: bytes) -> Tally:
        return {word: (count, total) for word, (count, total) in json.loads(dumped).items()}


class SimpleModel(TallyModel):
    """The quickest way to write a model: subclass this, and give it `chances`."""

    @abstractmethod
    def chances(self, scores: Mapping[str, float], words: Sequence[str]) -> Iterable[float]:
        """The chance of each of `words`, from the child's mean score on each word answered."""

    def believe(self, state: Tally, words: Sequence[str], now_s: float = 0.0) -> Belief:
        chances = self.chances(mean_scores(state), words)
        listed = chances if isinstance(chances, np.ndarray) else list(chances)
        return yes_or_no(words, np.asarray(listed, float))

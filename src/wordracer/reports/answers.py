"""A child's evidence in the form that reports count, thousands of pieces at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wordracer.lexicon.phonemes import VOWELS
from wordracer.lexicon.positions import Position, cluster, position
from wordracer.scoring.patterns import SUBSTITUTES, find_errors
from wordracer.scoring.verdict import is_right
from wordracer.students.evidence import Kind


class Mark(NamedTuple):
    phoneme: str
    position: Position
    right: bool
    heard: str | None  # The phoneme itself for a wrong sound that was like no other.


@dataclass(frozen=True, eq=False)
class Saying:
    """One way of saying a word. Answers that sounded alike share one, and are counted together."""

    marks: tuple[Mark, ...]
    patterns: frozenset[str]
    possible_patterns: frozenset[str]

    @classmethod
    def of(
        cls, phones: Sequence[str], heard: Sequence[str | None], right: Sequence[bool]
    ) -> "Saying":
        marks = tuple(
            Mark(phoneme, position(phones, index), ok, phoneme if ok else said)
            for index, (phoneme, said, ok) in enumerate(zip(phones, heard, right, strict=True))
        )
        errors = find_errors([(mark.phoneme, mark.heard) for mark in marks])
        patterns = frozenset(error.pattern for error in errors if error.pattern)
        return cls(marks, patterns, patterns | _possible_patterns(phones))


class Answer(NamedTuple):
    word: str
    kind: Kind
    score: float
    saying: Saying | None  # None unless it tells of sounds.
    just_heard: bool
    other_word: bool
    by_adult: bool
    at_s: float

    @property
    def has_word(self) -> bool:
        """Whether it was the right word or picture. "Wabbit" names a rabbit."""
        return not self.other_word and (self.saying is not None or is_right(self.score))


@dataclass
class Tally:
    right: int = 0
    tries: int = 0

    def add(self, right: bool, times: int = 1) -> None:
        self.right += right * times
        self.tries += times

    @property
    def share(self) -> float:
        return self.right / self.tries


def _possible_patterns(phones: Sequence[str]) -> set[str]:
    early = [each for index, each in enumerate(phones) if position(phones, index) != "final"]
    possible = {
        pattern
        for pattern, sounds in SUBSTITUTES.items()
        if sounds.keys() & (early if pattern == "gliding" else phones)
    }
    if any(len(cluster(phones, index)) > 1 for index in range(len(phones))):
        possible.add("cluster_reduction")
    if phones[-1] not in VOWELS:
        possible.add("final_consonant_deletion")
    return possible

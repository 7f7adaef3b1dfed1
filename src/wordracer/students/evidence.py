"""One thing observed about a child."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["said", "chose", "used", "shown"]
LEFT_OUT = "-"


@dataclass(frozen=True, slots=True)
class Sound:
    """How one expected phoneme of a word came out."""

    phoneme: str
    score: float
    heard: str | None  # None: the sound was left out.


@dataclass(frozen=True, slots=True)
class Evidence:
    """A child said a word, chose its picture, used it in a story, or was shown how to say it."""

    word: str
    kind: Kind = "said"
    score: float = 1.0  # From 0 to 1; without meaning for "shown".
    sounds: tuple[Sound, ...] = ()
    choices: int = 0  # How many pictures there were to choose from.
    just_heard: bool = False  # A repetition tells of sounds, never of knowing the word.
    other_word: bool = False  # "Puppy" for dog tells of the word, never of its sounds.
    by_adult: bool = False  # An adult's judgement is free of the scorer's errors.
    at_s: float = 0.0  # Seconds since 1970.


def parse_sounds(phones: str, scores: str, heard: str) -> tuple[Sound, ...]:
    """From three cells of a table, each with spaces between its items."""
    return tuple(
        Sound(phoneme, float(score), None if said == LEFT_OUT else said)
        for phoneme, score, said in zip(phones.split(), scores.split(), heard.split(), strict=True)
    )

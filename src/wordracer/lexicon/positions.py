"""Where in a word a sound stands."""

from collections.abc import Sequence
from typing import Literal, get_args

from wordracer.lexicon.phonemes import VOWELS

Position = Literal["initial", "medial", "final"]
POSITIONS: tuple[Position, ...] = get_args(Position)


def position(phones: Sequence[str], index: int) -> Position:
    """Every consonant of a word's first or last cluster is initial or final."""
    around = cluster(phones, index)
    if around.start == 0:
        return "initial"
    return "final" if around.stop == len(phones) else "medial"


def cluster(phones: Sequence[str], index: int) -> range:
    """The indexes of the run of consonants that holds this one. A vowel stands alone."""
    start, stop = index, index + 1
    if phones[index] not in VOWELS:
        while start > 0 and phones[start - 1] not in VOWELS:
            start -= 1
        while stop < len(phones) and phones[stop] not in VOWELS:
            stop += 1
    return range(start, stop)

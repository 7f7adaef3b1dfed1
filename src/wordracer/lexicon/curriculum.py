"""The built-in words, each with a picture and a spoken prompt.

`curriculum.csv` has a row for each built-in word. Lists in a cell are split by `;`.

- `word` also names the picture and the prompt.
- `level` runs from 1 (nearly every four-year-old names it) to 4 (many six-year-olds do not).
- `alternatives` are other fair names, such as "bunny": neither errors nor evidence against it.
- `also_shows` is what else the picture holds, so that the pizza is no wrong answer to "cheese".
- `phones` is empty unless the picture rules out a reading in the dictionary: bow is `B OW`.

Each consonant occurs at the start, middle and end of a word, except where English has no picturable
one: DH at the start or end, NG and ZH at the start, and HH, W and Y at the end.

Levels, other names and the choice of pictures are model-labelled, and have not been normed.
"""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from wordracer.lexicon.phonemes import Pronunciation, parse_phones
from wordracer.lexicon.pronunciations import pronunciations

# Spaulding, Chen, Ali, Kulinski and Breazeal (AAMAS 2018): the test words, and the practice rounds.
PAPER_WORDS = (
    "bird", "boat", "bowl", "broom", "bucket", "car", "cat", "chair", "clock", "cloud", "computer",
    "deer", "dig", "dog", "dolphin", "father", "flower", "fridge", "goat", "hat", "horse", "iron",
    "kettle", "lamp", "lion", "mailbox", "mirror", "monkey", "mop", "mother", "mouse", "painting",
    "pig", "pillow", "rooster", "seal", "sheep", "shirt", "spoon", "stove", "sun", "tractor",
    "train", "umbrella", "window",
)  # fmt: skip
PRACTICE_WORDS = ("fork", "frog", "fish", "duck", "sun", "rabbit", "dad")


@dataclass(frozen=True)
class Entry:
    word: str
    pronunciations: tuple[Pronunciation, ...]
    theme: str
    level: int
    """1 for a word that nearly every four-year-old names, up to 4 for one that many at six miss."""
    alternatives: tuple[str, ...] = ()
    """Other fair names for the picture: neither errors nor evidence against the word."""
    also_shows: tuple[str, ...] = ()
    """What else the picture holds or resembles, so that it is no wrong answer for these words."""


def curriculum() -> dict[str, Entry]:
    """Every built-in word from easy to hard: by level, then by number of sounds."""
    return {entry.word: entry for entry in _entries()}


def themes() -> list[str]:
    return sorted({entry.theme for entry in _entries()})


@cache
def _entries() -> list[Entry]:
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as file:
        entries = [_entry(row) for row in csv.DictReader(file)]
    return sorted(entries, key=lambda entry: (entry.level, len(entry.pronunciations[0])))


def _entry(row: dict[str, str]) -> Entry:
    def listed(column: str) -> tuple[str, ...]:
        return tuple(row[column].split(";")) if row[column] else ()

    return Entry(
        word=row["word"],
        # The picture rules out some of the dictionary's readings: a bow is no bough.
        pronunciations=tuple(map(parse_phones, listed("phones"))) or pronunciations(row["word"]),
        theme=row["theme"],
        level=int(row["level"]),
        alternatives=listed("alternatives"),
        also_shows=listed("also_shows"),
    )

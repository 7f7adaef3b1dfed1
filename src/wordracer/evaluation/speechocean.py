"""The speechocean762 corpus, and the speakers whom no shipped model or threshold ever sees."""

import json
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from wordracer.errors import WordRacerError
from wordracer.lexicon.phonemes import Pronunciation, parse_phones

SEED = 762


@dataclass(frozen=True)
class RatedWord:
    """The experts' scores, from 0 to 1."""

    word: str
    phones: Pronunciation
    phone_scores: tuple[float, ...]
    accuracy: float

    @property
    def good(self) -> bool:
        return self.accuracy >= 0.9

    @property
    def bad(self) -> bool:
        return self.accuracy <= 0.5


@dataclass(frozen=True)
class Sentence:
    file: Path
    speaker: str
    age: int
    words: tuple[RatedWord, ...]


def read_sentences(corpora: Path) -> list[Sentence]:
    """Every sentence under `corpora`/speech/speechocean762, in the corpus's order."""
    labels = corpora / "speech" / "speechocean762" / "labels.jsonl"
    if not labels.is_file():
        raise WordRacerError(f"{labels} does not exist. Point --corpora at the folder of corpora.")
    rows = map(json.loads, labels.read_text(encoding="utf-8").splitlines())
    return [
        Sentence(
            labels.parent / row["file"],
            row["speaker"],
            row["age"],
            tuple(
                RatedWord(
                    word["text"].lower(),
                    parse_phones(" ".join(word["phones"])),
                    tuple(score / 2 for score in word["phone_scores"]),
                    word["accuracy"] / 10,
                )
                for word in row["words"]
            ),
        )
        for row in rows
    ]


def speakers_by_age(sentences: Iterable[Sentence]) -> list[str]:
    """Youngest first, in a seeded order within each age."""
    ages = {sentence.speaker: sentence.age for sentence in sentences}
    speakers = sorted(ages)
    random.Random(SEED).shuffle(speakers)
    return sorted(speakers, key=ages.__getitem__)


def set_aside_speakers(sentences: Sequence[Sentence]) -> frozenset[str]:
    """One in five of the whole corpus's speakers, evenly spread over the ages: 25 of 125."""
    return frozenset(speakers_by_age(sentences)[2::5])

"""The speechocean762 corpus, and the speakers whom no shipped model or threshold ever sees."""

import json
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordracer.audio.decode import decode
from wordracer.audio.resample import RATE, Samples
from wordracer.errors import WordRacerError
from wordracer.fitted import fitted_file
from wordracer.lexicon.phonemes import Pronunciation, parse_phones

SEED = 762
# The start and end of each word in the corpus, in milliseconds. They were fixed by a first, rough
# aligner before any tuning, so that every model is measured on the same cuts.
WORD_TIMES_FILE = "scorer_word_times.npy"
_MARGIN_S = (0.02, 0.08)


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


@dataclass(frozen=True)
class Cut:
    """A single word, with a seeded 20 to 80 ms of whatever lies on each side."""

    sentence: Sentence
    word: RatedWord
    start_s: float
    end_s: float
    samples: Samples


def cut_words(sentences: Sequence[Sentence], speakers: Iterable[str]) -> Iterator[Cut]:
    """Each word that these speakers say, given the whole corpus's sentences."""
    times = np.load(fitted_file(WORD_TIMES_FILE)) / 1000
    if len(times) != sum(len(sentence.words) for sentence in sentences):
        raise WordRacerError("This is not speechocean762's whole training split. Get all of it.")
    times += np.random.default_rng(SEED).uniform(*_MARGIN_S, times.shape) * [-1, 1]
    spans, wanted = iter(times.clip(0).round(3).tolist()), set(speakers)
    for sentence in sentences:
        words = list(zip(sentence.words, spans, strict=False))
        if sentence.speaker in wanted:
            samples = decode(sentence.file)
            for word, (start, end) in words:
                yield Cut(sentence, word, start, end, samples[int(start * RATE) : int(end * RATE)])

"""Everything that the scorer is trained on, in one form."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from wordracer.audio.decode import decode
from wordracer.audio.resample import Samples
from wordracer.evaluation.speech_commands import read_commands
from wordracer.evaluation.speechocean import (
    RatedWord,
    read_sentences,
    set_aside_speakers,
    speakers_by_age,
)
from wordracer.lexicon.phonemes import Pronunciation
from wordracer.lexicon.pronunciations import pronunciations

FOLDS = 3
SET_ASIDE = -1
EVERY_FOLD = FOLDS  # Synthetic voices, which no fold is tested on.
ADULT = 30


@dataclass
class Utterance:
    source: str  # "sentence", "command" or "synthetic"
    name: str
    speaker: str
    age: int
    fold: int
    samples: Samples
    words: tuple[RatedWord, ...]
    # For each word, the frame at which each phoneme starts and then the frame at which it ends.
    edges: list[np.ndarray] = field(default_factory=list)


def said_well(word: str, phones: Pronunciation) -> RatedWord:
    return RatedWord(word, phones, (1.0,) * len(phones), 1.0)


def read_recordings(corpora: Path) -> list[Utterance]:
    """Both corpora, each speaker in one fold or set aside."""
    sentences = read_sentences(corpora)
    aside = set_aside_speakers(sentences)
    commands = read_commands(corpora)
    speakers = [speaker for speaker in speakers_by_age(sentences) if speaker not in aside]
    speakers += sorted({command.speaker for command in commands if not command.set_aside})
    folds = {speaker: index % FOLDS for index, speaker in enumerate(speakers)}

    def recording(
        source: str, file: Path, speaker: str, age: int, words: tuple[RatedWord, ...]
    ) -> Utterance:
        fold = folds.get(speaker, SET_ASIDE)
        return Utterance(source, file.stem, speaker, age, fold, decode(file), words)

    return [recording("sentence", s.file, s.speaker, s.age, s.words) for s in sentences] + [
        recording(
            "command", c.file, c.speaker, ADULT, (said_well(c.word, pronunciations(c.word)[0]),)
        )
        for c in commands
    ]

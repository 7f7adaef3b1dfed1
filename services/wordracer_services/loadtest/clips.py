"""Recordings as a tablet would send them, and the moments at which each ends."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import Path
from random import Random

import numpy as np

from wordracer.audio.decode import decode
from wordracer.audio.endpoint import LONGEST_S, Endpointer, Utterance
from wordracer.audio.resample import RATE, Samples, resample
from wordracer.errors import WordRacerError
from wordracer.game.deck import card_for
from wordracer.lexicon.assets import voice
from wordracer.lexicon.curriculum import PRACTICE_WORDS, curriculum
from wordracer.lexicon.pronunciations import pronunciations
from wordracer.scoring.local import load_scorer
from wordracer.scoring.result import Score
from wordracer.tables.read import read_table

# As the game's page sends them.
RATE_HZ = 48_000
FRAME_SAMPLES = 1280
BURST_SAMPLES = 16_000
ROOM_SAMPLES, LEAD_SAMPLES = 2 * RATE_HZ, RATE_HZ
FRAME_S = FRAME_SAMPLES / RATE_HZ

LEVEL_DB = -26.0  # One level for all, or a game would take the softer ones for a neighbour.
HISS = 3e-4
MOST_CLIPS = 100


@dataclass(frozen=True)
class Ending:
    """How a server that takes no time deals with a clip. Times are from the tap."""

    speech_end_s: float
    recording_end_s: float  # When the frame that ends the recording is complete.
    level_db: float | None
    scored: Samples | None  # None: `unscored`, however idle the server.


@dataclass(frozen=True, eq=False)
class Clip:
    word: str  # Empty for a sentence, or a word that the dictionary lacks.
    frames: tuple[bytes, ...]  # From the tap, for longer than any recording lasts.
    ending: Ending  # When its own word is asked.


class Clips:
    """A seeded sample of the manifest's recordings, or of the robot's own words."""

    def __init__(self, manifest: Path | None, most: int = MOST_CLIPS) -> None:
        listed = list(_listed(manifest))
        Random(0).shuffle(listed)
        prepared = (_prepare(text, _decoded(file)) for text, file in listed)
        self.all = list(islice(filter(None, prepared), most))
        if not self.all:
            raise WordRacerError(f"No speech was heard in the recordings of {manifest}.")
        self._by_word = defaultdict(list)
        for clip in self.all:
            self._by_word[clip.word].append(clip)
        self.words = [word for word in self._by_word if word] or list(PRACTICE_WORDS)

    def answer(self, word: str, random: Random) -> Clip:
        """With no clip of the word, the child gives a wrong answer."""
        return random.choice(self._by_word.get(word) or self.all)


def replay(frames: tuple[bytes, ...], word: str, usual_level_db: float | None) -> Ending:
    """The server's own endpointer and scorer, since an early score may end a recording."""

    def score(utterance: Utterance) -> Score:
        return load_scorer().score((card_for(word).expected,), resample(utterance.samples, RATE_HZ))

    endpointer = Endpointer(RATE_HZ, ROOM_SAMPLES, LEAD_SAMPLES, usual_level_db)
    for sent, frame in enumerate(chain(before_tap(), frames), 1):
        heard = endpointer.feed(frame)
        while heard and heard.provisional:
            heard = endpointer.resume(score(heard))
        if heard:
            speech_end_s = heard.speech_end_s - (ROOM_SAMPLES + LEAD_SAMPLES) / RATE_HZ
            samples = None if heard.reason or score(heard).reason else heard.samples
            scored = None if samples is None else resample(samples, RATE_HZ)
            recording_end_s = (sent - len(before_tap())) * FRAME_S
            return Ending(speech_end_s, recording_end_s, heard.level_db, scored)
    raise AssertionError("the frames outlast every recording")


@cache
def before_tap() -> tuple[bytes, ...]:
    return _framed(_hiss(ROOM_SAMPLES + LEAD_SAMPLES), BURST_SAMPLES)


def _listed(manifest: Path | None) -> Iterator[tuple[str, Path]]:
    if manifest is None:
        yield from ((word, file) for word in curriculum() if (file := voice(word)))
        return
    with read_table(manifest, ["file"]) as table:
        for row in table:
            yield row["text", "word"].lower(), manifest.parent / row["file"]


def _decoded(file: Path) -> Samples:
    try:
        return resample(decode(file)[: LONGEST_S * RATE], RATE, RATE_HZ)
    except WordRacerError as error:
        raise WordRacerError(f"{file}: {error}") from error


def _prepare(text: str, speech: Samples) -> Clip | None:
    """None if no word is heard in it."""
    word = text if " " not in text and pronunciations(text) else ""
    asked = word or PRACTICE_WORDS[0]
    level_db = replay(_after_tap(speech), asked, None).level_db
    if level_db is None:
        return None
    frames = _after_tap(speech * np.float32(10 ** ((LEVEL_DB - level_db) / 20)))
    ending = replay(frames, asked, LEVEL_DB)
    return None if ending.scored is None else Clip(word, frames, ending)


def _after_tap(speech: Samples) -> tuple[bytes, ...]:
    sound = _hiss(round((LONGEST_S + 0.2) * RATE_HZ))
    sound[: len(speech)] += speech
    return _framed(sound, FRAME_SAMPLES)


def _hiss(count: int) -> Samples:
    return np.random.default_rng(count).standard_normal(count, np.float32) * np.float32(HISS)


def _framed(sound: Samples, samples: int) -> tuple[bytes, ...]:
    pcm = (np.clip(sound, -1, 1) * 32767).astype("<i2")
    return tuple(pcm[start : start + samples].tobytes() for start in range(0, len(pcm), samples))

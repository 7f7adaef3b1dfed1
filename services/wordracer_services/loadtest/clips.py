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
from wordracer.lexicon.curriculum import curriculum
from wordracer.scoring.local import load_scorer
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
class Clip:
    word: str
    frames: tuple[bytes, ...]  # From the tap, for longer than any recording lasts.
    heard: Samples  # What reaches the scorer.
    speech_end_s: float
    recording_end_s: float  # When the frame that ends the recording is complete.


class Clips:
    """A seeded sample of the manifest's recordings, or of the robot's own words."""

    def __init__(self, manifest: Path | None, most: int = MOST_CLIPS) -> None:
        listed = list(_listed(manifest))
        Random(0).shuffle(listed)
        prepared = (_prepare(word, _decoded(file)) for word, file in listed)
        self.all = list(islice(filter(None, prepared), most))
        if not self.all:
            raise WordRacerError(f"No speech was heard in the recordings of {manifest}.")
        self._by_word = defaultdict(list)
        for clip in self.all:
            self._by_word[clip.word].append(clip)

    def answer(self, word: str, random: Random) -> Clip:
        """The word if there is a clip of it. Any other is scored as a wrong answer would be."""
        return random.choice(self._by_word.get(word) or self.all)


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


def _prepare(word: str, speech: Samples) -> Clip | None:
    """None if an idle server would leave it unscored, so that `unscored` always means lost."""
    _, rough = _listen(_after_tap(speech), None)
    if rough.level_db is None:
        return None
    frames = _after_tap(speech * np.float32(10 ** ((LEVEL_DB - rough.level_db) / 20)))
    count, heard = _listen(frames, LEVEL_DB)
    if heard.reason or _listen(frames, None)[0] != count:  # A first attempt has no usual level.
        return None
    expected = card_for(next(iter(curriculum()))).expected
    samples = resample(heard.samples, RATE_HZ)
    if load_scorer().score((expected,), samples).reason:
        return None
    tap_s = (ROOM_SAMPLES + LEAD_SAMPLES) / RATE_HZ
    return Clip(word, frames, samples, heard.speech_end_s - tap_s, count * FRAME_S)


def _listen(frames: tuple[bytes, ...], usual_level_db: float | None) -> tuple[int, Utterance]:
    """How many frames after the tap the server's own endpointer takes, and what it hears."""
    endpointer = Endpointer(RATE_HZ, ROOM_SAMPLES, LEAD_SAMPLES, usual_level_db)
    for count, frame in enumerate(chain(before_tap(), frames), 1 - len(before_tap())):
        if utterance := endpointer.feed(frame):
            return count, utterance
    return len(frames), endpointer.finish()


def _after_tap(speech: Samples) -> tuple[bytes, ...]:
    sound = _hiss(round((LONGEST_S + 0.2) * RATE_HZ))
    sound[: len(speech)] += speech
    return _framed(sound, FRAME_SAMPLES)


def _hiss(count: int) -> Samples:
    return np.random.default_rng(count).standard_normal(count, np.float32) * np.float32(HISS)


def _framed(sound: Samples, samples: int) -> tuple[bytes, ...]:
    pcm = (np.clip(sound, -1, 1) * 32767).astype("<i2")
    return tuple(pcm[start : start + samples].tobytes() for start in range(0, len(pcm), samples))

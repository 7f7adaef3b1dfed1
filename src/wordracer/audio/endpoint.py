"""Decide when a child has finished speaking, and cut out what they said."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from wordracer.audio.near_voice import (
    SILENCE_DB,
    STEPS_PER_S,
    SYLLABLE,
    WORD,
    Hearing,
    Levels,
    Voice,
    without_last_word,
)
from wordracer.errors import WordRacerError

LONGEST_S = 5
MOST_BEFORE_TAP_S = 10

# In steps of 20 ms.
EARLIEST = 30  # A child who spoke before the tap may be about to speak again.
GIVE_UP = 175
LOOK_AGAIN = 30  # No voice can begin and be over sooner, so looking more often only costs CPU.
PADDING = 15

# The prominence that ends a recording, and that which counts once the time to give up has come.
SURE_DB, LIKELY_DB = 0.0, -18.0
# How far under the child's usual level a voice may be: a lone word; one amid talk at its own level.
LONE_WORD_DB, AMID_TALK_DB = 11.0, 4.5
SURELY_NEAR_DB = 9.5  # Further down, wait and see whether it talks on.
# With no usual level, these stand in for a child who speaks softly and a room that would drown one.
SOFT_VOICE_DB, LOUD_ROOM_DB = -38.0, -30.0


@dataclass(frozen=True)
class Utterance:
    """What the near voice said: no samples, and a `reason`, if there was none."""

    samples: NDArray[np.int16]
    level_db: float | None
    """For `usual_level_db`. A clear word that was too far off has a level and no samples."""
    reason: Literal["no_speech", "too_noisy"] | None
    speech_end_s: float
    """From the stream's first sample; the stream's end if there was no near voice."""


class Endpointer:
    """Takes one attempt's PCM16 stream: the room, the moments before the tap, then live frames.

    The result does not depend on how the stream is cut into frames.
    """

    def __init__(
        self, rate: int, room_samples: int, lead_samples: int, usual_level_db: float | None
    ) -> None:
        before_tap = room_samples + lead_samples
        if not 8000 <= rate <= 192_000:
            raise WordRacerError(f"Audio at {rate} Hz cannot be used. Record at 8 to 192 kHz.")
        if min(room_samples, lead_samples) < 0 or before_tap > MOST_BEFORE_TAP_S * rate:
            raise WordRacerError(
                f"{room_samples} and {lead_samples} samples are said to precede the tap. "
                f"Send 0 to {MOST_BEFORE_TAP_S} s in all."
            )
        self._rate, self._room_samples, self._usual_db = rate, room_samples, usual_level_db
        self._meter = _Meter(rate)
        step = self._meter.step
        self._first, self._tap = -(-room_samples // step), before_tap // step
        self._last = (before_tap + LONGEST_S * rate) // step
        self._look_at = self._tap + EARLIEST
        self._pcm = bytearray()
        self._levels: Levels = np.zeros(0, np.float32)
        self._utterance: Utterance | None = None

    def feed(self, pcm: bytes) -> Utterance | None:
        """Take a frame of any size. Returns the utterance once, when the recording is over."""
        if self._utterance:
            return None
        self._pcm += pcm[: 2 * self._meter.step * self._last - len(self._pcm)]
        while not self._utterance and len(self._pcm) >= 2 * self._meter.step * self._look_at:
            self._look(self._look_at)
        return self._utterance

    def finish(self) -> Utterance:
        """The utterance in what has arrived, for when frames stop."""
        if not self._utterance:
            now = len(self._pcm) // (2 * self._meter.step)
            if now < self._first + SYLLABLE:
                self._utterance = self._nothing("no_speech", now)
            else:
                hearing = self._hear(now)
                self._utterance = self._result(hearing, self._best_voice(hearing), now)
        return self._utterance

    def _look(self, now: int) -> None:
        """End the recording, or choose when to look next."""
        hearing = self._hear(now)
        if now < self._tap + GIVE_UP:
            voice = self._if_near(hearing.voice(), SURE_DB, SURELY_NEAR_DB)
            end_at = min(voice.over_at if voice else self._last, self._tap + GIVE_UP)
        else:
            voice = self._best_voice(hearing)
            end_at = min(voice.over_at if voice else now, self._last)
        if end_at <= now:
            self._utterance = self._result(hearing, voice, now)
        self._look_at = min(end_at, now + LOOK_AGAIN)

    def _hear(self, now: int) -> Hearing:
        step = self._meter.step
        new = np.frombuffer(self._pcm, "<i2", now * step)[len(self._levels) * step :]
        levels = self._meter.levels(new)
        if not len(self._levels) and self._usual_db is not None:
            levels = without_last_word(levels, self._first, self._usual_db)
        self._levels = np.concatenate((self._levels, levels))
        return Hearing(self._levels, self._first, self._tap)

    def _best_voice(self, hearing: Hearing) -> Voice | None:
        """With no time left to wait for a clearer voice, a doubtful one will do."""
        voice = hearing.voice()
        return (
            self._if_near(voice, SURE_DB)
            or self._if_near(hearing.long_answer(), -np.inf)
            or self._if_near(voice, LIKELY_DB)
        )

    def _if_near(
        self, voice: Voice | None, prominence_db: float, shortfall_db: float = LONE_WORD_DB
    ) -> Voice | None:
        """The voice, if it is at least this prominent and no further under the usual level."""
        if voice is None:
            return None
        if self._usual_db is None:
            credit_db = -2 * max(SOFT_VOICE_DB - voice.level_db, 0)
        else:
            under_db = max(self._usual_db - voice.level_db, 0)
            talk = min(max(voice.other_talk - SYLLABLE, 0) / WORD, 1)
            if under_db > min(shortfall_db, LONE_WORD_DB + talk * (AMID_TALK_DB - LONE_WORD_DB)):
                return None
            credit_db = 7 - 2 * under_db
        return voice if voice.prominence_db + credit_db >= prominence_db else None

    def _result(self, hearing: Hearing, voice: Voice | None, now: int) -> Utterance:
        if voice is None:
            loud_db = LOUD_ROOM_DB if self._usual_db is None else self._usual_db - 6
            if hearing.room_db > loud_db:
                return self._nothing("too_noisy", now)
            far = hearing.voice()
            lone_word = far and far.prominence_db >= SURE_DB and not far.other_talk
            return self._nothing("no_speech", now, far.level_db if far and lone_word else None)
        step = self._meter.step
        end = min(voice.end + PADDING, now) * step
        earliest = max(self._room_samples, end - LONGEST_S * self._rate)
        start = max((voice.start - PADDING) * step, earliest)
        samples = np.frombuffer(self._pcm[2 * start : 2 * end], "<i2")
        return Utterance(samples, voice.level_db, None, min(voice.end, now) * step / self._rate)

    def _nothing(
        self, reason: Literal["no_speech", "too_noisy"], now: int, level_db: float | None = None
    ) -> Utterance:
        end_s = now * self._meter.step / self._rate
        return Utterance(np.zeros(0, np.int16), level_db, reason, end_s)


class _Meter:
    """The level of each step, without an offset or rumble."""

    _BLOCKS = 8

    def __init__(self, rate: int) -> None:
        # Skipping samples folds high sounds down but keeps their power, which is all that matters.
        self._stride = rate // 8000
        self._block = round(rate / self._stride / STEPS_PER_S / self._BLOCKS)
        self.step = self._stride * self._block * self._BLOCKS
        # Taking out each 2.5 ms block's mean is a high-pass filter near 200 Hz.
        centring = np.eye(self._block, dtype=np.float32) - np.float32(1 / self._block)
        self._filter = centring / np.float32(32768 * (self._block * self._BLOCKS) ** 0.5)

    def levels(self, samples: NDArray[np.int16]) -> Levels:
        blocks = samples[:: self._stride].astype(np.float32).reshape(-1, self._block)
        steps = (blocks @ self._filter).reshape(-1, self._block * self._BLOCKS)
        levels: Levels = 10 * np.log10(np.vecdot(steps, steps) + 10 ** (SILENCE_DB / 10))
        return levels

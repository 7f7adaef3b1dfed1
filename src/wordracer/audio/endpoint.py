"""Decide when a child has finished speaking, and cut out what they said."""

from dataclasses import dataclass, replace
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from wordracer.audio.confidence import (
    AMID_TALK_DB,
    CERTAIN,
    LIKELY,
    PLAINLY_RIGHT,
    SURE,
    confidence,
)
from wordracer.audio.meter import Meter
from wordracer.audio.near_voice import (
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
LOOK_AGAIN = 15  # No voice can begin and pause sooner, so looking more often only costs CPU.
PADDING = 15

MOST_TRIALS = 4
GOOD_SCORE = 0.9  # A voice is tried if this score would make it the answer.
SOFTEST_CHALLENGER_DB = 10.0  # Under the voice tried before it.
UNKNOWN_SCORE = 0.5
LATER_IS_LIKELIER = 0.2  # The answer comes after "um", and its recording holds both.

LOUD_ROOM_DB = -30.0  # With no usual level, a room that would drown a child.


class Finding(Protocol):
    """What the scorer made of an utterance."""

    @property
    def score(self) -> float | None: ...

    @property
    def accepted(self) -> bool: ...


@dataclass(frozen=True)
class Utterance:
    """What the near voice said: no samples, and a `reason`, if there was none."""

    samples: NDArray[np.int16]
    level_db: float | None
    """For `usual_level_db`. A clear word that was too far off has a level and no samples."""
    reason: Literal["no_speech", "too_noisy"] | None
    speech_end_s: float
    """From the stream's first sample; the stream's end if there was no near voice."""
    provisional: bool = False
    """Score it, and give the finding to `Endpointer.resume`."""
    trial: int | None = None
    """Which provisional utterance it is or was, counted from 0: that one's score holds."""


@dataclass(frozen=True)
class _Trial:
    voice: Voice
    at: int
    utterance: Utterance
    score: float = UNKNOWN_SCORE


class Endpointer:
    """Takes one attempt's PCM16 stream: the room, the moments before the tap, then live frames.

    At a break in a likely voice it offers a provisional utterance, a trial, and waits for `resume`.
    The result does not depend on how the stream is cut into frames.
    """

    def __init__(
        self,
        rate: int,
        room_samples: int,
        lead_samples: int,
        usual_level_db: float | None,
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
        self._meter = Meter(rate)
        step = self._meter.step
        self._first, self._tap = -(-room_samples // step), before_tap // step
        self._last = (before_tap + LONGEST_S * rate) // step
        self._look_at = self._tap + LOOK_AGAIN
        self._trials: list[_Trial] = []
        self._pcm = bytearray()
        self._levels: Levels = np.zeros(0, np.float32)
        self._utterance: Utterance | None = None

    def feed(self, pcm: bytes) -> Utterance | None:
        """Take a frame of any size. Returns each utterance once; the last is not provisional."""
        self._pcm += pcm[: 2 * self._meter.step * self._last - len(self._pcm)]
        return None if self._utterance else self._advance()

    def resume(self, finding: Finding | None) -> Utterance | None:
        """Go on after a provisional utterance. None stands for a scorer that did not answer."""
        trial, self._utterance = self._trials[-1], None
        if finding:
            score = finding.score or 0.0
            self._trials[-1] = replace(trial, score=score)
            certain = confidence(trial.voice, score, self._usual_db) >= CERTAIN
            if certain and finding.accepted and score >= PLAINLY_RIGHT:
                self._utterance = trial.utterance
        return self._advance()

    def _advance(self) -> Utterance | None:
        while not self._utterance and len(self._pcm) >= 2 * self._meter.step * self._look_at:
            self._look(self._look_at)
        return self._utterance

    def _look(self, now: int) -> None:
        """Offer a trial, end the recording, or choose when to look next."""
        hearing = self._hear(now)
        voice, likelihood = self._likeliest(hearing)
        if challenger := self._challenger(hearing, likelihood):
            due = min(challenger.break_at, self._last)
            if due <= now:
                utterance = replace(self._result(hearing, challenger, now), trial=len(self._trials))
                self._trials.append(_Trial(challenger, now, utterance))
                self._utterance = replace(utterance, provisional=True)
        else:
            earliest = self._tap + (EARLIEST if likelihood >= SURE else GIVE_UP)
            if likelihood < SURE and now >= earliest:
                voice = self._long_answer(hearing) or (voice if likelihood >= LIKELY else None)
            over_at = voice.over_at if voice else earliest
            due = min(max(over_at, earliest), self._last)
            if due <= now:
                self._utterance = self._already_tried(voice) or self._result(hearing, voice, now)
        self._look_at = min(max(due, now), now + LOOK_AGAIN)

    def _likeliest(self, hearing: Hearing) -> tuple[Voice | None, float]:
        """Of the voices tried, each weighed again: one that talks on loses."""
        best, most = None, -np.inf
        for trial in self._trials:
            if voice := hearing.voice_at(trial.voice.top):
                likelihood = confidence(voice, trial.score, self._usual_db)
                if likelihood > most - LATER_IS_LIKELIER:
                    best, most = voice, likelihood
        return best, most

    def _challenger(self, hearing: Hearing, to_beat: float) -> Voice | None:
        """The loudest voice since the last trial, if it could be the answer."""
        if len(self._trials) == MOST_TRIALS:
            return None
        last = self._trials[-1].voice if self._trials else None
        voice = hearing.voice_after(last.heard_out) if last else hearing.voice()
        if voice is None or voice.top > self._tap + GIVE_UP + WORD:
            return None
        if last and voice.peak_db < last.peak_db - SOFTEST_CHALLENGER_DB:
            return None
        at_best = confidence(voice, GOOD_SCORE, self._usual_db)
        return voice if at_best >= max(to_beat, SURE) else None

    def _long_answer(self, hearing: Hearing) -> Voice | None:
        voice = hearing.long_answer()
        if voice and self._usual_db is not None and voice.level_db < self._usual_db - AMID_TALK_DB:
            return None
        return voice

    def _already_tried(self, voice: Voice | None) -> Utterance | None:
        """A trial that held all of this voice. Scoring it again would only be a second chance."""
        for trial in reversed(self._trials):
            if (
                voice
                and trial.voice.start <= min(voice.start + PADDING, voice.top)
                and voice.end <= trial.at
            ):
                return trial.utterance
        return None

    def _hear(self, now: int) -> Hearing:
        step = self._meter.step
        new = np.frombuffer(self._pcm, "<i2", now * step)[len(self._levels) * step :]
        levels = self._meter.levels(new)
        if not len(self._levels) and self._usual_db is not None:
            levels = without_last_word(levels, self._first, self._usual_db)
        self._levels = np.concatenate((self._levels, levels))
        return Hearing(self._levels, self._first, self._tap)

    def _result(self, hearing: Hearing, voice: Voice | None, now: int) -> Utterance:
        if voice is None:
            loud_db = LOUD_ROOM_DB if self._usual_db is None else self._usual_db - 6
            if hearing.room_db > loud_db:
                return self._nothing("too_noisy", now)
            far = hearing.voice()
            lone_word = far and far.prominence_db >= 0 and not (far.beheaded or far.other_talk)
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

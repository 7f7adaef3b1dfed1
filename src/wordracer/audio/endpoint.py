"""Decide when a child has finished speaking, and cut out what they said.

Other children are speech too, so there is no voice detector. The endpointer follows the level of
the voice nearest the tablet (`near_voice`) and asks the scorer whether it has said the word.
A stream holds up to 2 s that only show the room's level, up to 1.5 s from just before the tap,
in which a word counts, and then live frames.

1. Sounds that do not hold their level for 80 ms, such as the tap's thump, are dropped.
2. When the loudest voice breaks off (for 0.3 s in a quiet room, 0.66 s after its last vowel in a
   noisy one) it goes to the local scorer as a provisional utterance, a trial. So does a later
   voice that could do better, up to four in all.
3. `confidence` weighs each voice tried: its score, how it stands out, and how far it is under the
   child's usual level (`level`). One more than 11 dB under never counts, whatever it says.
4. A plainly right word from a near voice ends the recording at once. Any other is waited out, for
   0.62 s after the last sound in a quiet room and 1.2 s after the loudest vowel in a noisy one;
   both outlast "um" and a 400 ms pause. The more doubtful a voice, the longer a better one is
   awaited, up to 3.5 s after the tap.
5. A noisy room can hide a weak ending. There, a word that the scorer finds within 0.2 s of its
   trial's end gets 0.3 s more.
6. One utterance goes on to be judged, by an outside scorer too, and only that one can be kept.
   Its trial's score holds, unless more of the voice came after the trial.

With no near voice it gives up 3.5 s after the tap, with `no_speech`, or `too_noisy` if the room is
about as loud as the child. It never runs past 5 s after the tap or keeps more than 5 s. When the
scorer does not answer, level alone decides.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from wordracer.audio.confidence import (
    AMID_TALK_DB,
    CERTAIN,
    LIKELY,
    PLAINLY_RIGHT,
    POSSIBLE,
    SURE,
    confidence,
    prominence,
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

LEAST_MARGIN_S = 0.2  # A word that the scorer finds nearer its trial's end may go on beyond it.
TRACE_OF_WORD = 0.4  # Under this score the scorer's timing says nothing.

MOST_TRIALS = 4
GOOD_SCORE = 0.9  # A voice is tried if this score would make it the answer.
SOFTEST_CHALLENGER_DB = 10.0  # Under the voice tried before it.
UNKNOWN_SCORE = 0.5
LATER_IS_LIKELIER = 0.2  # The answer comes after "um", and its recording holds both.

LOUD_ROOM_DB = -30.0  # With no usual level, a room that would drown a child.


class _Phoneme(Protocol):
    @property
    def end_s(self) -> float: ...


class _Word(Protocol):
    @property
    def phonemes(self) -> Sequence[_Phoneme]: ...


class Finding(Protocol):
    """What the scorer made of an utterance."""

    @property
    def score(self) -> float | None: ...

    @property
    def accepted(self) -> bool: ...

    @property
    def words(self) -> Sequence[_Word]: ...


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


@dataclass
class _Trial:
    voice: Voice
    at: int
    utterance: Utterance
    score: float = UNKNOWN_SCORE
    cut_off: bool = False

    def heard_again(self, hearing: Hearing) -> Voice | None:
        """Its voice by now. One that was cut off goes on, though the room hides its level."""
        voice = hearing.voice_at(self.voice.top)
        if voice is None or not self.cut_off:
            return voice
        end = max(voice.end, self.at + 1)  # Beyond the trial, so that it is scored again.
        return replace(voice, end=end, over_at=max(voice.over_at, self.at + PADDING))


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
            trial.score = finding.score or 0.0
            length_s = len(trial.utterance.samples) / self._rate
            trial.cut_off = trial.voice.in_noise and _runs_to_end(finding, length_s)
            plainly_right = finding.accepted and trial.score >= PLAINLY_RIGHT and not trial.cut_off
            if plainly_right and confidence(trial.voice, trial.score, self._usual_db) >= CERTAIN:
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
                self._utterance = self._offer(hearing, challenger, now)
        else:
            earliest = self._tap + _patience(likelihood)
            if likelihood < LIKELY and now >= earliest:
                voice = self._long_answer(hearing) or (voice if likelihood >= POSSIBLE else None)
            due = min(max(voice.over_at if voice else 0, earliest), self._last)
            if due <= now:
                self._utterance = self._already_tried(voice) or self._result(hearing, voice, now)
        self._look_at = min(max(due, now), now + LOOK_AGAIN)

    def _offer(self, hearing: Hearing, voice: Voice, now: int) -> Utterance:
        utterance = replace(self._result(hearing, voice, now), trial=len(self._trials))
        self._trials.append(_Trial(voice, now, utterance))
        return replace(utterance, provisional=True)

    def _likeliest(self, hearing: Hearing) -> tuple[Voice | None, float]:
        """Of the voices tried, each weighed again: one that talks on loses."""
        best, most = None, -np.inf
        for trial in self._trials:
            if voice := trial.heard_again(hearing):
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
        return voice if at_best >= max(to_beat, LIKELY) else None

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
            lone_word = far and prominence(far) >= 0 and not (far.beheaded or far.other_talk)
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


def _patience(likelihood: float) -> int:
    """How long after the tap a better voice is awaited: this one may be a neighbour's."""
    return int(np.interp(likelihood, (POSSIBLE, SURE), (GIVE_UP, EARLIEST)))


def _runs_to_end(finding: Finding, length_s: float) -> bool:
    if (finding.score or 0.0) < TRACE_OF_WORD:
        return False
    ends_s = (phoneme.end_s for word in finding.words for phoneme in word.phonemes)
    return any(end_s > length_s - LEAST_MARGIN_S for end_s in ends_s)

"""Tell the child at the tablet from the rest of the room, by the level of each 20 ms step.

Times are in steps and levels in dB of full scale. benchmarks/endpointing.py measures any change.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Levels = NDArray[np.float32]

STEPS_PER_S = 50
SILENCE_DB = -100.0
FAINTEST_VOICE_DB = -65.0

# A vowel holds its level for four steps and a knock does not. A knock is likeliest at the tap.
VOWEL_RANGE_DB, VOWEL_RANGE_AT_TAP_DB = 14.0, 5.0
BEFORE_TAP, AFTER_TAP = 9, 8

SYLLABLE, HALF_WORD, WORD = 7, 20, 35
SYLLABLE_GAP = 25
QUIET_PAUSE = 31  # Outlasts "um", 400 ms and a soft first sound.
NOISY_PAUSE = 60  # The same, where only the vowels can be heard.
QUIET_BREAK, NOISY_BREAK = 15, 33  # After these a word is probably over...
LONGEST_WORD = 55  # ...or this long after its loudest vowel, whatever else is heard.
LONGEST_TAIL = 50  # How long weak sounds may hold a recording open after its last vowel.
WEAK_REACH = 24  # How far a weak sound may lie from its vowel...
MASKED_BEFORE, MASKED_AFTER = 12, 18  # ...and how much is kept for those that the room hides.

# Under the loudest syllable.
QUIET_ROOM_DB = 20.0
WEAK_SOUND_DB = 25.0
VOWEL_DB, VOWEL_IN_NOISE_DB, VOWEL_IN_SENTENCE_DB = 7.5, 3.0, 15.0
RIVAL_DB, OTHER_TALK_DB = 7.0, 11.0

RECENCY_DB = 0.01  # For each step: of two equal words, the later is the answer.
_SYLLABLE_MEAN = np.full(SYLLABLE, 1 / SYLLABLE, np.float32)


@dataclass(frozen=True)
class Voice:
    start: int
    top: int
    """Its loudest syllable."""
    end: int
    heard_out: int
    """By its break, any syllable that peaks before this step has been heard whole."""
    break_at: int
    """The step at which it has paused, as between two words."""
    over_at: int
    """The step at which it has been silent for long enough."""
    level_db: float
    peak_db: float
    over_room_db: float
    in_noise: bool
    """The room is loud enough to hide its weak sounds."""
    after_tap_s: float
    held_s: float
    """For how long its loudest word stays near its peak."""
    rivals: float
    """The share of the stream that is as near that peak, outside that word."""
    other_talk: int
    """Steps nearly as loud that lie outside that word, in the part of the stream that counts."""
    under_way: bool
    """It, or talk that runs into it, was there when that part began."""
    beheaded: bool
    """Its loudest word may have begun before that part."""


class Hearing:
    """The stream so far. Steps before `first` only show what the room is like."""

    def __init__(self, levels: Levels, first: int, tap: int) -> None:
        self._levels, self._first, self._tap = levels, first, tap
        self._power = 10 ** (_without_knocks(levels, tap) / 10)
        self._syllables = 10 * np.log10(np.convolve(self._power, _SYLLABLE_MEAN, "same"))
        self._ranks = self._syllables + RECENCY_DB * np.arange(len(levels))
        self._top = first + int(self._ranks[first:].argmax())
        self.room_db = self._room_around(self._top)

    def voice(self) -> Voice | None:
        """The loudest voice, against all else that was heard."""
        return self.voice_at(self._top)

    def voice_after(self, step: int) -> Voice | None:
        """The loudest of those whose syllables peak after this step, or are still rising."""
        ranks = self._ranks[step:]
        rising = (ranks[1:] > ranks[:-1] + RECENCY_DB).nonzero()[0] + 1
        return self.voice_at(step + int(rising[ranks[rising].argmax()])) if len(rising) else None

    def voice_at(self, top: int) -> Voice | None:
        peak_db, room_db = float(self._syllables[top]), self._room_around(top)
        if peak_db < FAINTEST_VOICE_DB:
            return None
        clear_db = max(room_db + 9, peak_db - VOWEL_DB)
        return self._voice(top, room_db, min(clear_db, peak_db - VOWEL_IN_NOISE_DB), SYLLABLE_GAP)

    def long_answer(self) -> Voice | None:
        """Many words as one voice, if the room was quiet until the tap or is silent between."""
        peak_db, room_db = float(self._syllables[self._top]), _room_db(self._levels[: self._tap])
        if (between_db := _ranked(self._levels, len(self._levels) // 3)) < peak_db - 35:
            room_db = min(room_db, between_db)
        if peak_db < max(FAINTEST_VOICE_DB, room_db + QUIET_ROOM_DB):
            return None
        voice = self._voice(self._top, room_db, peak_db - VOWEL_IN_SENTENCE_DB, NOISY_PAUSE)
        return voice if voice.other_talk >= HALF_WORD else None

    def _room_around(self, top: int) -> float:
        before = self._levels[: max(self._first, top - HALF_WORD - SYLLABLE)]
        return _room_db(np.concatenate((before, self._levels[top + WORD + SYLLABLE :])))

    def _voice(self, top: int, room_db: float, vowel_db: float, gap: int) -> Voice:
        peak_db = float(self._syllables[top])
        start, top_end, end = self._vowels(top, vowel_db, gap)
        body = self._power[start:end]
        body = body[body > body.max() / 30]
        level_db = float(10 * np.log10(body.sum() / len(body)))

        over_at = max(top_end + NOISY_PAUSE, end + SYLLABLE_GAP)
        weak_db = min(max(room_db + 3, peak_db - WEAK_SOUND_DB), vowel_db)
        weak_start, weak_end, last_sound = self._weak_sounds(weak_db, start, end)
        in_noise = room_db > peak_db - QUIET_ROOM_DB
        if in_noise:
            break_at = min(end + NOISY_BREAK, top_end + LONGEST_WORD)
            heard_out = min(end, break_at - SYLLABLE_GAP)
            start, end = max(self._first, start - MASKED_BEFORE), end + MASKED_AFTER
        else:
            over_at = min(last_sound + QUIET_PAUSE, max(over_at, end + LONGEST_TAIL))
            heard_out = max(end, weak_end)
            break_at = heard_out + QUIET_BREAK
        start, end = min(start, weak_start), max(end, weak_end)
        word = slice(max(0, top - HALF_WORD), top + HALF_WORD)
        elsewhere = self._syllables.copy()
        elsewhere[word] = SILENCE_DB
        return Voice(
            start=start,
            top=top,
            heard_out=max(heard_out, top),
            end=end,
            break_at=break_at,
            over_at=over_at,
            level_db=level_db,
            peak_db=peak_db,
            over_room_db=peak_db - room_db,
            in_noise=in_noise,
            after_tap_s=(top - self._tap) / STEPS_PER_S,
            held_s=_steps_over(self._syllables[word], peak_db - RIVAL_DB) / STEPS_PER_S,
            rivals=_steps_over(elsewhere, peak_db - RIVAL_DB) / len(elsewhere),
            other_talk=_steps_over(elsewhere[self._first :], peak_db - OTHER_TALK_DB),
            under_way=start <= self._first + 1,
            beheaded=top < self._first + WORD
            and self._levels[self._first] > max(peak_db - 15, room_db + 5),
        )

    def _vowels(self, top: int, vowel_db: float, gap: int) -> tuple[int, int, int]:
        """Where the vowels around the loudest start, where that one ends, and where all end.

        The loudest may be "um", so a long pause may follow it. After the others it must be short,
        or a neighbour's talk would hold the recording open.
        """
        steps = (self._first + (self._syllables[self._first :] > vowel_db).nonzero()[0]).tolist()
        index = steps.index(top)
        start = top_end = end = top
        for step in reversed(steps[:index]):
            if start - step > NOISY_PAUSE:
                break
            start = step
        for step in steps[index + 1 :]:
            if step == top_end + 1 and step <= top + HALF_WORD:
                top_end = step
            if step > end + gap and step > top_end + NOISY_PAUSE:
                break
            end = step
        return start, top_end, end + 1

    def _weak_sounds(self, weak_db: float, start: int, end: int) -> tuple[int, int, int]:
        """The vowels' span widened to the consonants around it, and where all sound ends."""
        audible = self._levels[self._first :] > weak_db
        pairs = self._first + (audible[:-1] & audible[1:]).nonzero()[0]
        low, high = pairs.searchsorted((start - WEAK_REACH, end + WEAK_REACH))
        if low == high:
            return start, end, end
        return int(pairs[low]), int(pairs[high - 1]) + 2, int(pairs[-1]) + 2


def without_last_word(levels: Levels, first: int, usual_db: float) -> Levels:
    """Wipe out the child's previous word, where it is all that an otherwise quiet room held."""
    if not first:
        return levels
    top = int(levels[:first].argmax())
    word = slice(max(0, top - WORD), min(top + WORD, first))
    rest = np.sort(np.concatenate((levels[: word.start], levels[word.stop :])))
    if levels[top] < max(usual_db - 3, rest[len(rest) * 3 // 4] + QUIET_ROOM_DB):
        return levels
    wiped = levels.copy()
    wiped[word] = rest[len(rest) // 2]
    return wiped


def _without_knocks(levels: Levels, tap: int) -> Levels:
    """Silence each step that is not one of four whose level holds."""
    padded = np.full(len(levels) + 6, SILENCE_DB, np.float32)
    padded[3:-3] = levels
    ceiling = _over_four(np.minimum, padded) + VOWEL_RANGE_DB
    at_tap = slice(max(0, tap + 3 - BEFORE_TAP), tap + 3 + AFTER_TAP)
    ceiling[at_tap] -= VOWEL_RANGE_DB - VOWEL_RANGE_AT_TAP_DB
    ceiling[_over_four(np.maximum, padded) > ceiling] = SILENCE_DB
    return np.minimum(levels, _over_four(np.maximum, ceiling))


def _over_four(extreme: np.ufunc, levels: Levels) -> Levels:
    pairs = extreme(levels[:-1], levels[1:])
    fours: Levels = extreme(pairs[:-2], pairs[2:])
    return fours


def _room_db(levels: Levels) -> float:
    """The upper quartile, leaving out at least a word's length: the child's last may be there."""
    if len(levels) <= SYLLABLE:
        return SILENCE_DB
    return _ranked(levels, max(0, min(len(levels) * 3 // 4, len(levels) - WORD)))


def _steps_over(levels: Levels, level_db: float) -> int:
    return int(np.count_nonzero(levels > level_db))


def _ranked(levels: Levels, rank: int) -> float:
    return float(np.partition(levels, rank)[rank])

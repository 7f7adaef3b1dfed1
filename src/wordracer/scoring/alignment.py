"""Place the expected sounds in a recording, and weigh each against every rival.

This is Viterbi search turned on its side. A `best` array holds, for each frame boundary, the log
probability of the best path that has said the text so far by then. Adding one sound of any length
is a running maximum over cumulative sums, so the loop is over sounds and not frames. A sound may be
replaced or left out at a price, which keeps one wrong sound from dragging its neighbours about.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordracer.lexicon.phonemes import PHONEME_INDEX, PHONEMES, VOWELS
from wordracer.scoring.acoustics import SILENCE
from wordracer.scoring.dialects import ExpectedSound
from wordracer.scoring.spectrogram import Floats

Variant = tuple[ExpectedSound, ...]

OMITTED = SILENCE  # The column after the phonemes'.
NEVER = -1e5
_LEAST_FRAMES = 2
_IS_VOWEL = np.array([phoneme in VOWELS for phoneme in PHONEMES])
_running_max = np.maximum.accumulate


@dataclass(frozen=True)
class Prices:
    """In nats."""

    replaced: float = 6.0
    replaced_across_classes: float = 9.0  # A vowel by a consonant, or the reverse.
    omitted: float = 7.0
    other_speech_frame: float = 0.2  # Cheap, or a word would rather stretch over a long "um".
    other_speech_touching: float = 2.0
    interruption: float = 5.0  # A pause or an added sound inside a word.
    interruption_frame: float = 0.5


ONE_WORD = Prices()
SENTENCE = Prices(other_speech_frame=0.7, other_speech_touching=3.0)


@dataclass(frozen=True)
class Placed:
    """One word as the best path has it."""

    sounds: Variant
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    # [sound, phoneme or OMITTED]: the best path's log probability with that said there, unpriced.
    evidence: Floats

    def without_dropped(self) -> "Placed":
        """Less the sounds that were left out as the dialect allows."""
        if not any(sound.optional for sound in self.sounds):
            return self
        kept = (self.starts < self.ends) | [not sound.optional for sound in self.sounds]
        sounds = tuple(compress(self.sounds, kept))
        return Placed(sounds, self.starts[kept], self.ends[kept], self.evidence[kept])


def align(
    log_probs: Floats, words: Sequence[Sequence[Variant]], prices: Prices | None = None
) -> list[Placed]:
    """The likeliest variant of each word, with whatever else was said left between them."""
    prices = prices or (ONE_WORD if len(words) == 1 else SENTENCE)
    forward = _Sweep(log_probs, prices)
    backward = _Sweep(log_probs[::-1], prices)
    best, trails = forward.start(), []
    for variants in words:
        entry = forward.between_words(best)
        trails.append([forward.word(entry, variant) for variant in variants])
        best = np.maximum.reduce([trail[-1][1] for trail in trails[-1]])

    best, placed = backward.start(), []
    for variants, word_trails in zip(reversed(words), reversed(trails), strict=True):
        best = backward.between_words(best)
        chosen = int(np.argmax([(trail[-1][1] + best[::-1]).max() for trail in word_trails]))
        best, word = _trace(backward, best, variants[chosen], word_trails[chosen])
        placed.append(word)
    return _in_order(placed[::-1])


def _in_order(words: list[Placed]) -> list[Placed]:
    """Paths that tie could otherwise give times out of order, within a word or between two."""
    latest = 0
    for word in words:
        times = _running_max(np.column_stack([word.starts, word.ends]).ravel().clip(latest))
        word.starts[:], word.ends[:], latest = times[::2], times[1::2], times[-1]
    return words


def _trace(
    backward: "_Sweep", best: Floats, variant: Variant, trail: list[tuple[Floats, Floats]]
) -> tuple[Floats, Placed]:
    """Go back through a word, meeting at each sound the paths that came forward."""
    count = len(variant)
    starts, ends = np.empty(count, np.intp), np.empty(count, np.intp)
    evidence = np.empty((count, OMITTED + 1), np.float32)
    prices = _sound_prices(variant, backward.prices)
    for index in reversed(range(count)):
        before, after = trail[index]
        if index < count - 1:
            best = backward.inside_word(best)
        ends[index] = (after + best[::-1]).argmax()
        choices = backward.sound(best)
        evidence[index] = (choices + before[::-1]).max(axis=1)
        best = (choices - prices[index]).max(axis=0)
        starts[index] = (before + best[::-1]).argmax()
    return best, Placed(variant, starts, ends, evidence)


class _Sweep:
    """Steps that extend the best paths, in the direction in which `log_probs` runs."""

    def __init__(self, log_probs: Floats, prices: Prices) -> None:
        self.prices = prices
        # Against each frame's likeliest class, so that other speech costs only its price.
        relative = log_probs - log_probs.max(axis=1, keepdims=True)
        sums = np.zeros((SILENCE + 1, len(log_probs) + 1), np.float32)
        np.cumsum(relative.T, axis=1, out=sums[:, 1:])
        self._phonemes, self._silence = sums[:SILENCE], sums[SILENCE]
        self._other, self._interruption = np.zeros((2, sums.shape[1]), np.float32)
        np.cumsum(np.maximum(relative[:, SILENCE], -prices.other_speech_frame), out=self._other[1:])
        self._interruption[:] = -prices.interruption_frame * np.arange(sums.shape[1])

    def start(self) -> Floats:
        best = np.full(len(self._silence), NEVER, np.float32)
        best[0] = 0
        return best

    def word(self, best: Floats, variant: Variant) -> list[tuple[Floats, Floats]]:
        """The best paths just before and just after each sound."""
        trail = []
        for index, prices in enumerate(_sound_prices(variant, self.prices)):
            before = self.inside_word(best) if index else best
            best = (self.sound(before) - prices).max(axis=0)
            trail.append((before, best))
        return trail

    def sound(self, best: Floats) -> Floats:
        """One row for each phoneme said next, and one for saying nothing."""
        choices = np.empty((OMITTED + 1, len(best)), np.float32)
        entered = _running_max(best - self._phonemes, axis=1)[:, :-_LEAST_FRAMES]
        np.add(entered, self._phonemes[:, _LEAST_FRAMES:], out=choices[:OMITTED, _LEAST_FRAMES:])
        choices[:OMITTED, :_LEAST_FRAMES] = NEVER
        choices[OMITTED] = best
        return choices

    def inside_word(self, best: Floats) -> Floats:
        interrupted = _extend(best, self._interruption) - self.prices.interruption
        either: Floats = np.maximum(best, interrupted)
        return either

    def between_words(self, best: Floats) -> Floats:
        other = self._pause_or_touch(_extend(self._pause_or_touch(best), self._other))
        return np.maximum(_extend(best, self._silence), other)

    def _pause_or_touch(self, best: Floats) -> Floats:
        result: Floats = best - np.float32(self.prices.other_speech_touching)
        paused = _running_max(best - self._silence)[:-1] + self._silence[1:]
        np.maximum(result[1:], paused, out=result[1:])
        return result


def _extend(best: Floats, sums: Floats) -> Floats:
    """Through any number of frames, or none, whose log probabilities add up to `sums`."""
    extended: Floats = _running_max(best - sums) + sums
    return extended


class Roles(NamedTuple):
    """Each is [sound, phoneme or OMITTED]."""

    right: NDArray[np.bool_]
    rivals: NDArray[np.bool_]  # What would be an error there.


@lru_cache(maxsize=2048)
def roles(variant: Variant) -> Roles:
    """A neighbour is no rival: "aat" for "cat" is a sound left out."""
    right = np.zeros((len(variant), OMITTED + 1), bool)
    for row, sound in zip(right, variant, strict=True):
        row[[PHONEME_INDEX[phoneme] for phoneme in (sound.phoneme, *sound.also)]] = True
    rivals = ~right
    own = [PHONEME_INDEX[sound.phoneme] for sound in variant]
    rivals[range(1, len(own)), own[:-1]] = rivals[range(len(own) - 1), own[1:]] = False
    return Roles(right, rivals)


@lru_cache(maxsize=2048)
def _sound_prices(variant: Variant, prices: Prices) -> Floats:
    right, rivals = roles(variant)
    table = np.empty(right.shape, np.float32)
    for row, sound in zip(table, variant, strict=True):
        same_class = (sound.phoneme in VOWELS) == _IS_VOWEL
        row[:OMITTED] = np.where(same_class, prices.replaced, prices.replaced_across_classes)
        row[OMITTED] = 0.5 if sound.optional else prices.omitted
    table[~rivals] = -NEVER
    table[right] = 0
    return table[:, :, None]

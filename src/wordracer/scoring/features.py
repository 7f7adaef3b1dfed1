"""What the grader is shown of each placed sound and word."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wordracer.scoring.acoustics import CLASSES, SILENCE, Frames
from wordracer.scoring.alignment import NEVER, OMITTED, Placed, roles
from wordracer.scoring.spectrogram import Floats

Indices = NDArray[np.intp]

_ONE_HOT = np.eye(CLASSES, dtype=np.float32)
_SURROUNDINGS = np.array([-8, -3, 0, 0, 3, 8])  # Frames from a word's start, then from its end.
# The columns of the running sums, after those of each class's probability.
_QUALITY = slice(CLASSES, CLASSES + 2)
_LOG_PROBS = CLASSES + 2


def describe(frames: Frames, words: Sequence[Placed]) -> dict[str, Floats]:
    """The grader's inputs. Words are padded to the length of the longest."""
    lengths = np.array([len(word.sounds) for word in words])
    lasts = lengths.cumsum() - 1  # Of each word's sounds, among those of all the words.
    firsts = lasts - lengths + 1
    starts = np.concatenate([word.starts for word in words])
    ends = np.concatenate([word.ends for word in words])
    gaps = np.append(starts[1:], ends[-1]) - ends  # After each sound.
    probs = np.exp(frames.log_probs)
    sums = np.zeros((len(probs) + 1, _LOG_PROBS + CLASSES), np.float32)
    np.cumsum(np.hstack([probs, frames.quality, frames.log_probs]), axis=0, out=sums[1:])

    summary, details = _each_sound(words, sums, starts, ends)
    next_starts = ends + gaps
    next_starts[lasts] = ends[lasts]
    interruption = (sums[next_starts] - sums[ends])[:, :CLASSES]
    sounds = np.column_stack(
        [
            summary,
            details,
            np.log1p(interruption[:, :SILENCE].sum(axis=1)),
            np.log1p(interruption[:, SILENCE]),
        ]
    )
    present = np.arange(lengths.max()) < lengths[:, None]
    padded = np.zeros((*present.shape, sounds.shape[1]), np.float32)
    padded[present] = sounds

    whole = [*summary.mean(axis=0), np.log(len(words)), len(words) == 1]
    context = np.hstack(
        [
            _surroundings(sums, starts[firsts], ends[lasts]),
            np.log1p(np.column_stack([np.append(0, gaps[lasts[:-1]]), gaps[lasts]])),
            _touching(probs[:, SILENCE], starts[firsts], ends[lasts]),
            np.broadcast_to(whole, (len(words), len(whole))),
        ],
        dtype=np.float32,
    )
    return {"sounds": padded, "context": context, "present": present.astype(np.float32)}


def _each_sound(
    words: Sequence[Placed], sums: Floats, starts: Indices, ends: Indices
) -> tuple[Floats, Floats]:
    """A summary of how well each sound was said, and the details for every phoneme."""
    evidence = np.concatenate([word.evidence for word in words])
    right, rivals = np.concatenate([roles(word.sounds) for word in words], axis=1)
    rows = np.arange(len(evidence))
    target = np.where(right, evidence, 2 * NEVER).argmax(axis=1)  # The best supported right one.
    margins = np.where(rivals, evidence - evidence[rows, target, None], -50).clip(-50, 50)

    # A sound left out is judged by the two frames where it should have been.
    left_out = starts == ends
    lows, highs = np.maximum(starts - left_out, 0), np.minimum(ends + left_out, len(sums) - 1)
    means = (sums[highs] - sums[lows]) / (highs - lows)[:, None]
    summary = [
        np.arcsinh(margins[:, :OMITTED].max(axis=1)) / 2,
        np.arcsinh(margins[:, OMITTED]) / 2,
        means[rows, target],
        means[rows, _LOG_PROBS + target] / 3,
        np.log1p(ends - starts) - 1.5,
        4 * (1 - means[:, _QUALITY]),
        left_out,
    ]
    details = [_ONE_HOT[target], np.arcsinh(margins) / 4 + 0.7, np.sqrt(means[:, :CLASSES].clip(0))]
    return np.column_stack(summary), np.column_stack(details)


def _surroundings(sums: Floats, starts: Indices, ends: Indices) -> Floats:
    """What is heard in the two stretches before each word, and in the two after it."""
    edges = np.repeat(np.column_stack([starts, ends]), 3, axis=1) + _SURROUNDINGS
    stretches = np.diff(sums[edges.clip(0, len(sums) - 1), :CLASSES], axis=1)
    outside: Floats = np.sqrt(stretches[:, [0, 1, 3, 4]].clip(0) / 4)
    return outside.reshape(len(starts), -1)


def _touching(silence: Floats, starts: Indices, ends: Indices) -> Floats:
    """On each side of each word: how long other speech runs on, and whether a pause ends it.

    A short run up to a pause is an added sound. One up to the edge is more often a word cut off.
    """
    frames = len(silence)
    pauses = np.concatenate([[-1], np.flatnonzero(silence > 0.5), [frames]])
    before = pauses[pauses.searchsorted(starts) - 1]
    after = pauses[pauses.searchsorted(ends)]
    runs = np.column_stack([starts - 1 - before, after - ends])
    paused = np.column_stack([before >= 0, after < frames])
    return np.hstack([np.log1p(runs), np.minimum(runs, 8) / 4 * paused, paused], dtype=np.float32)

"""What the grader is shown of each placed sound and word."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wordracer.scoring.acoustics import CLASSES, SILENCE, Frames
from wordracer.scoring.alignment import NEVER, OMITTED, Placed, roles
from wordracer.scoring.spectrogram import Floats

_ONE_HOT = np.eye(CLASSES, dtype=np.float32)
_SURROUNDINGS = np.array([-8, -3, 0, 0, 3, 8])  # Frames from a word's start, then from its end.


def _targets(word: Placed) -> NDArray[np.intp]:
    """Of the phonemes that count as right in each place, the one best supported."""
    return np.asarray(np.where(roles(word.sounds)[0], word.evidence, 2 * NEVER).argmax(axis=1))


def describe(frames: Frames, words: Sequence[Placed]) -> dict[str, Floats]:
    """The grader's inputs. Words are padded to the length of the longest."""
    lengths = np.array([len(word.sounds) for word in words])
    present = np.arange(lengths.max()) < lengths[:, None]
    starts, ends, evidence, rivals, target = (
        np.concatenate(column)
        for column in zip(
            *((w.starts, w.ends, w.evidence, roles(w.sounds)[1], _targets(w)) for w in words),
            strict=True,
        )
    )
    rows, lasts = np.arange(len(target)), lengths.cumsum() - 1
    firsts = lasts - lengths + 1
    probs = np.exp(frames.log_probs)
    sums = np.zeros((len(probs) + 1, 2 * CLASSES + 2), np.float32)
    np.cumsum(np.hstack([probs, frames.quality, frames.log_probs]), axis=0, out=sums[1:])

    durations = ends - starts
    # A sound left out is judged by the two frames where it should have been.
    lows = np.maximum(starts - (durations == 0), 0)
    highs = np.minimum(ends + (durations == 0), len(probs))
    means = (sums[highs] - sums[lows]) / (highs - lows)[:, None]
    margins = np.where(rivals, evidence - evidence[rows, target, None], -50).clip(-50, 50)
    gaps = np.append(starts[1:], ends[-1]) - ends
    next_starts = ends + gaps
    next_starts[lasts] = ends[lasts]
    interruption = (sums[next_starts] - sums[ends])[:, :CLASSES]
    summary = np.column_stack(
        [
            np.arcsinh(margins[:, :OMITTED].max(axis=1)) / 2,
            np.arcsinh(margins[:, OMITTED]) / 2,
            means[rows, target],
            means[rows, CLASSES + 2 + target] / 3,
            np.log1p(durations) - 1.5,
            4 * (1 - means[:, CLASSES : CLASSES + 2]),
            durations == 0,
        ]
    )
    sounds = np.column_stack(
        [
            summary,
            _ONE_HOT[target],
            np.arcsinh(margins) / 4 + 0.7,
            np.sqrt(means[:, :CLASSES].clip(0)),
            np.log1p(interruption[:, :OMITTED].sum(axis=1)),
            np.log1p(interruption[:, OMITTED]),
        ]
    )
    padded = np.zeros((*present.shape, sounds.shape[1]), np.float32)
    padded[present] = sounds

    edges = np.repeat(np.column_stack([starts[firsts], ends[lasts]]), 3, axis=1) + _SURROUNDINGS
    around = np.diff(sums[edges.clip(0, len(probs)), :CLASSES], axis=1)[:, [0, 1, 3, 4]]
    whole = [*summary.mean(axis=0), np.log(len(words)), len(words) == 1]
    context = np.hstack(
        [
            np.sqrt(around.clip(0) / 4).reshape(len(words), -1),
            np.log1p(np.column_stack([np.append(0, gaps[lasts[:-1]]), gaps[lasts]])),
            _touching(probs[:, SILENCE], starts[firsts], ends[lasts]),
            np.broadcast_to(whole, (len(words), len(whole))),
        ],
        dtype=np.float32,
    )
    return {"sounds": padded, "context": context, "present": present.astype(np.float32)}


def _touching(silence: Floats, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> Floats:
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

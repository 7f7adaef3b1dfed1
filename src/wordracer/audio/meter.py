"""The level of each 20 ms of a stream, at any rate."""

import numpy as np
from numpy.typing import NDArray

from wordracer.audio.near_voice import SILENCE_DB, STEPS_PER_S, Levels


class Meter:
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

"""Decide when a child has finished speaking, by following the near voice against the room."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

STEP_S = 0.02
LONGEST_S = 5.0
GIVE_UP_S = 3.5
PAUSE_S = 0.6
PADDING_S = 0.3


@dataclass(frozen=True)
class Utterance:
    """What the near voice said. `speech_end_s` counts from the stream's first sample."""

    samples: NDArray[np.int16]
    level_db: float | None
    reason: Literal["no_speech", "too_noisy"] | None
    speech_end_s: float


class Endpointer:
    """Takes one attempt's stream: the room, the moments before the tap, then live frames."""

    def __init__(
        self, rate: int, room_samples: int, lead_samples: int, usual_level_db: float | None
    ) -> None:
        self._rate = rate
        self._step = round(rate * STEP_S)
        self._start = -(-room_samples // self._step)
        self._tap = (room_samples + lead_samples) // self._step
        self._usual_db = usual_level_db
        self._pcm = bytearray()
        self._over = False

    def feed(self, pcm: bytes) -> Utterance | None:
        """Take PCM16 of any length. Returns the utterance once, when the recording is over."""
        if self._over:
            return None
        self._pcm += pcm
        now = len(self._pcm) // 2 // self._step
        waited_s = (now - self._tap) * STEP_S
        if waited_s < PAUSE_S:
            return None
        _, voiced = self._voiced()
        paused = (now - voiced[-1]) * STEP_S > PAUSE_S if len(voiced) else waited_s >= GIVE_UP_S
        return self.finish() if paused or waited_s >= LONGEST_S else None

    def finish(self) -> Utterance:
        """The utterance in what has arrived, for when frames stop."""
        self._over = True
        levels, voiced = self._voiced()
        if not len(voiced):
            return Utterance(np.zeros(0, np.int16), None, "no_speech", 0.0)
        padding = round(PADDING_S / STEP_S)
        first, last = max(self._start, voiced[0] - padding), voiced[-1] + 1 + padding
        samples = self._samples()[first * self._step : last * self._step]
        samples = samples[-round(LONGEST_S * self._rate) :].copy()
        return Utterance(samples, float(levels[voiced].max()), None, (voiced[-1] + 1) * STEP_S)

    def _samples(self) -> NDArray[np.int16]:
        return np.frombuffer(self._pcm, np.int16, len(self._pcm) // 2 // self._step * self._step)

    def _voiced(self) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
        steps = self._samples().reshape(-1, self._step).astype(np.float32) / 32768
        levels = 10 * np.log10(steps.var(axis=1) + 1e-10)
        if len(levels) <= self._start:
            return levels, np.zeros(0, np.intp)
        threshold = max(-55, np.percentile(levels, 20) + 10, levels[self._start :].max() - 20)
        return levels, self._start + np.flatnonzero(levels[self._start :] > threshold)

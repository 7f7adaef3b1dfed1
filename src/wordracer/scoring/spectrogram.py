"""Whisper's log-mel spectrogram, measured from the recording's own peak so that level is lost."""

from math import ceil

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from wordracer.audio.resample import RATE, Samples

Floats = NDArray[np.float32]

MELS = 80
FRAME_RATE = 50  # The encoder makes one frame of two spectrogram rows.
DECIBELS_A_UNIT = 40
_WINDOW, _HOP = 400, 160
_DECADES = 7  # The range kept below the peak: 70 dB.


def _mel_filters() -> Floats:
    """Slaney's scale: linear up to 1 kHz (mel 15), logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / step, MELS + 2)
    corners = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    low, centre, high = corners[:-2], corners[1:-1], corners[2:]
    hertz = np.linspace(0, RATE / 2, _WINDOW // 2 + 1)[:, None]
    triangles = np.minimum((hertz - low) / (centre - low), (high - hertz) / (high - centre))
    return np.asarray(triangles.clip(0) * 2 / (high - low), np.float32)


_FILTERS = _mel_filters()
_HANN = np.hanning(_WINDOW + 1)[:-1].astype(np.float32)


def log_mel(samples: Samples) -> Floats:
    """An even number of rows, 10 ms apart."""
    rows = 2 * max(1, ceil(len(samples) / (2 * _HOP)))
    padded = np.zeros(rows * _HOP + _WINDOW, np.float32)
    padded[_WINDOW // 2 :][: len(samples)] = samples - samples.mean()
    windows = as_strided(padded, (rows, _WINDOW), (_HOP * padded.itemsize, padded.itemsize))
    power = np.square(np.abs(np.fft.rfft(windows * _HANN))) @ _FILTERS
    relative = np.maximum(power / max(power.max(), 1e-30), 10.0**-_DECADES)
    return np.asarray(np.log10(relative) * (10 / DECIBELS_A_UNIT) + 1.25, np.float32)

"""Samples as a WAV file."""

import io
import wave

import numpy as np

from wordracer.audio.resample import RATE, Samples


def as_wav(samples: Samples) -> bytes:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.round(samples.clip(-1, 1) * 32767).astype(np.int16).tobytes())
    return buffer.getvalue()

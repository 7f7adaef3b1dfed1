"""Bring samples to the scorer's rate."""

import av
import numpy as np
from numpy.typing import NDArray

RATE = 16_000
Samples = NDArray[np.float32]


def resample(samples: bytes | NDArray[np.generic], rate: int, to_rate: int = RATE) -> Samples:
    """Mono PCM16 (bytes or an array) or floats from -1 to 1, as floats at `to_rate`."""
    array = np.frombuffer(samples, "<i2") if isinstance(samples, bytes) else samples
    floats = array.astype(np.float32)
    if array.dtype == np.int16:
        floats /= 32768
    if rate == to_rate or not len(floats):
        return floats
    frame = av.AudioFrame.from_ndarray(floats[None], format="flt", layout="mono")
    frame.sample_rate = rate
    resampler = av.AudioResampler("flt", "mono", to_rate)
    return joined(resampler.resample(frame) + resampler.resample(None))


def joined(frames: list[av.AudioFrame]) -> Samples:
    """The mean of their channels, end to end."""
    if not frames:
        return np.zeros(0, np.float32)
    packed = np.concatenate([frame.to_ndarray()[0] for frame in frames], dtype=np.float32)
    channels = frames[0].layout.nb_channels
    return packed if channels == 1 else packed.reshape(-1, channels).mean(axis=1)

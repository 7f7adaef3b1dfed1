"""What a throat, a room and a microphone do to a voice."""

import numpy as np
from scipy import fft, ndimage, signal

from wordracer.audio.resample import RATE, Samples

Rng = np.random.Generator


def rms(samples: Samples) -> float:
    return float(np.sqrt(np.mean(np.square(samples)))) + 1e-9


def sped_up(samples: Samples, factor: float) -> Samples:
    """Raises pitch and formants together, as a shorter throat does."""
    size = fft.next_fast_len(len(samples), real=True)
    count = round(len(samples) / factor)
    return fft.irfft(fft.rfft(samples, size), round(size / factor))[:count]


def whispered(samples: Samples, rng: Rng) -> Samples:
    """Noise under the voice's spectral envelope, with little below 500 Hz."""
    padded = np.pad(samples, (0, 256))
    hertz, _, spectrum = signal.stft(padded, RATE, nperseg=256, noverlap=192)
    envelope = np.sqrt(ndimage.gaussian_filter1d(np.abs(spectrum) ** 2, 2.5, axis=0))
    envelope *= np.minimum(hertz / 900, 1)[:, None] ** 2
    noise = signal.stft(rng.normal(size=len(padded)), nperseg=256, noverlap=192)[2]
    breath = signal.istft(envelope * noise, nperseg=256, noverlap=192)[1]
    return breath[: len(samples)].astype(np.float32)


def reverberant(samples: Samples, rng: Rng) -> Samples:
    decay_s = rng.uniform(0.15, 0.7)
    times = np.arange(int(decay_s * RATE / 2)) / RATE
    response = (rng.normal(size=len(times)) * 10 ** (-3 * times / decay_s)).astype(np.float32)
    response *= 10 ** (-rng.uniform(2, 18) / 20) / np.linalg.norm(response)
    response[0] = 1
    return signal.fftconvolve(samples, response)[: len(samples)]


def coloured(samples: Samples, rng: Rng, decibels: float, top_hertz: float = RATE) -> Samples:
    """A random smooth frequency response, which ends at `top_hertz`."""
    size = fft.next_fast_len(len(samples), real=True)
    hertz = fft.rfftfreq(size, 1 / RATE)
    gains = 10 ** (rng.normal(0, decibels, 7) / 20)
    response = np.interp(hertz, [0, 200, 500, 1000, 2000, 4000, 8000], gains)
    response *= ((top_hertz - hertz) / 300).clip(0, 1)
    return fft.irfft(fft.rfft(samples, size) * response.astype(np.float32), size)[: len(samples)]


def hiss(count: int, rng: Rng) -> Samples:
    white = rng.standard_normal(count, np.float32)
    tilted = signal.lfilter([1], [1, -rng.choice([0, 0.7, 0.95, 0.995])], white)
    return coloured(tilted.astype(np.float32), rng, 5)


def clatter(count: int, rng: Rng) -> Samples:
    """Taps, chimes, beeps and hum."""
    sound = np.zeros(count, np.float32)
    for _ in range(rng.integers(1, 5)):
        start = rng.integers(count) * (rng.random() < 0.8)
        times = np.arange(count - start, dtype=np.float32) / RATE
        if rng.random() < 0.5:
            ring, decay_s = hiss(len(times), rng), rng.uniform(0.003, 0.06)
        else:
            phase = 2 * np.pi * 50 * 60 ** rng.random() * times
            ring = np.sin(phase).clip(-(limit := rng.uniform(0.2, 2)), limit)
            decay_s = 0.03 * 300 ** rng.random()
        sound[start:] += rng.uniform(0.2, 1) * ring / rms(ring) * np.exp(-times / decay_s)
    return sound


def excerpt(samples: Samples, count: int, rng: Rng) -> Samples:
    """`count` samples from a random place, going round again if there are too few."""
    start = rng.integers(len(samples))
    return samples.take(np.arange(start, start + count), mode="wrap")

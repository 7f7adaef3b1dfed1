"""Read a recording in any common format, by its content and not its name."""

import io
import os
import re
from pathlib import Path
from typing import Literal

import av
import numpy as np

from wordracer.audio.resample import RATE, Samples, joined
from wordracer.errors import WordRacerError

MAX_S = 30
MAX_BYTES = 128 << 20  # Over 30 s of eight 32-bit channels at 96 kHz.
MAX_RATE, MAX_CHANNELS = 768_000, 64
# Playlists are left out: they would make FFmpeg open other files and addresses.
_FORMATS = "wav,w64,aiff,caf,flac,mp3,aac,ogg,matroska,mov"
# FFmpeg decodes a cover picture or a video's first frame on opening, whatever its size.
_OPTIONS = {"format_whitelist": _FORMATS, "max_pixels": "1"}
_PLACED_CHANNELS = 8  # FFmpeg mixes by where each loudspeaker stands, which it knows for no more.
_LOUDEST = 65_000  # Some programs write floats on the scale of 16-bit integers, but none beyond.
_PADDING_S = 0.2  # What a lossy encoder may add to a recording's length.


class AudioError(WordRacerError):
    def __init__(self, reason: Literal["unreadable", "too_long"], message: str) -> None:
        super().__init__(message)
        self.reason = reason


def decode(source: str | os.PathLike[str] | bytes, max_s: float = MAX_S) -> Samples:
    """Mono 16 kHz samples from -1 to 1. Raises `AudioError`, without decoding past `max_s`."""
    try:
        data = source if isinstance(source, bytes) else _read(Path(source), max_s)
        if _indexes_too_much(data):
            raise _unreadable("it is cut short")
        samples, declared_s = _decode(data, max_s)
    except AudioError:
        raise
    except (av.FFmpegError, OSError, ValueError) as error:
        raise _unreadable(getattr(error, "strerror", None) or str(error)) from error
    if not len(samples) or not np.abs(samples).max() <= _LOUDEST:
        raise _unreadable("it holds no valid samples")
    if len(samples) / RATE < declared_s - _PADDING_S or _is_cut(data):
        raise _unreadable("it is cut short")
    return samples


def _read(path: Path, max_s: float) -> bytes:
    with path.open("rb") as file:
        data = file.read(1 << 20)
        if len(data) == 1 << 20:  # Only a long file is worth a buffer of the limit's size.
            data += file.read(MAX_BYTES)
    if len(data) > MAX_BYTES:
        raise _too_long(max_s)
    return data


def _decode(data: bytes, max_s: float) -> tuple[Samples, float]:
    """The samples, and the length in seconds that the file promises (0 if it promises none)."""
    with av.open(io.BytesIO(data), "r", options=_OPTIONS, metadata_errors="ignore") as container:
        if not container.streams.audio:
            raise _unreadable("it holds no sound")
        stream = container.streams.audio[0]
        layout = "mono" if stream.codec_context and stream.channels <= _PLACED_CHANNELS else None
        resampler = av.AudioResampler("flt", layout, RATE)
        frames: list[av.AudioFrame] = []
        seconds = 0.0
        for frame in container.decode(stream):
            if not 0 < frame.sample_rate <= MAX_RATE or frame.layout.nb_channels > MAX_CHANNELS:
                raise _unreadable(f"it is not of up to {MAX_RATE} Hz and {MAX_CHANNELS} channels")
            seconds += frame.samples / frame.sample_rate
            if seconds > max_s + _PADDING_S:
                raise _too_long(max_s)
            frames += resampler.resample(frame)
        # The length of MP3 and raw AAC is often only a guess from the bit rate.
        exact = container.format.name not in ("mp3", "aac") and len(container.streams) == 1
        declared_s = (container.duration or 0) / av.time_base if exact else 0
        return joined(frames + resampler.resample(None)), declared_s


def _indexes_too_much(data: bytes) -> bool:
    """FFmpeg makes room for every packet that an MP4 counts, though the file cannot hold them."""
    counts = re.finditer(rb"(?:stsz\0{4}.{4}|trun\0\0..)(.{4})", data, re.DOTALL)
    return b"stbl" in data and any(int.from_bytes(count[1]) > len(data) for count in counts)


def _is_cut(data: bytes) -> bool:
    """FFmpeg reads a WAV, Ogg or MP3 without complaint though its own headers promise more."""
    if data.startswith(b"RIFF"):  # One written to a pipe declares 2 GB or more.
        return len(data) + 64 < int.from_bytes(data[4:8], "little") < 0x7FFF0000
    if data.startswith(b"OggS"):
        page = data[data.rfind(b"OggS\0") :]
        return len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])
    xing = re.search(rb"\0{9}(?:Xing|Info)\0\0\0\x0f.{4}(.{4})", data[:4096], re.DOTALL)
    return xing is not None and len(data) < 0.95 * int.from_bytes(xing[1])


def _too_long(max_s: float) -> AudioError:
    return AudioError("too_long", f"The recording is over {max_s:g} s long. Cut it into parts.")


def _unreadable(cause: str) -> AudioError:
    return AudioError(
        "unreadable", f"Cannot read the recording: {cause}. Give WAV, FLAC, MP3, Ogg, WebM or M4A."
    )

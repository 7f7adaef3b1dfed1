"""Uploaded pictures and voices are decoded and written afresh, so nothing else in them survives."""

import io
import struct
import warnings

import numpy as np

from wordracer.audio.decode import AudioError, decode
from wordracer.audio.resample import RATE
from wordracer.audio.wav import as_wav
from wordracer.errors import WordRacerError

MAX_FILE_BYTES = 20 << 20
MAX_PIXELS = 25_000_000  # As decoded: a larger JPEG is read at a fraction of its size.
MAX_PROGRESSIVE_PIXELS = 65_000_000  # Such a JPEG is held whole, at whatever size it is read.
MAX_SIDE = 30_000
SIDE = 640
MAX_RECORDING_S = 10
MAX_WORD_S = 4  # A cue must end within 8 s.

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP")
_SILENT = 0.005
_MARGIN = RATE // 5
_PEAK = 0.9


def picture(content: bytes, name: str) -> bytes:
    """An upright WebP, without the camera's notes of time and place."""
    from PIL import ExifTags, Image, ImageOps

    _check_size(content, name)
    too_large = WordRacerError(
        f"{name} has too many pixels. Make it smaller: {MAX_PIXELS // 10**6} million will do, "
        f"with at most {MAX_SIDE:,} in a line."
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(content), formats=_FORMATS)
            held_whole = image.width * image.height if image.info.get("progressive") else 0
            if held_whole > MAX_PROGRESSIVE_PIXELS or max(image.size) > MAX_SIDE:
                raise too_large
            image.draft(None, (SIDE, SIDE))
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            orientation = image.getexif().get(ExifTags.Base.Orientation)
            deep_grey = image.mode.startswith("I")  # A plain conversion turns it white.
            small = (image.point(lambda level: level / 256) if deep_grey else image).convert("RGBA")
            small.thumbnail((SIDE, SIDE))
    except Image.DecompressionBombError:
        raise too_large from None
    except WordRacerError:
        raise
    except (OSError, ValueError, SyntaxError, EOFError, struct.error):
        raise WordRacerError(
            f"{name} is damaged, or is not a PNG, JPEG, WebP, GIF or BMP picture. Save it as one."
        ) from None
    small.info.clear()  # Before turning it, which would write the notes again, sound or not.
    small.getexif()[ExifTags.Base.Orientation] = orientation
    ImageOps.exif_transpose(small).save(written := io.BytesIO(), "WEBP", quality=82, method=2)
    return written.getvalue()


def voice(content: bytes, name: str) -> bytes:
    """A WAV as loud as the robot, without the silence around the word."""
    _check_size(content, name)
    too_long = WordRacerError(f"{name} is over {MAX_WORD_S} s long. Record just the word.")
    try:
        samples = decode(content, MAX_RECORDING_S)
    except AudioError as error:
        raise (
            too_long if error.reason == "too_long" else WordRacerError(f"{name}: {error}")
        ) from None
    peak = np.abs(samples).max()
    if peak < _SILENT:
        raise WordRacerError(f"{name} is silent. Record it again.")
    loud = np.flatnonzero(np.abs(samples) > peak / 30)
    word = samples[max(loud[0] - _MARGIN, 0) : loud[-1] + _MARGIN]
    if len(word) > MAX_WORD_S * RATE:
        raise too_long
    return as_wav(word * (_PEAK / peak))


def _check_size(content: bytes, name: str) -> None:
    if len(content) > MAX_FILE_BYTES:
        raise WordRacerError(f"{name} is over {MAX_FILE_BYTES >> 20} MB. Make it smaller.")

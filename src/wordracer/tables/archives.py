"""Zip files, of which nothing is read until it is known what it unpacks to."""

import io
import sys
import zipfile
import zlib
from collections.abc import Iterable
from typing import IO

from wordracer.errors import WordRacerError

MAGIC = b"PK\x03\x04"
MAX_RATIO = 100  # Tables pack to a fifth, and rows of nothing but styles to a fiftieth.
# What zipfile lets through from a file that is damaged or has a password.
DAMAGE = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError)

_ANY_FILE_BYTES = 2_000_000  # However small it is packed.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile unpacks the others all at once.


def open_zip(stream: IO[bytes], name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(stream)
    except DAMAGE:
        raise _damaged(name) from None


def check_parts(
    stream: IO[bytes], name: str, max_bytes: int, remedy: str, parts: Iterable[str] | None = None
) -> None:
    """Unpack these parts, or all, and keep nothing. They can then be read without care."""
    limit = min(max_bytes, _ANY_FILE_BYTES + MAX_RATIO * stream.seek(0, io.SEEK_END))
    archive, size = open_zip(stream, name), 0
    for entry in archive.infolist() if parts is None else map(archive.getinfo, parts):
        if entry.compress_type not in _METHODS:
            raise WordRacerError(f"{name} is packed in an unusual way. Save it as a plain zip.")
        entry.file_size = sys.maxsize  # What the file states may be false.
        try:
            with archive.open(entry) as part:
                while size <= limit and (chunk := part.read(1 << 20)):
                    size += len(chunk)
        except DAMAGE:
            raise _damaged(name) from None
        if size > limit:
            most = (
                f"{max_bytes // 10**6} MB" if limit == max_bytes else f"{MAX_RATIO} times its size"
            )
            raise WordRacerError(f"{name} unpacks to over {most}. {remedy}")


def _damaged(name: str) -> WordRacerError:
    return WordRacerError(
        f"{name} is damaged, has a password or is not a whole zip file. Save it again."
    )

"""Hashes passwords with Argon2id, at OWASP's setting of 19 MiB and two passes."""

import asyncio
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TYPE_CHECKING

from wordracer.errors import WordRacerError

if TYPE_CHECKING:
    from argon2 import PasswordHasher

MIN_LENGTH, MAX_LENGTH = 10, 200

# One at a time, so that a rush of sign-ins takes neither the games' memory nor their cores.
_THREAD = ThreadPoolExecutor(1, "password")


async def hashed(password: str) -> str:
    if not MIN_LENGTH <= len(password) <= MAX_LENGTH or len(set(password)) < 4:
        raise WordRacerError(
            f"A password needs {MIN_LENGTH} to {MAX_LENGTH} characters, not just a few repeated. "
            "Three or four unrelated words make a good one."
        )
    return await asyncio.wrap_future(_THREAD.submit(lambda: _hasher().hash(_bytes(password))))


async def matches(known: str | None, password: str) -> bool:
    """Takes as long with no hash to match, or the time would tell who has an account."""
    return await asyncio.wrap_future(_THREAD.submit(_matches, known, _bytes(password)))


def _matches(known: str | None, password: bytes) -> bool:
    from argon2.exceptions import VerificationError

    if known is None:
        _hasher().hash(password)
        return False
    try:
        return _hasher().verify(known, password)
    except VerificationError:
        return False


def _bytes(password: str) -> bytes:
    return unicodedata.normalize("NFKC", password).encode(errors="replace")


@cache
def _hasher() -> "PasswordHasher":
    from argon2 import PasswordHasher

    return PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)

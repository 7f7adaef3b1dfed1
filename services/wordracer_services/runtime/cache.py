"""The cache of children's models, and its form inside one process."""

import time
from typing import Protocol

LIFETIME_S = 24 * 3600
MEMORY_KEYS = 2_000


class Cache(Protocol):
    """A cache that is down holds nothing and raises nothing: the record can rebuild it all."""

    async def get(self, key: str) -> bytes | None: ...

    async def set(self, key: str, value: bytes) -> None: ...

    async def delete(self, key: str) -> bool:
        """Whether the key is now surely gone."""


def model_key(child_id: str) -> str:
    return f"wordracer:model:{child_id}"


class MemoryCache:
    def __init__(self) -> None:
        self._entries: dict[str, tuple[float, bytes]] = {}

    async def get(self, key: str) -> bytes | None:
        expires_s, value = self._entries.get(key, (0.0, b""))
        return value if time.time() < expires_s else None

    async def set(self, key: str, value: bytes) -> None:
        self._entries.pop(key, None)
        self._entries[key] = (time.time() + LIFETIME_S, value)
        if len(self._entries) > MEMORY_KEYS:
            del self._entries[next(iter(self._entries))]

    async def delete(self, key: str) -> bool:
        self._entries.pop(key, None)
        return True

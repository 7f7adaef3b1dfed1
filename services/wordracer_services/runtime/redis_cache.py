"""The cache on Redis."""

import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import cast

from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from wordracer.errors import WordRacerError
from wordracer_services.runtime.cache import LIFETIME_S

TIMEOUT_S = 0.25
REST_S = 2.0  # After a failure, so that not every round waits for the timeout.

log = logging.getLogger(__name__)


@asynccontextmanager
async def connect(url: str) -> AsyncIterator["RedisCache"]:
    try:
        client = Redis.from_url(
            url,
            socket_timeout=TIMEOUT_S,
            socket_connect_timeout=TIMEOUT_S,
            retry=Retry(NoBackoff(), 1),  # Once, for a pooled connection that a restart closed.
        )
    except ValueError:
        raise WordRacerError("--redis is not understood. Give redis://HOST:PORT.") from None
    async with client:
        yield RedisCache(client)


class RedisCache:
    def __init__(self, client: Redis) -> None:
        self._client = client
        self._rests_until = 0.0

    async def get(self, key: str) -> bytes | None:
        if time.monotonic() >= self._rests_until:
            try:
                return cast(bytes | None, await self._client.get(key))
            except RedisError as error:
                self._rest(error)
        return None

    async def set(self, key: str, value: bytes) -> None:
        if time.monotonic() >= self._rests_until:
            try:
                await self._client.set(key, value, ex=LIFETIME_S)
            except RedisError as error:
                self._rest(error)

    async def delete(self, key: str) -> bool:
        try:
            await self._client.delete(key)
        except RedisError as error:
            self._rest(error)
            return False
        return True

    def _rest(self, error: RedisError) -> None:
        log.warning("Redis is down, so models are rebuilt from the record: %r", error)
        self._rests_until = time.monotonic() + REST_S

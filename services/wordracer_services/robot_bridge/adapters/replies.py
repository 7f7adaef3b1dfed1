"""Matches replies to the requests that wait for them, on a link that carries many at once."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from typing import Any


class Replies:
    def __init__(self) -> None:
        self._numbers = itertools.count()
        self._waiting: dict[str, asyncio.Future[Any]] = {}

    async def ask(self, send: Callable[[str], Awaitable[object]]) -> Any:
        """`send` is given the id that the reply will bear."""
        key = f"wordracer-{next(self._numbers)}"
        reply = self._waiting[key] = asyncio.get_running_loop().create_future()
        try:
            await send(key)
            return await reply
        finally:
            del self._waiting[key]

    def hear(self, key: str, reply: Any) -> None:
        if (waiting := self._waiting.get(key)) and not waiting.done():
            waiting.set_result(reply)

    def hang_up(self) -> None:
        for waiting in self._waiting.values():
            if not waiting.done():
                waiting.set_exception(ConnectionError())

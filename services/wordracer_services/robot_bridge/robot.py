"""A robot, as the game sees it: something that shows an intention, never twice the same way."""

import asyncio
import random
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from typing import TypeVar

from wordracer.errors import WordRacerError
from wordracer.lexicon import assets
from wordracer_services.robot_bridge import profile
from wordracer_services.robot_bridge.adapter import Line, RobotError, adapter_for
from wordracer_services.runtime import links

CONNECT_S = 6.0
PING_EVERY_S, PING_LIMIT_S = 0.25, 1.0  # Together, how long a dead link can go unnoticed.
HUSH_S = 0.3
ACTION_LIMIT_S = 20.0

T = TypeVar("T")


class Robot:
    def __init__(self, profile_name: str, address: str) -> None:
        try:
            self.profile = profile.load(profile_name)
            self._adapter = adapter_for(self.profile, address)
        except profile.ProfileMistakeError as error:
            raise WordRacerError(f"Put the profile {profile_name} right: {error}.") from error
        self._called = f"The robot at {address}" if address else "The robot"
        self._lines = {
            intention: [Line(phrase.text, assets.ASSETS / phrase.file) for phrase in phrases]
            for intention, phrases in assets.phrases().items()
        }
        for intention, texts in self.profile.lines.items():
            self._lines[intention] = [Line(text) for text in texts]
        self._last_chosen: dict[str, int] = {}

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        with self._link_errors("cannot be reached", "Check its address, power and network."):
            async with AsyncExitStack() as stack:
                async with asyncio.timeout(CONNECT_S):
                    await stack.enter_async_context(self._adapter.connect())
                yield

    async def watch(self) -> None:
        """Raises once the robot stops answering."""
        while True:
            await asyncio.sleep(PING_EVERY_S)
            with self._link_errors():
                async with asyncio.timeout(PING_LIMIT_S):
                    await self._adapter.ping()

    def line(self, intention: str, word: str) -> Line | None:
        if word:
            return Line(word, assets.voice(word))
        return self._choose(f"say {intention}", self._lines.get(intention, ()))

    def way(self, intention: str) -> list[str]:
        return self._choose(f"show {intention}", self.profile.intentions.get(intention, ())) or []

    async def say(self, line: Line) -> None:
        with self._link_errors():
            try:
                async with asyncio.timeout(ACTION_LIMIT_S):
                    await self._adapter.say(line)
            except asyncio.CancelledError:
                with suppress(RobotError, *links.LINK_ERRORS):
                    async with asyncio.timeout(HUSH_S):
                        await self._adapter.hush()
                raise

    async def move(self, name: str) -> None:
        with self._link_errors():
            async with asyncio.timeout(ACTION_LIMIT_S):
                for step in self.profile.moves[name]:
                    await self._adapter.move(step.command)
                    await asyncio.sleep(step.pause_s)

    def _choose(self, purpose: str, choices: Sequence[T]) -> T | None:
        if not choices:
            return None
        fresh = [index for index in range(len(choices)) if index != self._last_chosen.get(purpose)]
        self._last_chosen[purpose] = random.choice(fresh or [0])
        return choices[self._last_chosen[purpose]]

    @contextmanager
    def _link_errors(
        self, what: str = "stopped answering", remedy: str = "Check its power and network."
    ) -> Iterator[None]:
        try:
            yield
        except links.LINK_ERRORS as error:
            raise RobotError(f"{self._called} {what} ({links.cause(error)}). {remedy}") from error

"""Any ROS 1 or ROS 2 robot, through rosbridge's protocol, version 2.

rosbridge drops a bad `publish` without a word. So the adapter asks rosapi who listens, and takes
speech as begun only when the robot's state shows it, where the profile names such a state.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import aiohttp

from wordracer_services.robot_bridge.adapter import Line, RobotError
from wordracer_services.robot_bridge.adapters.replies import Replies
from wordracer_services.robot_bridge.profile import (
    Command,
    Profile,
    ProfileMistakeError,
    refuse_other_keys,
    setting,
)
from wordracer_services.runtime import links
from wordracer_services.runtime.tasks import Tasks

BEGIN_LIMIT_S = 1.5
ROSAPI_LIMIT_S = 2.0


class SpeechState:
    """Follows a topic on which the robot shows whether it is speaking."""

    def __init__(self, table: dict[str, Any]) -> None:
        refuse_other_keys(table, "topic", "type", "began", "ended", "steady")
        self.topic, self.type = setting(table, "topic", str), setting(table, "type", str)
        self._began, self._ended = setting(table, "began", dict), setting(table, "ended", dict)
        self._steady = setting(table, "steady", int, 1)
        self._states: asyncio.Queue[dict[str, Any]] | None = None

    def hear(self, state: dict[str, Any]) -> None:
        if self._states:
            self._states.put_nowait(state)

    @asynccontextmanager
    async def following(self, line: Line) -> AsyncIterator[None]:
        """Leaves once the speech that is asked for inside has begun and ended."""
        self._states = states = asyncio.Queue[dict[str, Any]]()
        try:
            yield
            await self._wait_to_begin(states, line.fill(self._began))
            quiet = 0
            while quiet < self._steady:
                quiet = quiet + 1 if self._ended.items() <= (await states.get()).items() else 0
        finally:
            self._states = None

    async def _wait_to_begin(self, states: asyncio.Queue[Any], began: dict[str, Any]) -> None:
        try:
            async with asyncio.timeout(BEGIN_LIMIT_S):
                while not began.items() <= (await states.get()).items():
                    pass
        except TimeoutError:
            raise RobotError(
                f"{self.topic} never showed the speech begin. Look in rosbridge's log for an "
                "unknown type or field, and on the robot for a missing sound file."
            ) from None


class Rosbridge:
    def __init__(self, profile: Profile, address: str) -> None:
        options = profile.options
        refuse_other_keys(options, "topics", "say", "hush", "state", "seconds_per_letter")
        self._types: dict[str, str] = setting(options, "topics", dict, {})
        self._say, self._hush = setting(options, "say", dict), setting(options, "hush", dict, {})
        state = setting(options, "state", dict, {})
        self._state = SpeechState(state) if state else None
        self._letter_s = setting(options, "seconds_per_letter", float, 0.0)
        if not (self._state or self._letter_s or "service" in self._say):
            raise ProfileMistakeError("speech on a topic needs `state` or `seconds_per_letter`")
        self._commands = [self._say, *profile.commands()]
        for command in filter(None, [*self._commands, self._hush]):
            self._check(command)
        self._url = links.parse_address(address, "robot", "ws://HOST:9090", "ws", "wss")
        self._replies = Replies()

    def _check(self, command: Command) -> None:
        if "service" in command:
            refuse_other_keys(command, "service", "args")
        else:
            refuse_other_keys(command, "topic", "msg", "service")
            setting(command, "msg", dict)
            if setting(command, "topic", str) not in self._types:
                raise ProfileMistakeError(f"{command['topic']} has no type under `topics`")

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[None]:
        timeout = aiohttp.ClientWSTimeout(ws_close=0.1)
        async with (
            links.abrupt_session() as session,
            session.ws_connect(self._url, autoping=False, timeout=timeout) as self._socket,
            Tasks() as tasks,
        ):
            tasks.start(self._read())
            for topic, kind in self._types.items():
                await self._send("advertise", topic=topic, type=kind)
            if self._state:
                await self._send("subscribe", topic=self._state.topic, type=self._state.type)
            await self._look_for_listeners()
            await self.ping()
            yield

    async def ping(self) -> None:
        await self._replies.ask(lambda key: self._socket.ping(key.encode()))

    async def say(self, line: Line) -> None:
        command = line.fill(self._say)
        length_s = self._letter_s * (len(line.text) + 8)  # Starting takes about eight letters.
        if self._state:
            ends_s = time.monotonic() + length_s
            async with self._state.following(line):
                await self.move(command)
            await asyncio.sleep(ends_s - time.monotonic())
        else:
            await self.move(command)
            await asyncio.sleep(length_s)

    async def hush(self) -> None:
        if self._hush:
            await self.move(self._hush)

    async def move(self, command: Command) -> None:
        if "topic" in command:
            await self._send("publish", **command)
            await self.ping()  # Frames keep their order, so the message has arrived too.
        elif (await self._call(**command)).get("status") is False:
            raise RobotError(f"{command['service']} refused. Check its arguments in the profile.")

    async def _call(self, service: str, args: Any = None) -> dict[str, Any]:
        reply = await self._replies.ask(
            lambda key: self._send("call_service", id=key, service=service, args=args or {})
        )
        if not reply.get("result"):
            raise RobotError(f"{service} failed: {reply.get('values')}")
        return reply.get("values") or {}

    async def _look_for_listeners(self) -> None:
        try:
            async with asyncio.timeout(ROSAPI_LIMIT_S):
                found = set((await self._call("/rosapi/services"))["services"])
                for topic in self._types:
                    if (await self._call("/rosapi/subscribers", {"topic": topic}))["subscribers"]:
                        found.add(topic)
        except (RobotError, TimeoutError):
            return  # rosapi is optional.
        wanted = {command.get("topic") or command["service"] for command in self._commands}
        if missing := sorted(wanted - found):
            raise RobotError(
                f"Nothing on the robot at {self._url} listens on {', '.join(missing)}. "
                "Start the robot's own software, or choose another profile."
            )

    async def _send(self, op: str, **fields: Any) -> None:
        await self._socket.send_json({"op": op, **fields})

    async def _read(self) -> None:
        try:
            async for frame in self._socket:
                if frame.type == aiohttp.WSMsgType.PING:
                    await self._socket.pong(frame.data)
                elif frame.type == aiohttp.WSMsgType.PONG:
                    self._replies.hear(frame.data.decode(), None)
                elif frame.type == aiohttp.WSMsgType.TEXT:
                    self._hear(frame.json())
        finally:
            self._replies.hang_up()

    def _hear(self, message: dict[str, Any]) -> None:
        if message["op"] == "service_response":
            self._replies.hear(message["id"], message)
        elif message["op"] == "publish" and self._state:
            self._state.hear(message["msg"])

"""QTrobot V3, through LuxAI's MAGPIE: MessagePack calls on ZeroMQ, answered when they end."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import msgpack
import zmq
import zmq.asyncio
from yarl import URL

from wordracer_services.robot_bridge.adapter import Line, RobotError
from wordracer_services.robot_bridge.adapters.replies import Replies
from wordracer_services.robot_bridge.profile import Command, Profile, refuse_other_keys, setting
from wordracer_services.runtime import links
from wordracer_services.runtime.tasks import Tasks

DESCRIBE = "/robot/system/describe"
SDK_VERSION = "0.6.9"  # The release of the maker's client whose calls these are.
UNSENT_LIMIT_MS = 1000


class Magpie:
    def __init__(self, profile: Profile, address: str) -> None:
        options = profile.options
        refuse_other_keys(options, "say", "hush")
        self._say, self._hush = setting(options, "say", dict), setting(options, "hush", dict)
        self._services: set[str] = set()
        for command in (self._say, self._hush, *profile.commands()):
            refuse_other_keys(command, "service", "args")
            self._services.add(setting(command, "service", str))
        self._url = links.parse_address(address, "robot", "tcp://HOST:50500", "tcp")
        self._replies = Replies()
        self._sockets: dict[str, zmq.asyncio.Socket] = {}

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[None]:
        context = zmq.asyncio.Context()
        try:
            async with Tasks() as readers:

                def dial(endpoint: str) -> zmq.asyncio.Socket:
                    socket = context.socket(zmq.DEALER)
                    socket.setsockopt(zmq.TCP_MAXRT, UNSENT_LIMIT_MS)
                    socket.setsockopt(zmq.IMMEDIATE, 1)  # Queue nothing for a later connection.
                    socket.connect(endpoint)
                    readers.start(self._read(socket))
                    return socket

                self._sockets = {DESCRIBE: dial(str(self._url.origin()))}
                endpoints = self._endpoints((await self._describe()).get("rpc", {}))
                dialled = {endpoint: dial(endpoint) for endpoint in set(endpoints.values())}
                self._sockets |= {name: dialled[endpoint] for name, endpoint in endpoints.items()}
                yield
        finally:
            self._replies.hang_up()
            context.destroy(linger=0)

    def _endpoints(self, routes: dict[str, Any]) -> dict[str, str]:
        """Each of the robot's nodes has a port of its own."""
        if missing := sorted(self._services - set(routes)):
            raise RobotError(
                f"The robot at {self._url} does not offer {', '.join(missing)}. "
                "Start the robot's own software, or choose another profile."
            )
        endpoints = {}
        for name in self._services:
            url = URL(routes[name]["transports"]["zmq"].get("endpoint") or self._url)
            endpoints[name] = str(url.with_host(self._url.host or "") if url.host == "*" else url)
        return endpoints

    async def ping(self) -> None:
        await self._describe()

    async def say(self, line: Line) -> None:
        await self.move(line.fill(self._say))

    async def hush(self) -> None:
        await self.move(self._hush)

    async def move(self, command: Command) -> None:
        if await self._call(command["service"], command.get("args", {})) is False:
            raise RobotError(f"{command['service']} refused. Check its arguments in the profile.")

    async def _describe(self) -> Any:
        return await self._call(DESCRIBE, {"sdk_version": SDK_VERSION})

    async def _call(self, service: str, args: dict[str, Any]) -> Any:
        socket, payload = self._sockets[service], {"name": service, "args": args}
        try:
            reply = await self._replies.ask(
                lambda key: socket.send(msgpack.packb({"rid": key, "payload": payload}))
            )
        except zmq.ZMQError as error:
            raise ConnectionError from error
        if not reply.get("status"):
            raise RobotError(f"{service} failed: {reply.get('response')}")
        return reply.get("response")

    async def _read(self, socket: zmq.asyncio.Socket) -> None:
        while True:
            message = msgpack.unpackb(await socket.recv())
            if "payload" in message:  # Else it only acknowledges the call.
                self._replies.hear(message["rid"], message["payload"])

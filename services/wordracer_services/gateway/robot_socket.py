"""A classroom bridge's WebSocket: that robot's cues go out, and only its answers come in."""

import asyncio
from collections import deque
from contextlib import suppress

from aiohttp import WSCloseCode, WSMsgType, web
from google.protobuf.message import DecodeError
from sqlalchemy.exc import DBAPIError

from wordracer_services.contracts import channels, relay
from wordracer_services.contracts.robot_pb2 import Relayed, RobotActed, RobotCue, RobotReported
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.parts import BUS, DATABASE, SOCKETS
from wordracer_services.gateway.rate import Allowance
from wordracer_services.runtime.bus import Bus, BusError
from wordracer_services.runtime.tasks import Tasks
from wordracer_services.store import robots
from wordracer_services.store.database import Database

MAX_MESSAGE_BYTES = 4 << 10
HEARTBEAT_S = 5.0
RECHECK_S = 2.0  # How long a revoked token goes on working.
PROGRESS = ("started", "finished", "failed")

routes = web.RouteTableDef()


@routes.get(relay.SOCKET_PATH)
@allow(Who.ANYONE)
async def connect(request: web.Request) -> web.WebSocketResponse:
    app = request.app
    token = request.headers.get("Authorization", "").removeprefix(f"{relay.SCHEME} ")
    # A read comes first, so that a stranger cannot make the database write.
    if await app[DATABASE].read(robots.latest_link, token) is None:
        raise web.HTTPUnauthorized(text="That robot's token is wrong or revoked. Pair it again.")
    socket = web.WebSocketResponse(
        heartbeat=HEARTBEAT_S, max_msg_size=MAX_MESSAGE_BYTES, compress=False, timeout=1
    )
    robot_id, link = await app[DATABASE].write(robots.open_link, token)
    await socket.prepare(request)
    app[SOCKETS].add(socket)
    try:
        async with Tasks() as tasks:
            tasks.start(_recheck(socket, app[DATABASE], token, link))
            await Relay(socket, app[BUS], robot_id).run()
    except BusError:
        await socket.close(code=WSCloseCode.TRY_AGAIN_LATER)
    finally:
        app[SOCKETS].discard(socket)
    return socket


async def _recheck(
    socket: web.WebSocketResponse, database: Database, token: str, link: int
) -> None:
    latest: int | None = link
    while latest == link:
        await asyncio.sleep(RECHECK_S)
        with suppress(DBAPIError):
            latest = await database.read(robots.latest_link, token)
    await socket.close(code=relay.REVOKED if latest is None else relay.TAKEN_OVER)


class Relay:
    """The token alone decides the subject: a bridge cannot ask for any."""

    def __init__(self, socket: web.WebSocketResponse, bus: Bus, robot_id: str) -> None:
        self._socket = socket
        self._bus = bus
        self._robot_id = robot_id
        self._cues = channels.robot_cues(robot_id)
        self._outbox: asyncio.Queue[RobotCue] = asyncio.Queue(maxsize=64)
        self._games: deque[str] = deque(maxlen=8)  # Those that have cued this robot lately.

    async def run(self) -> None:
        allowance = Allowance(per_s=50, burst=200)
        async with self._bus.listen(self._cues, self._hear), Tasks() as tasks:
            tasks.start(self._send())
            async for received in self._socket:
                if not (
                    received.type == WSMsgType.BINARY
                    and allowance.spend(1)
                    and await self._pass_on(received.data)
                ):
                    why = b"That is not for a robot to send, or too much."
                    await self._socket.close(code=WSCloseCode.POLICY_VIOLATION, message=why)

    def _hear(self, cue: RobotCue) -> None:
        if cue.game_id and cue.game_id not in self._games:
            self._games.append(cue.game_id)
        with suppress(asyncio.QueueFull):  # On a link so slow, it would arrive too late to play.
            self._outbox.put_nowait(cue)

    async def _send(self) -> None:
        with suppress(ConnectionError):
            while True:
                body = (await self._outbox.get()).SerializeToString()
                frame = Relayed(subject=self._cues.subject, body=body)
                await self._socket.send_bytes(frame.SerializeToString())

    async def _pass_on(self, data: bytes) -> bool:
        """Whether a bridge may send such a frame."""
        try:
            frame = Relayed.FromString(data)
            match frame.subject:
                case self._cues.subject:
                    probe = RobotCue(probe=RobotCue.FromString(frame.body).probe or 1)
                    await self._bus.broadcast(self._cues, probe)
                case channels.ROBOT_ACTED.subject:
                    acted = RobotActed.FromString(frame.body)
                    if acted.game_id in self._games and acted.progress in PROGRESS:
                        await self._bus.publish(channels.ROBOT_ACTED, acted)
                case channels.ROBOT_REPORTED.subject:
                    reported = RobotReported.FromString(frame.body)
                    reported.robot_id = self._robot_id
                    await self._bus.publish(channels.ROBOT_REPORTED, reported)
                case _:
                    return False
        except DecodeError:
            return False
        return True

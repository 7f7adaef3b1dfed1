"""A tablet's WebSocket: its taps and voice go to the bus, and the game's state comes back."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from aiohttp import WSCloseCode, WSMsgType, web
from prometheus_client import Gauge
from pydantic import ValidationError
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from wordracer_services.contracts import channels
from wordracer_services.contracts.game_pb2 import GameChanged, PlayerActed
from wordracer_services.contracts.games import game_changed
from wordracer_services.gateway.access import Who, allow, credentials
from wordracer_services.gateway.admission import ADMISSION
from wordracer_services.gateway.attempt_relay import AttemptRelay
from wordracer_services.gateway.callers import Credentials, identify
from wordracer_services.gateway.parts import BUS, DATABASE, SOCKETS
from wordracer_services.gateway.rate import Allowance
from wordracer_services.gateway.robot_claims import claimed_robot
from wordracer_services.gateway.tablet_messages import MESSAGE, Choose, CueDone, Listen, Ring
from wordracer_services.runtime.bus import BusError
from wordracer_services.runtime.tasks import Tasks
from wordracer_services.store import games, turns

GAME_OVER, TAKEN_OVER = 4000, 4001  # After these close codes, a tablet does not reconnect.
MAX_MESSAGE_BYTES = 64 << 10
HEARTBEAT_S = 5.0
QUIET_S = 3.0  # With no news for this long, the record is read in case a broadcast was lost.
RECHECK_S = 10.0
# A tablet may send several times what a real one does, which is at most 384 kB a second. Each
# message counts as at least this many bytes; text most, since each may reach the database.
BYTES_PER_S = 1_000_000
LEAST_BYTES = {
    WSMsgType.BINARY: 10_000,
    WSMsgType.PING: 10_000,
    WSMsgType.PONG: 10_000,
    WSMsgType.TEXT: 50_000,
}

TABLETS = Gauge("wordracer_tablets", "Tablets connected to a game.")

log = logging.getLogger(__name__)
routes = web.RouteTableDef()


@routes.get("/ws/games/{game}")
@allow(Who.TABLET | Who.LOCAL | Who.STAFF)
async def connect(request: web.Request) -> web.WebSocketResponse:
    app, game_id = request.app, request.match_info["game"]
    socket = web.WebSocketResponse(
        heartbeat=HEARTBEAT_S,
        autoping=False,  # So that pings count towards a flood.
        max_msg_size=MAX_MESSAGE_BYTES,
        compress=False,
        timeout=1,
    )
    await socket.prepare(request)
    app[SOCKETS].add(socket)
    try:
        with TABLETS.track_inprogress(), app[ADMISSION].playing():
            may_play = partial(app[DATABASE].read, _may_play, credentials(request), game_id)
            if await may_play() and (seat := await app[DATABASE].write(games.take_seat, game_id)):
                async with claimed_robot(request, game_id, seat) as robot_id, Tasks() as tasks:
                    joined = PlayerActed.Joined(seat=seat, robot_id=robot_id)
                    tasks.start(_close_when_revoked(socket, may_play))
                    await Seat(socket, app, game_id, joined).occupy()
            await socket.close(code=GAME_OVER)
    except (BusError, DBAPIError) as error:
        log.warning("a tablet was told to reconnect: %s", type(error).__name__)
        await socket.close(code=WSCloseCode.TRY_AGAIN_LATER)
    finally:
        app[SOCKETS].discard(socket)
    return socket


def _may_play(connection: Connection, shown: Credentials, game_id: str) -> bool:
    """A child's game is for their class's tablets, and a guest's for whoever could start it."""
    visitor = identify(connection, shown)
    class_id = turns.class_playing(connection, game_id)
    if class_id is None:
        return visitor.local or visitor.staff is not None
    return visitor.tablet is not None and visitor.tablet.class_id == class_id


async def _close_when_revoked(
    socket: web.WebSocketResponse, may_play: Callable[[], Awaitable[bool]]
) -> None:
    """The record is asked, since the revoking may have happened on another replica."""
    while not socket.closed:
        await asyncio.sleep(RECHECK_S)
        with suppress(DBAPIError):
            if not await may_play():
                await socket.close(code=GAME_OVER)


class Seat:
    """One connection to one game."""

    def __init__(
        self,
        socket: web.WebSocketResponse,
        app: web.Application,
        game_id: str,
        joined: PlayerActed.Joined,
    ) -> None:
        self._socket = socket
        self._bus = app[BUS]
        self._database = app[DATABASE]
        self._admission = app[ADMISSION]
        self._game_id = game_id
        self._joined = joined
        self._latest = GameChanged()
        self._news = asyncio.Event()
        self._last_ring: tuple[int, int] | None = None  # Its round, and the game's version.
        self._relay = AttemptRelay(app[BUS], app[DATABASE])

    async def occupy(self) -> None:
        changes = channels.game_changes(self._game_id)
        async with self._bus.listen(changes, self._hear), Tasks() as tasks:
            await self._act(joined=self._joined)
            try:
                tasks.start(self._show())
                await self._receive()
            finally:
                with suppress(BusError):
                    await self._act(left_seat=self._joined.seat)

    def _hear(self, changed: GameChanged) -> None:
        if changed.version > self._latest.version:
            self._latest = changed
            self._news.set()
            # An outside scorer is always slow, however much room there is here.
            if changed.verdict_wait_s and self._relay.scores_locally:
                self._admission.note_verdict(changed.verdict_wait_s)

    async def _show(self) -> None:
        """A slow tablet skips to the latest state, so nothing queues up behind it."""
        while not self._socket.closed:
            try:
                async with asyncio.timeout(QUIET_S):
                    await self._news.wait()
            except TimeoutError:
                with suppress(BusError, DBAPIError):
                    await self._catch_up()
                continue
            self._news.clear()
            latest = self._latest
            if latest.seat > self._joined.seat:
                await self._socket.close(code=TAKEN_OVER)
            elif latest.seat == self._joined.seat or latest.phase == "finished":
                with suppress(ConnectionError):
                    await self._socket.send_str(latest.view_json)
                if latest.over:
                    await self._socket.close(code=GAME_OVER)

    async def _catch_up(self) -> None:
        saved = await self._database.read(games.load, self._game_id)
        if not saved:
            await self._socket.close(code=GAME_OVER)
            return
        self._hear(game_changed(saved.id, saved.game, time.time()))
        if saved.game.seat < self._joined.seat:  # The controller never heard of this connection.
            await self._act(joined=self._joined)

    async def _receive(self) -> None:
        allowance = Allowance(BYTES_PER_S, burst=4 * BYTES_PER_S)
        async for received in self._socket:
            if received.type not in LEAST_BYTES:
                return
            if not allowance.spend(max(len(received.data), LEAST_BYTES[received.type])):
                await self._refuse(b"Too much, too fast.")
            elif received.type == WSMsgType.BINARY:
                if self._relay.number == self._latest.attempt.number:  # Else the attempt is over.
                    await self._relay.pass_on(received.data)
            elif received.type == WSMsgType.PING:
                with suppress(ConnectionError):
                    await self._socket.pong(received.data)
            elif received.type == WSMsgType.TEXT:
                try:
                    await self._obey(MESSAGE.validate_json(received.data))
                except ValidationError:
                    await self._refuse(b"That is not a message of this game.")

    async def _refuse(self, why: bytes) -> None:
        await self._socket.close(code=WSCloseCode.POLICY_VIOLATION, message=why)

    async def _obey(self, message: Ring | Choose | CueDone | Listen) -> None:
        match message:
            case Ring():
                await self._ring(message.round)
            case Choose():
                await self._act(chose=PlayerActed.Chose(round=message.round, word=message.word))
            case CueDone():
                await self._act(finished_cue=message.cue)
            case Listen() if self._opens_attempt(message):
                await self._relay.open(self._latest.attempt, message)

    async def _ring(self, number: int) -> None:
        """Drumming on the button is one ring, until the game changes."""
        ring = (number, self._latest.version)
        if ring != self._last_ring:
            self._last_ring = ring
            await self._act(rang_in_round=number)

    def _opens_attempt(self, listen: Listen) -> bool:
        """Only the attempt that the game is listening to, and only once."""
        return listen.attempt == self._latest.attempt.number and listen.attempt > self._relay.number

    async def _act(self, **action: Any) -> None:
        await self._bus.publish(channels.PLAYER_ACTED, PlayerActed(game_id=self._game_id, **action))

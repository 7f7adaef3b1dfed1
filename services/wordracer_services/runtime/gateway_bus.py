"""The bus for a bridge in a classroom: one WebSocket, dialled out to the gateway."""

import asyncio
import logging
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiohttp
from google.protobuf.message import Message
from yarl import URL

from wordracer.errors import WordRacerError
from wordracer_services.contracts import channels, relay
from wordracer_services.contracts.channels import Broadcast, M, Work
from wordracer_services.contracts.robot_pb2 import Relayed
from wordracer_services.runtime import links
from wordracer_services.runtime.addresses import is_loopback
from wordracer_services.runtime.bus import BusError
from wordracer_services.runtime.local_bus import LocalBus
from wordracer_services.runtime.robot_pairing import RobotPairing

HEARTBEAT_S = 2.0
CONNECT_S = 5.0

log = logging.getLogger(__name__)


def gateway_url(address: str) -> URL:
    url = links.parse_address(address, "gateway", "https://HOST:PORT", "https", "http")
    if url.scheme == "http" and not is_loopback(url.host):
        raise WordRacerError(
            f"{url} would send the robot's token unencrypted. Give the gateway's https:// address."
        )
    return url.origin()


def trusting(certificate: str) -> ssl.SSLContext | bool:
    return ssl.create_default_context(cadata=certificate) if certificate else True


@asynccontextmanager
async def connect(pairing: RobotPairing) -> AsyncIterator["GatewayBus"]:
    """Reconnects for ever, unless the gateway refuses this bridge: that raises in the caller."""
    bus = GatewayBus(pairing)
    try:
        async with asyncio.TaskGroup() as group:
            dialling = group.create_task(bus.stay_connected())
            yield bus
            dialling.cancel()
    except* WordRacerError as refusals:
        raise refusals.exceptions[0] from None


class GatewayBus(LocalBus):
    """What is sent goes to the gateway; what the gateway relays goes to the listeners here."""

    def __init__(self, pairing: RobotPairing) -> None:
        super().__init__()
        self.connected = False
        self._pairing = pairing
        self._url = gateway_url(pairing.gateway)
        self._trust = trusting(pairing.certificate)
        self._socket: aiohttp.ClientWebSocketResponse | None = None

    async def publish(self, channel: Work[M], message: M) -> None:
        await self._send(channel.subject, message)

    async def broadcast(self, channel: Broadcast[M], message: M) -> None:
        if self.connected:
            await self._send(channel.subject, message)

    async def _send(self, subject: str, message: Message) -> None:
        if not (self._socket and self.connected):
            raise BusError("There is no link to the gateway.")
        frame = Relayed(subject=subject, body=message.SerializeToString())
        try:
            await self._socket.send_bytes(frame.SerializeToString())
        except links.LINK_ERRORS as error:
            raise BusError("The link to the gateway failed.") from error

    async def stay_connected(self) -> None:
        backoff = links.Backoff()
        while True:
            try:
                self._check_close_code(await self._relay(backoff))
                problem = f"The link to the gateway at {self._url} closed."
            except links.LINK_ERRORS as error:
                if isinstance(error, aiohttp.WSServerHandshakeError) and error.status == 401:
                    self._check_close_code(relay.REVOKED)
                problem = f"The gateway at {self._url} cannot be reached ({links.cause(error)})."
            await backoff.wait(problem)

    async def _relay(self, backoff: links.Backoff) -> int | None:
        cues = channels.robot_cues(self._pairing.robot_id)
        async with (
            links.abrupt_session(timeout=aiohttp.ClientTimeout(CONNECT_S)) as session,
            session.ws_connect(
                self._url.with_path(relay.SOCKET_PATH),
                headers={"Authorization": f"{relay.SCHEME} {self._pairing.token}"},
                ssl=self._trust,
                heartbeat=HEARTBEAT_S,
                timeout=aiohttp.ClientWSTimeout(ws_close=1),
            ) as socket,
        ):
            log.info("linked to the gateway")
            backoff.linked()
            self._socket, self.connected = socket, True
            try:
                while (received := await socket.receive()).type == aiohttp.WSMsgType.BINARY:
                    frame = Relayed.FromString(received.data)
                    if frame.subject == cues.subject:
                        await super().broadcast(cues, cues.message.FromString(frame.body))
            finally:
                self.connected = False
            # The socket's own close code is lost if the gateway hangs up before the reply.
            return received.data if received.type == aiohttp.WSMsgType.CLOSE else None

    def _check_close_code(self, code: int | None) -> None:
        if code == relay.REVOKED:
            raise WordRacerError(
                f"The gateway at {self._url} refused this bridge's token: it is wrong or revoked. "
                "Get a new code on the Robots page, and run `wordracer robot pair`."
            )
        if code == relay.TAKEN_OVER:
            raise WordRacerError(
                "Another bridge has connected with this robot's token. Stop one of the two."
            )

"""The bus on NATS, using only what nats-server 2.9 has."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any
from urllib.parse import unquote

import nats.errors
import nats.js.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import api

from wordracer.errors import WordRacerError
from wordracer_services.contracts.channels import Broadcast, M, R, Request, Work
from wordracer_services.runtime import bus, links, metrics
from wordracer_services.runtime.bus import BusError, Handler
from wordracer_services.runtime.tasks import Tasks

ACK_WAIT_S = 3.0
FETCH_S = 1.0
FAILED = {"Failed": "1"}
MOST_REPLICAS = 3
STREAM_DIFFERS = 10058  # JetStream's code for a name in use with other settings.

log = logging.getLogger(__name__)


def _stream(name: str, storage: api.StorageType, max_age_s: float) -> api.StreamConfig:
    return api.StreamConfig(
        name=name,
        subjects=[f"{name}.>"],
        storage=storage,
        retention=api.RetentionPolicy.WORK_QUEUE,
        max_age=max_age_s,
        duplicate_window=1,
        max_msgs_per_subject=bus.MAX_QUEUED,
        max_bytes=128 << 20,
    )


STREAMS = {
    "work": _stream("work", api.StorageType.FILE, max_age_s=600),
    "memory": _stream("memory", api.StorageType.MEMORY, max_age_s=60),
}


def client_options(url: str) -> dict[str, Any]:
    """From `nats://[USER:PASSWORD@]HOST:PORT[,HOST:PORT...]`, where one login serves every host."""
    scheme = url.partition("://")[0] if "://" in url else "nats"
    parts = [part.strip().split("://")[-1].rpartition("@") for part in url.split(",")]
    options: dict[str, Any] = {"servers": [f"{scheme}://{host}" for _, _, host in parts]}
    user, _, password = map(unquote, parts[0][0].partition(":"))
    if password:
        # Replies and deliveries come to an inbox, which the server can then keep from other users.
        return options | {"user": user, "password": password, "inbox_prefix": f"_INBOX.{user}"}
    return options | {"token": user or None}


@asynccontextmanager
async def connect(url: str, *, gateway: bool = True) -> AsyncIterator["NatsBus"]:
    """Waits for the server, and reconnects for ever.

    Whoever defines a stream can have it copy any subject. So where there are logins that is left
    to the gateway, through which all audio passes anyway.
    """

    async def report(error: Exception) -> None:
        if client.is_connected:
            log.warning("NATS: %r", error)
        else:
            log.warning(
                "Waiting for the NATS server at %s (%s). Start it, or check --nats.",
                ", ".join(options["servers"]),
                links.cause(error) if isinstance(error, OSError) else error,
            )

    client, options = Client(), client_options(url)
    replicas = min(len(options["servers"]), MOST_REPLICAS)
    streams = [stream.evolve(num_replicas=replicas) for stream in STREAMS.values()]
    try:
        await client.connect(
            **options,
            error_cb=report,
            max_reconnect_attempts=-1,
            reconnect_time_wait=1,
            ping_interval=2,  # The default takes minutes to find a dead link.
            max_outstanding_pings=3,
        )
    except nats.errors.Error as error:
        raise WordRacerError(f"--nats cannot be used ({error}). Give nats://HOST:PORT.") from None
    try:
        yield NatsBus(client, streams if gateway or "user" not in options else [])
    finally:
        await client.close()


@contextmanager
def _as_bus_error(subject: str) -> Iterator[None]:
    try:
        yield
    except (nats.errors.Error, TimeoutError) as error:
        raise BusError(f"NATS failed on {subject}: {error!r}") from error


class NatsBus:
    def __init__(self, client: Client, own_streams: list[api.StreamConfig]) -> None:
        self._client = client
        self._own_streams = own_streams
        self._streams = client.jetstream(timeout=2)

    @property
    def connected(self) -> bool:
        return self._client.is_connected

    async def publish(self, channel: Work[M], message: M) -> None:
        with _as_bus_error(channel.subject):
            await self._streams.publish(channel.subject, message.SerializeToString())

    @asynccontextmanager
    async def take(
        self, channel: Work[M], handler: Handler[M], at_once: int = 1
    ) -> AsyncIterator[None]:
        stream, consumer = channel.subject.split(".")
        taking = True

        async def handle(delivered: Msg) -> None:
            await handler(channel.message.FromString(delivered.data))

        async def work() -> None:
            # One message a fetch: a larger batch is held back until it is full.
            source = await self._streams.pull_subscribe_bind(consumer, stream)
            while taking:
                with suppress(nats.errors.Error, TimeoutError):
                    for delivered in await source.fetch(1, FETCH_S):
                        number = delivered.metadata.num_delivered
                        if await bus.settle(channel.subject, handle(delivered), number):
                            await delivered.ack()
                        else:
                            await delivered.nak(bus.retry_delay_s(number))
                    continue
                await asyncio.sleep(0.01)  # Keeps a failing fetch from spinning.
            with suppress(nats.errors.Error):
                await source.unsubscribe()

        async def keep_declared() -> None:
            """A restarted server has forgotten its memory stream."""
            while True:
                await asyncio.sleep(2)
                try:
                    state = await self._streams.consumer_info(stream, consumer)
                    metrics.BACKLOG.labels(channel.subject).set(state.num_pending or 0)
                except (nats.errors.Error, TimeoutError):
                    await self._declare(channel.subject)

        metrics.expect_messages(channel.subject)
        await self._declare(channel.subject)
        async with Tasks() as keeper, Tasks(FETCH_S + bus.DRAIN_S) as workers:
            keeper.start(keep_declared())
            for _ in range(at_once):
                workers.start(work())
            try:
                yield
            finally:
                taking = False

    async def _declare(self, subject: str) -> None:
        stream, consumer = subject.split(".")
        config = api.ConsumerConfig(
            name=consumer,  # Puts the filter in the request's subject, where permissions see it.
            durable_name=consumer,
            filter_subject=subject,
            ack_policy=api.AckPolicy.EXPLICIT,
            ack_wait=ACK_WAIT_S,
            max_deliver=bus.MAX_DELIVERIES,
            max_waiting=10_000,
        )
        while True:
            try:
                for own in self._own_streams:
                    await self._define(own)
                await self._streams.add_consumer(stream, config)
            except (nats.errors.Error, TimeoutError) as error:
                log.warning("waiting for JetStream (nats-server -js), or for a gateway: %s", error)
                await asyncio.sleep(1)
            else:
                return

    async def _define(self, stream: api.StreamConfig) -> None:
        try:
            await self._streams.add_stream(stream)
        except nats.js.errors.APIError as error:
            if error.err_code != STREAM_DIFFERS:
                raise
            await self._streams.update_stream(stream)

    async def broadcast(self, channel: Broadcast[M], message: M) -> None:
        # Dropped rather than buffered without a link, since it would arrive stale.
        if self.connected:
            with _as_bus_error(channel.subject):
                await self._client.publish(channel.subject, message.SerializeToString())

    @asynccontextmanager
    async def listen(self, channel: Broadcast[M], hear: Callable[[M], None]) -> AsyncIterator[None]:
        async def receive(delivered: Msg) -> None:
            hear(channel.message.FromString(delivered.data))

        async with self._subscribe(channel.subject, receive):
            yield

    async def request(self, channel: Request[M, R], message: M, timeout_s: float) -> R:
        with _as_bus_error(channel.subject):
            body = message.SerializeToString()
            reply = await self._client.request(channel.subject, body, timeout_s)
        if reply.headers == FAILED:
            raise BusError(f"The request on {channel.subject} failed.")
        return channel.reply.FromString(reply.data)

    @asynccontextmanager
    async def answer(
        self, channel: Request[M, R], reply: Callable[[M], Awaitable[R]]
    ) -> AsyncIterator[None]:
        async def respond(asked: Msg) -> None:
            try:
                with metrics.answering(channel.subject):
                    answer = await reply(channel.message.FromString(asked.data))
            except Exception:
                await self._client.publish(asked.reply, headers=FAILED)
                raise
            await self._client.publish(asked.reply, answer.SerializeToString())

        async def receive(asked: Msg) -> None:
            answering.start(respond(asked))

        async with (
            Tasks(bus.DRAIN_S) as answering,
            self._subscribe(channel.subject, receive, queue="answerers"),
        ):
            yield

    @asynccontextmanager
    async def _subscribe(
        self, subject: str, receive: Callable[[Msg], Awaitable[None]], queue: str = ""
    ) -> AsyncIterator[None]:
        with _as_bus_error(subject):
            subscription = await self._client.subscribe(subject, queue, receive)
        try:
            yield
        finally:
            with suppress(nats.errors.Error):
                await subscription.unsubscribe()

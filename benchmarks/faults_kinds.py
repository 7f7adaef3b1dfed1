"""The faults. Each breaks something, and returns once it is mended."""

import asyncio
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from itertools import cycle
from random import Random
from time import monotonic

import nats
import psycopg
import redis.asyncio
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js.api import ConsumerInfo, StreamInfo

from benchmarks.faults_cluster import Cluster, Part
from wordracer_services.contracts import channels
from wordracer_services.contracts.channels import Work
from wordracer_services.loadtest.player import Player
from wordracer_services.runtime.nats_bus import client_options

Fault = Callable[[], Awaitable[None]]

_REFUSE_WRITES = """
    CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN RAISE EXCEPTION USING ERRCODE = 'disk_full'; END $$;
    CREATE TRIGGER refuse BEFORE INSERT OR UPDATE ON {table} EXECUTE FUNCTION refuse()
"""


class Faults:
    def __init__(self, cluster: Cluster, players: Sequence[Player], random: Random) -> None:
        self._cluster = cluster
        self._players = players
        self._random = random
        self._to_roll = cycle(reversed(cluster.services.values()))
        self.outages: list[tuple[float, float]] = []  # When a part had no replica to stand in.

    def kinds(self) -> dict[str, Fault]:
        cluster = self._cluster
        services = cluster.services.items()
        return {
            **{f"kill {name}": partial(self.kill_one, each) for name, each in services},
            "roll a service": self.roll,
            "restart NATS": partial(self.take_away, cluster.nats),
            "lose a NATS server": self.lose_nats_server,
            "restart PostgreSQL": partial(self.take_away, [cluster.postgres]),
            "flush Redis": self.flush_redis,
            "stop Redis": self.stop_redis,
            "deliver twice and late": self.deliver_again,
            "drop tablets mid-word": self.drop_tablets,
            "fail writes": self.fail_writes,
        }

    async def kill_one(self, replicas: list[Part]) -> None:
        if len(replicas) == 1:
            return await self.take_away(replicas)
        victim = self._random.choice(replicas)
        await victim.stop()
        return await victim.start()

    async def roll(self) -> None:
        for replica in next(self._to_roll):
            await replica.stop(gently=True)
            await replica.start()

    async def take_away(self, parts: list[Part]) -> None:
        with self._outage():
            await asyncio.gather(*(part.stop() for part in parts))
            await self._a_while()
            await asyncio.gather(*(part.start() for part in parts))
            if parts[0] in self._cluster.nats:
                await _elected(self._cluster)

    async def lose_nats_server(self) -> None:
        await self.take_away([self._random.choice(self._cluster.nats)])

    async def flush_redis(self) -> None:
        async with redis.asyncio.from_url(self._cluster.redis_url) as cache:
            await cache.flushall()

    async def stop_redis(self) -> None:
        await self._cluster.redis.stop()
        await self._a_while()
        await self._cluster.redis.start()

    async def deliver_again(self) -> None:
        """Each event of two seconds is sent again at once, and again when it is stale."""
        heard: list[Msg] = []

        async def repeat(message: Msg) -> None:
            heard.append(message)
            await client.publish(message.subject, message.data)

        async with nats_client(self._cluster) as client:
            taps = [await client.subscribe(each, cb=repeat) for each in ("work.*", "memory.*")]
            await asyncio.sleep(2)
            for tap in taps:
                await tap.unsubscribe()
            await self._a_while()
            for message in self._random.sample(heard, len(heard)):
                await client.publish(message.subject, message.data)

    async def drop_tablets(self) -> None:
        for _ in range(10):
            for player in self._players:
                speaking = player.attempts and monotonic() < player.attempts[-1].speech_end_s
                if speaking and player.socket and (link := player.socket.get_extra_info("socket")):
                    with suppress(OSError):
                        link.shutdown(socket.SHUT_RDWR)
            await asyncio.sleep(0.2)

    async def fail_writes(self) -> None:
        table = self._random.choice(("games", "evidence", "rounds"))
        url = self._cluster.database_url
        async with await psycopg.AsyncConnection.connect(url, autocommit=True) as connection:
            with self._outage():
                await connection.execute(_REFUSE_WRITES.format(table=table))
                await self._a_while()
                await connection.execute(f"DROP TRIGGER refuse ON {table}")

    async def _a_while(self) -> None:
        await asyncio.sleep(self._random.uniform(0.5, 3))

    @contextmanager
    def _outage(self) -> Iterator[None]:
        began_s = monotonic()
        yield
        self.outages.append((began_s, monotonic()))


async def _elected(cluster: Cluster) -> None:
    """A NATS cluster is back once its streams and consumers have leaders again."""
    if len(cluster.nats) == 1:
        return
    async with nats_client(cluster) as client, asyncio.timeout(120):
        streams = client.jetstream(timeout=0.3)
        for subject in (each.subject for each in vars(channels).values() if isinstance(each, Work)):
            stream, consumer = subject.split(".")
            while not (
                await _has_leader(streams.stream_info(stream))
                and await _has_leader(streams.consumer_info(stream, consumer))
            ):
                await asyncio.sleep(0.1)


async def _has_leader(asking: Awaitable[StreamInfo | ConsumerInfo]) -> bool:
    with suppress(nats.errors.Error, TimeoutError):
        return bool((raft := (await asking).cluster) and raft.leader)
    return False


@asynccontextmanager
async def nats_client(cluster: Cluster) -> AsyncIterator[Client]:
    async with await nats.connect(**client_options(cluster.nats_url), no_echo=True) as client:
        yield client
        await client.flush()

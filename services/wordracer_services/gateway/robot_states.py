"""Records what each bridge reports, whether it is on NATS or dials in."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from prometheus_client import Gauge
from sqlalchemy.exc import DBAPIError

from wordracer_services.contracts import channels
from wordracer_services.contracts.robot_pb2 import RobotReported
from wordracer_services.runtime.bus import Bus
from wordracer_services.runtime.tasks import Tasks
from wordracer_services.store import robots
from wordracer_services.store.database import Database

COUNT_EVERY_S = 5.0
MAX_TEXT = 400

ONLINE = Gauge("wordracer_robots_online", "Robots ready to play. Every replica counts them all.")


@asynccontextmanager
async def recording(bus: Bus, database: Database) -> AsyncIterator[None]:
    async def record(reported: RobotReported) -> None:
        state = (_plain(reported.profile), reported.ready, _plain(reported.problem))
        await database.write(robots.report, reported.robot_id, *state, time.time())

    async def keep_counting() -> None:
        while True:
            await asyncio.sleep(COUNT_EVERY_S)
            with suppress(DBAPIError):
                ONLINE.set(await database.read(robots.count_online, time.time()))

    async with bus.take(channels.ROBOT_REPORTED, record), Tasks() as tasks:
        tasks.start(keep_counting())
        yield


def _plain(text: str) -> str:
    return "".join(filter(str.isprintable, text[:MAX_TEXT]))

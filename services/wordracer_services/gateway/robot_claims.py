"""Which robot a game gets: its tablet's, else the bench robot, and only if that one is free."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from wordracer_services.gateway.callers import caller
from wordracer_services.gateway.parts import DATABASE, SETTINGS
from wordracer_services.store import robots


@asynccontextmanager
async def claimed_robot(request: web.Request, game_id: str, seat: int) -> AsyncIterator[str]:
    """The robot's id for as long as the tablet is connected; empty for the on-screen robot."""
    database, tablet = request.app[DATABASE], caller(request).tablet
    bound = await database.read(robots.bound_to, tablet.id) if tablet else None
    robot_id = bound or request.app[SETTINGS].robot_id
    if not robot_id or not await database.write(robots.claim, robot_id, game_id, seat, time.time()):
        yield ""
        return
    try:
        yield robot_id
    finally:
        await database.write(robots.release, game_id, seat)

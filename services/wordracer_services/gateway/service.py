"""Puts the gateway's routes on the process's web application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import WSCloseCode, web

from wordracer.lexicon.assets import ASSETS
from wordracer_services.gateway import (
    access,
    cookies,
    curriculum,
    game_socket,
    headers,
    load_tests,
    monitoring,
    openapi,
    parts,
    plain_http,
    play,
    privacy,
    reports,
    robot_pairing,
    robot_socket,
    robot_states,
    robots,
    school,
    scoring,
    studies,
)
from wordracer_services.gateway.admission import ADMISSION, Admission
from wordracer_services.gateway.errors import explain_errors
from wordracer_services.gateway.reports import sources
from wordracer_services.runtime.bus import Bus
from wordracer_services.runtime.cache import Cache
from wordracer_services.runtime.settings import Settings
from wordracer_services.runtime.tasks import Tasks
from wordracer_services.store import erasure
from wordracer_services.store.database import Database

ROUTES = (
    school.routes,
    privacy.routes,
    reports.routes,
    curriculum.routes,
    play.routes,
    game_socket.routes,
    robots.routes,
    robot_pairing.routes,
    robot_socket.routes,
    scoring.routes,
    studies.routes,
    load_tests.routes,
    openapi.routes,
)


@asynccontextmanager
async def run(
    app: web.Application, settings: Settings, bus: Bus, cache: Cache, database: Database
) -> AsyncIterator[None]:
    app[parts.SETTINGS] = settings
    app[parts.BUS] = bus
    app[parts.CACHE] = cache
    app[parts.DATABASE] = database
    app[parts.SOCKETS] = set()
    app[ADMISSION] = Admission(settings.max_games)
    app[scoring.SCORING_TURNS] = asyncio.Semaphore(scoring.AT_ONCE)
    app[sources.TURN] = asyncio.Lock()
    app[robot_pairing.TRIES] = robot_pairing.new_allowance()
    app.middlewares.extend((access.size_body, monitoring.count_requests))
    app.middlewares.extend((cookies.send, explain_errors))
    app.middlewares.extend((plain_http.insist_on_https, access.guard))
    app.on_response_prepare.append(headers.add_headers)
    for routes in ROUTES:
        app.add_routes(routes)
    app.router.add_static("/static", Path(__file__).parent / "static")
    app.router.add_static("/assets", ASSETS)
    app.on_shutdown.append(_tell_devices_to_reconnect)
    async with robot_states.recording(bus, database), Tasks() as tasks:
        tasks.start(monitoring.watch_backups(database))
        tasks.start(erasure.keep_scrubbing(database))
        yield


async def _tell_devices_to_reconnect(app: web.Application) -> None:
    closing = [socket.close(code=WSCloseCode.SERVICE_RESTART) for socket in app[parts.SOCKETS]]
    await asyncio.gather(*closing)

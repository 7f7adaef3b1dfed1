"""Wires services to their servers and runs them in this process. Each imports only its own."""

import asyncio
import logging
import ssl
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any

from aiohttp import web

from wordracer.errors import WordRacerError
from wordracer_services.runtime import https
from wordracer_services.runtime.bus import Bus
from wordracer_services.runtime.cache import Cache, MemoryCache
from wordracer_services.runtime.health import Health
from wordracer_services.runtime.local_bus import LocalBus
from wordracer_services.runtime.settings import Settings
from wordracer_services.runtime.tasks import Tasks

if TYPE_CHECKING:
    from wordracer_services.store.database import Database

# What each service is handed. They stop in the reverse order, so that an attempt in flight can
# still be scored and recorded.
NEEDS = {
    "game-controller": ("bus", "database"),
    "student-model": ("bus", "cache", "database"),
    "curriculum-selector": ("bus",),
    "pronunciation-scoring": ("bus", "settings"),
    "audio-capture": ("bus",),
    "robot-bridge": ("bus", "settings"),
    "gateway": ("app", "settings", "bus", "cache", "database"),
}

log = logging.getLogger(__name__)


@asynccontextmanager
async def host(
    settings: Settings, services: Collection[str], greet: Callable[[str], None] | None = None
) -> AsyncIterator[int]:
    """Runs the services, and gives the port on which they answer."""
    needs = {need for name in services for need in NEEDS[name]}
    app, health = web.Application(), Health()
    app.add_routes(health.routes())
    async with AsyncExitStack() as stack:
        parts: dict[str, Any] = {"app": app, "settings": settings}
        parts["bus"] = await _bus(stack, settings, health, "gateway" in services)
        if "cache" in needs:
            parts["cache"] = await _cache(stack, settings)
        if "database" in needs:
            parts["database"] = await _database(stack, settings, health, len(services) > 1)
        for name in (name for name in NEEDS if name in services):
            module = import_module(f"wordracer_services.{name.replace('-', '_')}.service")
            running: AbstractAsyncContextManager[None] = module.run(*map(parts.get, NEEDS[name]))
            await stack.enter_async_context(running)
        if "gateway" in services and https.is_wanted(settings):
            app[https.HTTPS] = https.Https(settings)
        port = await _listen(stack, settings, app)
        if greet and "gateway" in services:
            from wordracer_services.cli.greeting import greeting

            greet(await greeting(app, port))
        health.running = True
        log.info("ready", extra={"services": list(services), "port": port})
        try:
            yield port
        finally:
            health.running = False
    log.info("stopped")


async def _bus(stack: AsyncExitStack, settings: Settings, health: Health, gateway: bool) -> Bus:
    bus: Bus
    if settings.nats:
        from wordracer_services.runtime import nats_bus

        connecting = nats_bus.connect(settings.nats, gateway=gateway)
        name, bus = "nats", await stack.enter_async_context(connecting)
    elif settings.robot_pairing:
        from wordracer_services.runtime import gateway_bus

        dialling = gateway_bus.connect(settings.robot_pairing)
        name, bus = "gateway", await stack.enter_async_context(dialling)
    else:
        return LocalBus()

    async def connected() -> bool:
        return bus.connected

    health.checks[name] = connected
    return bus


async def _cache(stack: AsyncExitStack, settings: Settings) -> Cache:
    if not settings.redis:
        return MemoryCache()
    from wordracer_services.runtime import redis_cache

    return await stack.enter_async_context(redis_cache.connect(settings.redis))


async def _database(
    stack: AsyncExitStack, settings: Settings, health: Health, migrates: bool
) -> "Database":
    from wordracer_services.store import schema
    from wordracer_services.store.database import Database

    database = stack.enter_context(Database(settings.database_url))
    if migrates:
        await asyncio.to_thread(schema.migrate, database.engine)
    while not (await database.answers() and await database.read(schema.is_current)):
        log.warning("waiting for the database, and for `wordracer migrate`")
        await asyncio.sleep(1)
    health.checks["database"] = database.answers
    return database


async def _listen(stack: AsyncExitStack, settings: Settings, app: web.Application) -> int:
    # No browser compresses a request, and aiohttp fails on one that only says it is compressed.
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=3, auto_decompress=False)
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    port = await _open_port(runner, settings.host, settings.port, "--port")
    if secure := app.get(https.HTTPS):
        wanted = settings.https_port
        if wanted is None:
            wanted = settings.port and settings.port + 443  # 8443 beside 8000.
        secure.plain_port = port
        secure.port = await _open_port(
            runner, settings.host, wanted, "--https-port", secure.context
        )
        (await stack.enter_async_context(Tasks())).start(secure.watch())
    return port


async def _open_port(
    runner: web.AppRunner, host: str, port: int, option: str, tls: ssl.SSLContext | None = None
) -> int:
    try:
        await web.TCPSite(runner, host, port, ssl_context=tls, backlog=1024).start()
    except (OSError, OverflowError) as error:
        raise WordRacerError(
            f"Cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}. "
            f"Choose another with --host or {option}."
        ) from error
    return int(runner.addresses[-1][1])

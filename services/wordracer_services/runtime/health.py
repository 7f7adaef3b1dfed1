"""`/healthz`, `/readyz` and `/metrics`."""

from collections.abc import Awaitable, Callable

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from wordracer_services.runtime import metrics

Check = Callable[[], Awaitable[bool]]


class Health:
    """A process is ready between its start and its stop, while every check passes."""

    def __init__(self) -> None:
        self.running = False
        self.checks: dict[str, Check] = {}

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/healthz", self._alive),
            web.get("/readyz", self._ready),
            web.get("/metrics", self._metrics),
        ]

    async def _alive(self, _: web.Request) -> web.Response:
        return web.json_response({"status": "alive"})

    async def _ready(self, _: web.Request) -> web.Response:
        waiting = [name for name, check in self.checks.items() if not await check()]
        if waiting or not self.running:
            return web.json_response({"status": "not ready", "waiting_for": waiting}, status=503)
        return web.json_response({"status": "ready"})

    async def _metrics(self, _: web.Request) -> web.Response:
        for name, check in self.checks.items():
            metrics.SERVER_UP.labels(name).set(await check())
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

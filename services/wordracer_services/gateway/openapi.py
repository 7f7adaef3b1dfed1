"""The description of the HTTP API."""

from pathlib import Path

from aiohttp import web

from wordracer_services.gateway.access import Who, allow

routes = web.RouteTableDef()


@routes.get("/api/v1/openapi.json")
@allow(Who.ANYONE)
async def describe(_: web.Request) -> web.FileResponse:
    return web.FileResponse(Path(__file__).with_suffix(".json"))

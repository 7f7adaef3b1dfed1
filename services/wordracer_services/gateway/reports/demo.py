"""A demo says so on every page, and leads whoever creates its account straight to its class."""

from aiohttp import web
from aiohttp.typedefs import Handler

from wordracer_services.gateway.parts import SETTINGS
from wordracer_services.runtime.settings import DEMO_CLASS


def is_demo(request: web.Request) -> bool:
    return request.app[SETTINGS].demo


@web.middleware
async def open_on_the_class(request: web.Request, handler: Handler) -> web.StreamResponse:
    response = await handler(request)
    if request.path.startswith("/welcome/") and response.headers.get("Location") == "/":
        response.headers["Location"] = f"/classes/{DEMO_CLASS}/next"
    return response

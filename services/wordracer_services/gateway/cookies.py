"""Cookies that no script can read, set on whatever response the request ends in."""

from aiohttp import web
from aiohttp.typedefs import Handler

from wordracer_services.gateway.origins import is_encrypted

_PENDING = web.RequestKey("cookies", dict[str, tuple[str, int | None]])


def keep(request: web.Request, name: str, value: str, max_age_s: int | None = None) -> None:
    request.setdefault(_PENDING, {})[name] = (value, max_age_s)


def forget(request: web.Request, name: str) -> None:
    keep(request, name, "", max_age_s=0)


@web.middleware
async def send(request: web.Request, handler: Handler) -> web.StreamResponse:
    response = await handler(request)
    for name, (value, max_age_s) in request.get(_PENDING, {}).items():
        secure = is_encrypted(request)
        response.set_cookie(
            name, value, max_age=max_age_s, httponly=True, samesite="Lax", secure=secure
        )
    return response

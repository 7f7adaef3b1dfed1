"""Keeps another site from acting with a browser's cookies."""

import hmac
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from wordracer_services.gateway import cookies
from wordracer_services.gateway.callers import SESSION_COOKIE, caller
from wordracer_services.gateway.forms import received
from wordracer_services.gateway.origins import own_origin
from wordracer_services.store import passes

VISITOR_COOKIE = "wordracer_visitor"  # Stands in for a session on the forms that come before one.

_NEW_VISITOR = web.RequestKey("new_visitor", str)


def csrf_token(request: web.Request) -> str:
    secret = _secret(request) or request.setdefault(_NEW_VISITOR, passes.new_secret())
    if _NEW_VISITOR in request:
        cookies.keep(request, VISITOR_COOKIE, secret)
    return token_for(secret)


def token_for(secret: str) -> str:
    return passes.digest(f"form {secret}")


def check_origin(request: web.Request) -> None:
    """A browser names the origin of every change and WebSocket. A program may have none."""
    origin = request.headers.get("Origin")
    if origin is None and not (request.cookies and _is_for_programs(request)):
        return
    if (origin or "").lower() != own_origin(request).lower():
        raise web.HTTPForbidden(
            text=f"That request did not come from WordRacer's pages at {own_origin(request)}. "
            "Use that address. Behind a proxy, start WordRacer with --public-url."
        )


@asynccontextmanager
async def checked_form(request: web.Request) -> AsyncIterator[None]:
    if _is_for_programs(request):
        yield
        return
    if caller(request).by_token:  # Or a leaked token could make others, which outlive its revoking.
        raise web.HTTPForbidden(text="A token cannot send the pages' forms. Use /api/v1.")
    async with received(request):
        secret, posted = _secret(request), await request.post()
        sent = request.headers.get("X-CSRF-Token") or posted.get("csrf")
        if not (
            secret
            and isinstance(sent, str)
            and sent.isascii()
            and hmac.compare_digest(sent, token_for(secret))
        ):
            raise web.HTTPForbidden(
                text="That form is out of date. Go back, reload it and try again."
            )
        yield


def _is_for_programs(request: web.Request) -> bool:
    return request.path.startswith(("/api/", "/ws/"))


def _secret(request: web.Request) -> str | None:
    return request.cookies.get(SESSION_COOKIE) or request.cookies.get(VISITOR_COOKIE)

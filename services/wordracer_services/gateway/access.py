"""Each route says who may use it, and one that says nothing serves nobody.

    @routes.get("/classes/{class_id}/sounds")
    @allow(Who.TEACHERS)
    async def sounds(request): ...

`{class_id}`, `{child_id}` and `{game_id}` are checked here against what the caller reaches, and
`callers` hands them to the handler. An id from a query or a body is the handler's to check.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag, auto
from typing import TypeVar
from urllib.parse import urlencode

import sqlalchemy as sa
from aiohttp import web
from aiohttp.typedefs import Handler

from wordracer_services.gateway import callers, forgery
from wordracer_services.gateway.callers import Caller, Credentials, Subject
from wordracer_services.gateway.origins import is_local
from wordracer_services.gateway.parts import DATABASE

H = TypeVar("H", bound=Handler)

MAX_BODY_BYTES = 1 << 20
PROBES = ("/healthz", "/readyz", "/metrics")
FILES = ("/static", "/assets")


class Who(Flag):
    ANYONE = auto()
    LOCAL = auto()  # Whoever sits at the computer that WordRacer runs on.
    TABLET = auto()
    RATER = auto()
    TEACHER = auto()
    ADMINISTRATOR = auto()

    TEACHERS = TEACHER | ADMINISTRATOR
    STAFF = RATER | TEACHERS


@dataclass(frozen=True)
class Rule:
    who: Who
    max_bytes: int
    needs_class: bool


_RULES: dict[Handler, Rule] = {}


def allow(
    who: Who, *, max_bytes: int = MAX_BODY_BYTES, needs_class: bool = False
) -> Callable[[H], H]:
    """With `needs_class`, having been given the one child is not enough."""

    def declare(handler: H) -> H:
        _RULES[handler] = Rule(who, max_bytes, needs_class)
        return handler

    return declare


def credentials(request: web.Request) -> Credentials:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return Credentials(
        local=is_local(request),
        token=token.strip() if scheme.lower() == "bearer" else None,
        session=request.cookies.get(callers.SESSION_COOKIE),
        tablet=request.cookies.get(callers.TABLET_COOKIE),
    )


@web.middleware
async def size_body(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Comes first, since it replaces the request."""
    rule = _RULES.get(request.match_info.handler)
    if rule and rule.max_bytes != request.client_max_size:
        request = request.clone(client_max_size=rule.max_bytes)
    return await handler(request)


@web.middleware
async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    resource = request.match_info.route.resource
    if resource is None or resource.canonical in PROBES + FILES:
        return await handler(request)
    rule = _RULES.get(request.match_info.handler)
    if rule is None:
        raise web.HTTPForbidden(text="Nobody may use this address.")
    changes = request.method not in ("GET", "HEAD")
    if changes or "Upgrade" in request.headers:
        forgery.check_origin(request)
    await _admit(request, rule.who)
    if rule.needs_class and not request[callers.SUBJECT].reaches_class:
        raise web.HTTPForbidden(text="Only the class's teachers can do that. Ask one of them.")
    if not changes:
        return await handler(request)
    if (request.content_length or 0) > rule.max_bytes:
        raise web.HTTPRequestEntityTooLarge(rule.max_bytes, request.content_length or 0)
    async with forgery.checked_form(request):
        return await handler(request)


async def _admit(request: web.Request, who: Who) -> None:
    shown, named = credentials(request), request.match_info
    if "\0" in request.path:  # PostgreSQL cannot even look for it.
        raise web.HTTPNotFound

    def look_up(connection: sa.Connection) -> tuple[Caller, Subject | None]:
        found = callers.identify(connection, shown)
        # A role that the route does not name lends no reach.
        member = found.staff if found.staff and Who[found.staff.role.upper()] in who else None
        tablet = found.tablet if Who.TABLET in who else None
        return found, callers.find_subject(connection, member, tablet, named)

    if named or shown.token is not None or shown.session or shown.tablet:
        caller, subject = await request.app[DATABASE].read(look_up)
    else:
        caller, subject = Caller(shown.local), Subject()
    request[callers.CALLER] = caller
    if not who & _standing(caller):
        raise _refusal(request, caller, who)
    if subject is None:
        raise web.HTTPNotFound(text="There is no such class, child or game among yours.")
    request[callers.SUBJECT] = subject


def _standing(caller: Caller) -> Who:
    who = Who.ANYONE
    if caller.local:
        who |= Who.LOCAL
    if caller.tablet:
        who |= Who.TABLET
    if caller.staff:
        who |= Who[caller.staff.role.upper()]
    return who


def _refusal(request: web.Request, caller: Caller, who: Who) -> web.HTTPException:
    if not who & Who.STAFF:
        return web.HTTPUnauthorized(
            text="This tablet has not joined a class. Scan the code on the class's Tablets page."
        )
    if caller.staff:
        return web.HTTPForbidden(text="Your role does not allow that. Ask an administrator.")
    if request.method == "GET" and not request.path.startswith(("/api/", "/ws/")):
        return web.HTTPSeeOther("/sign-in?" + urlencode({"next": request.path_qs}))
    return web.HTTPUnauthorized(
        text="Sign in first, or send a token as Authorization: Bearer.",
        headers={"WWW-Authenticate": "Bearer"},
    )

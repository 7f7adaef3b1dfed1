"""Renders a template, with users' text escaped."""

from datetime import datetime
from functools import partial
from typing import Any
from urllib.parse import quote, unquote

from aiohttp import web
from jinja2 import Environment, PackageLoader, StrictUndefined

from wordracer_services.gateway import cookies
from wordracer_services.gateway.callers import SUBJECT, Subject, caller
from wordracer_services.gateway.forgery import csrf_token
from wordracer_services.gateway.parts import SETTINGS

NOTICE_COOKIE = "wordracer_notice"

templates = Environment(
    loader=PackageLoader("wordracer_services.gateway"),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)


def page(request: web.Request, template: str, status: int = 200, **values: Any) -> web.Response:
    """Besides `values`, a template has `request`, `caller` as `visitor`, and the path's subject."""
    shared = {
        "request": request,
        "visitor": caller(request),
        "is_demo": request.app[SETTINGS].demo,
        "csrf_token": partial(csrf_token, request),
        "take_notice": partial(_take_notice, request),
        **vars(request.get(SUBJECT) or Subject()),
    }
    text = templates.get_template(template).render(shared | values)
    return web.Response(text=text, status=status, content_type="text/html")


def redirect(request: web.Request, path: str, notice: str = "") -> web.Response:
    """Ends a form's request. The next page shows the notice once."""
    if notice:
        cookies.keep(request, NOTICE_COOKIE, quote(notice), max_age_s=60)
    return web.Response(status=303, headers={"Location": path})


def _take_notice(request: web.Request) -> str:
    if notice := request.cookies.get(NOTICE_COOKIE, ""):
        cookies.forget(request, NOTICE_COOKIE)
    return unquote(notice)


def _day(at_s: float) -> str:
    then = datetime.fromtimestamp(at_s)
    return f"{then.day} {then:%b %Y}"


def _clock(at_s: float) -> str:
    return f"{datetime.fromtimestamp(at_s):%H:%M}"


def _counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


templates.filters.update(day=_day, clock=_clock, counted=_counted)

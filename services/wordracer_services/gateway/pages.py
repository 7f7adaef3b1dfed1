"""Renders a template, with users' text escaped."""

from typing import Any

from aiohttp import web
from jinja2 import Environment, PackageLoader, StrictUndefined

templates = Environment(
    loader=PackageLoader("wordracer_services.gateway"),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)


def page(request: web.Request, template: str, status: int = 200, **values: Any) -> web.Response:
    text = templates.get_template(template).render(request=request, **values)
    return web.Response(text=text, status=status, content_type="text/html")

"""What every response tells the browser about trust and caching."""

import re

from aiohttp import web

from wordracer_services.gateway.origins import own_origin

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; "
    "font-src 'self'; manifest-src 'self'; worker-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'; connect-src 'self'"
)
_ORIGIN = re.compile(r"[a-z]+://[\w.:-]+", re.ASCII)
_MEDIA = (".svg", ".mp3")
_ALWAYS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Permissions-Policy": "microphone=(self), camera=(), geolocation=()",
}


def content_policy(also_connects_to: str) -> str:
    return f"{_POLICY} {also_connects_to}" if _ORIGIN.fullmatch(also_connects_to) else _POLICY


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    headers = response.headers
    headers.update(_ALWAYS)
    sockets = "ws" + own_origin(request).removeprefix("http")  # Older Safari's 'self' has none.
    headers.setdefault("Content-Security-Policy", content_policy(sockets))
    path = request.path
    if response.status < 400 and path.startswith("/assets/") and path.endswith(_MEDIA):
        headers.setdefault("Cache-Control", "max-age=86400")
    elif path.startswith(("/static/", "/assets/")):  # Checked by ETag each time, so never stale.
        headers.setdefault("Cache-Control", "no-cache")
    else:  # Nor can the Back button show a child's page after signing out.
        headers.setdefault("Cache-Control", "no-store")

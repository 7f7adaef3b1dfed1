"""What every response tells the browser about trust and caching."""

from aiohttp import web
from aiohttp.typedefs import Handler

from wordracer_services.gateway import cookies
from wordracer_services.gateway.origins import own_origin

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; "
    "font-src 'self'; manifest-src 'self'; worker-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'; connect-src 'self'"
)
_ALWAYS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Permissions-Policy": "microphone=(self), camera=(), geolocation=()",
}


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    headers = response.headers
    headers.update(_ALWAYS)
    policy = _POLICY
    if response.content_type == "text/html":  # Older Safari's 'self' leaves out WebSockets.
        policy += " ws" + own_origin(request).removeprefix("http")
    headers.setdefault("Content-Security-Policy", policy)
    if response.status < 400 and request.path.startswith("/assets/"):
        headers.setdefault("Cache-Control", "max-age=86400")
    elif request.path.startswith("/static/"):  # Checked by ETag each time, so never stale.
        headers.setdefault("Cache-Control", "no-cache")
    else:  # Nor can the Back button show a child's page after signing out.
        headers.setdefault("Cache-Control", "no-store")


@web.middleware
async def send_cookies(request: web.Request, handler: Handler) -> web.StreamResponse:
    response = await handler(request)
    cookies.send(request, response)
    return response

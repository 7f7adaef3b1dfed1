"""Beyond this computer, plain HTTP carries only what a tablet needs to come to trust HTTPS."""

from aiohttp import web
from aiohttp.typedefs import Handler

from wordracer_services.gateway.origins import host_name
from wordracer_services.gateway.parts import SETTINGS
from wordracer_services.runtime.addresses import is_loopback
from wordracer_services.runtime.https import HTTPS

_HARMLESS = {
    "/healthz",
    "/readyz",
    "/setup",
    "/setup/wordracer.crt",
    "/static/style.css",
    "/static/staff/forms.js",
    "/static/staff/setup.js",
    "/assets/avatars/rocket.svg",
}


@web.middleware
async def insist_on_https(request: web.Request, handler: Handler) -> web.StreamResponse:
    if request.app[SETTINGS].public_url:
        if request.path == "/metrics" and "X-Forwarded-For" in request.headers:
            raise web.HTTPNotFound  # It is for those who reach the server itself.
        return await handler(request)
    if request.secure or is_loopback(request.remote) or request.path in _HARMLESS:
        return await handler(request)
    https = request.app.get(HTTPS)
    if https and request.method == "GET" and not request.path.startswith(("/api/", "/ws/")):
        if https.authority:
            raise web.HTTPSeeOther("/setup")
        raise web.HTTPSeeOther(https.origin(host_name(request)) + request.rel_url.raw_path_qs)
    where = f" Use {https.origin(host_name(request))}." if https else ""
    raise web.HTTPForbidden(text=f"From another device, WordRacer answers only over HTTPS.{where}")

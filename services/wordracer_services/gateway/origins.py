"""Where a request came from, and whether it came safely."""

from urllib.parse import urlsplit

from aiohttp import HttpVersion11, web

from wordracer_services.gateway.parts import SETTINGS
from wordracer_services.runtime.addresses import is_loopback
from wordracer_services.runtime.https import HTTPS

_PROXY_HEADERS = (
    "Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP",
)  # fmt: skip


def is_forwarded(request: web.Request) -> bool:
    # Left to its defaults, nginx adds no header, but it speaks HTTP/1.0.
    return request.version < HttpVersion11 or any(h in request.headers for h in _PROXY_HEADERS)


def is_local(request: web.Request) -> bool:
    """A proxy on this computer, or a page whose name was rebound to it, also connects from here."""
    return (
        not request.app[SETTINGS].public_url
        and is_loopback(request.remote)
        and is_loopback(host_name(request))
        and not is_forwarded(request)
    )


def is_encrypted(request: web.Request) -> bool:
    return request.secure or (request.app[SETTINGS].public_url or "").startswith("https:")


def own_origin(request: web.Request) -> str:
    return request.app[SETTINGS].public_url or f"{request.scheme}://{request.host}"


def is_shared(request: web.Request) -> bool:
    """Whether other devices can reach WordRacer."""
    return bool(request.app.get(HTTPS) or request.app[SETTINGS].public_url)


def shareable_origin(request: web.Request, host: str | None = None) -> str:
    """For a link that another device will open."""
    https = request.app.get(HTTPS)
    if https and not request.app[SETTINGS].public_url:
        return https.origin(host)
    return own_origin(request)


def source(request: web.Request) -> str:
    """The client's address. Only the last entry of the header is the proxy's own word."""
    passed_on = ",".join(request.headers.getall("X-Forwarded-For", [])).rpartition(",")[2].strip()
    trusted = request.app[SETTINGS].public_url and passed_on.isascii()
    return passed_on[:64] if trusted and passed_on else request.remote or ""


def host_name(request: web.Request) -> str | None:
    try:
        return urlsplit(f"//{request.host}").hostname
    except ValueError:
        return None

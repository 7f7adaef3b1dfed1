"""Where a request came from, and whether it came safely."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from aiohttp import HttpVersion11, web

from wordracer_services.gateway.parts import SETTINGS

_PROXY_HEADERS = (
    "Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP",
)  # fmt: skip


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def is_forwarded(request: web.Request) -> bool:
    # Left to its defaults, nginx adds no header, but it speaks HTTP/1.0.
    return request.version < HttpVersion11 or any(h in request.headers for h in _PROXY_HEADERS)


def is_local(request: web.Request) -> bool:
    """A proxy on this computer, or a page whose name was rebound to it, also connects from here."""
    return (
        not request.app[SETTINGS].public_url
        and is_loopback(request.remote)
        and is_loopback(_host_name(request))
        and not is_forwarded(request)
    )


def is_encrypted(request: web.Request) -> bool:
    return request.secure or (request.app[SETTINGS].public_url or "").startswith("https:")


def own_origin(request: web.Request) -> str:
    return request.app[SETTINGS].public_url or f"{request.scheme}://{request.host}"


def _host_name(request: web.Request) -> str | None:
    try:
        return urlsplit(f"//{request.host}").hostname
    except ValueError:
        return None

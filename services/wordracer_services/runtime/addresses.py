"""The names by which this computer is reached."""

import re
import socket
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit

from wordracer.errors import WordRacerError

# In the order in which a classroom's Wi-Fi is likely to use them.
PRIVATE_NETWORKS = tuple(
    ip_network(network)
    for network in (
        "192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12", "100.64.0.0/10", "169.254.0.0/16",
        "fc00::/7", "127.0.0.0/8", "::1/128",
    )
)  # fmt: skip
PRIVATE_DOMAINS = ("local", "localhost", "internal", "home.arpa")
EVERYWHERE = ("0.0.0.0", "::", "")


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def is_private(host: str) -> bool:
    try:
        return any(ip_address(host) in network for network in PRIVATE_NETWORKS)
    except ValueError:
        labels = re.fullmatch(r"([a-z0-9-]{1,63}\.)+[a-z]+", host)
        return bool(labels) and host.endswith(tuple(f".{name}" for name in PRIVATE_DOMAINS))


def own_addresses() -> list[str]:
    """On private networks, the likeliest first, and last the name that mDNS gives."""
    import psutil

    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = {
        ip_address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET and not is_loopback(entry.address)
    }
    ranked = [
        str(each) for network in PRIVATE_NETWORKS for each in sorted(found) if each in network
    ]
    name = socket.gethostname().partition(".")[0].lower() + ".local"
    return [*ranked, name] if is_private(name) else ranked


def origin(scheme: str, host: str, port: int | None) -> str:
    """As a browser writes it."""
    usual = port in (None, {"http": 80, "https": 443}[scheme])
    return f"{scheme}://{f'[{host}]' if ':' in host else host}{'' if usual else f':{port}'}"


def public_origin(url: str, option: str = "--public-url") -> str:
    try:
        parts = urlsplit(url)
        safe = parts.scheme == "https" or (parts.scheme == "http" and is_loopback(parts.hostname))
        if safe and parts.hostname and parts.path in ("", "/"):
            return origin(parts.scheme, parts.hostname, parts.port)
    except ValueError:
        pass
    raise WordRacerError(
        f"{option} cannot be {url}. Give https:// and a host with no path, "
        "such as https://wordracer.example.org."
    )

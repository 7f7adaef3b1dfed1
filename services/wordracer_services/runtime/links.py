"""Outgoing links: how they are addressed, dropped, explained and tried again."""

import asyncio
import logging
import os
import random
import socket
import struct
import sys
import time
from typing import Any

import aiohttp
from yarl import URL

from wordracer.errors import WordRacerError

FIRST_WAIT_S, LONGEST_WAIT_S = 0.1, 5.0
STEADY_S = 1.0  # A link that lasted this long starts its back-off afresh.
LINK_ERRORS = (aiohttp.ClientError, OSError)

log = logging.getLogger(__name__)


def parse_address(address: str, whose: str, example: str, *schemes: str) -> URL:
    try:
        url = URL(address.strip())
        if url.scheme in schemes and url.host and url.port:
            return url
    except ValueError:
        pass
    given = f"{address!r} is not understood" if address else "is missing"
    raise WordRacerError(f"The {whose}'s address {given}. Give one such as {example}.")


def abrupt_session(**options: Any) -> aiohttp.ClientSession:
    """Closing its connections discards unsent data, which would otherwise arrive stale."""
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(socket_factory=_abrupt_socket), **options
    )


def _abrupt_socket(address: aiohttp.AddrInfoType) -> socket.socket:
    made = socket.socket(*address[:3])
    no_lingering = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)
    made.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, no_lingering)
    return made


def cause(error: Exception) -> str:
    """A few plain words for one of LINK_ERRORS."""
    match error:
        case TimeoutError():
            return "no answer in time"
        case aiohttp.ClientConnectorCertificateError():
            return f"its certificate is not trusted: {error.certificate_error}"
        case aiohttp.ClientSSLError():
            return "it does not speak TLS"
        case aiohttp.ClientConnectorDNSError() | socket.gaierror():
            return "no such host"
        case aiohttp.ClientResponseError():
            return f"something else answered, with HTTP {error.status}"
        case aiohttp.ClientConnectorError():
            return cause(error.os_error)
        case ConnectionRefusedError():  # On Windows its number means "invalid argument".
            return "connection refused"
        case OSError(errno=int(number)):
            return os.strerror(number).lower()
    return "the link closed"


class Backoff:
    """Waits longer after each failure, and logs a problem once however often it recurs."""

    def __init__(self) -> None:
        self._wait_s = FIRST_WAIT_S
        self._problem = ""
        self._linked_at_s: float | None = None

    def linked(self) -> None:
        self._linked_at_s = time.monotonic()

    async def wait(self, problem: str) -> None:
        if self._linked_at_s and time.monotonic() - self._linked_at_s > STEADY_S:
            self._wait_s, self._problem = FIRST_WAIT_S, ""
        if problem != self._problem:
            log.warning("%s Trying again.", problem)
        self._problem, self._linked_at_s = problem, None
        await asyncio.sleep(self._wait_s * random.uniform(0.5, 1))
        self._wait_s = min(2 * self._wait_s, LONGEST_WAIT_S)

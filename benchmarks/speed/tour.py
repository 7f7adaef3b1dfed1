"""Sends a running server timed requests, and notes which routes they took."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, contextmanager
from statistics import median
from typing import Any, NamedTuple

import aiohttp
import sqlalchemy as sa

from benchmarks.speed.clock import Cost, cpu_s, forget_peak, peak_mb
from benchmarks.speed.inputs import Inputs
from benchmarks.speed.school import CLASS
from benchmarks.speed.table import Timing
from tests.support.deployment import Deployment
from tests.support.site import Visitor

PAGE_LIMIT_S = 0.3
LONG_S = 2.0  # A request is repeated until it has taken this long in all.


class Run(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float


class Tour:
    """A route is named as in "GET /classes/{class_id}", and `ids` fill its address."""

    def __init__(self, inputs: Inputs, server: Deployment, stack: AsyncExitStack) -> None:
        self.inputs, self.school = inputs, inputs.school
        self.query: Callable[..., Any] = server.query
        self.ids = {"class_id": CLASS, "child_id": self.school.playing[0].id}
        self.timings: list[Timing] = []
        self.routes: set[str] = set()
        self._url, self._pid, self._stack = server.url, server.processes[""].pid, stack
        self.administrator = self.visitor()

    def visitor(self, cookies: dict[str, str] | None = None) -> Visitor:
        visitor = Visitor(self._url, cookies)
        self._stack.push_async_callback(visitor.client.close)
        return visitor

    def find(self, column: sa.Column, **values: object) -> Any:
        """The column's value in any row of the database that has these values."""
        return self.query(sa.Connection.scalar, sa.select(column).filter_by(**values).limit(1))

    async def post(self, route: str, /, **fields: object) -> aiohttp.ClientResponse:
        """The administrator sends a form."""
        return await self.send(f"POST {route}", data=fields)

    async def send(
        self,
        route: str,
        ids: dict[str, str] | None = None,
        *,
        by: Visitor | None = None,
        note: str = "",
        size: str = "",
        times: int = 1,
        below: str = "",
        **options: Any,
    ) -> aiohttp.ClientResponse:
        """`below` is added to the address, and `options` are aiohttp's."""
        method, path = self._address(route, ids or {})
        visitor, runs = by or self.administrator, []
        while len(runs) < self.inputs.repeats(times) and sum(r.wall_s for r in runs[1:]) < LONG_S:
            with self._timed(runs):
                reply = await visitor.request(
                    method, path + below, allow_redirects=False, **options
                )
            await _check(route, reply)
        is_page = times > 1 and reply.content_type == "text/html"
        self._note(route, note, size, runs[1:] or runs, PAGE_LIMIT_S if is_page else None)
        return reply

    async def read(self, route: str, ids: dict[str, str] | None = None, **options: Any) -> None:
        await self.send(f"GET {route}", ids, times=21, **options)

    async def connect(self, route: str, by: Visitor, greets: bool = True, **options: Any) -> None:
        """A WebSocket, until it is open and has given any first message."""
        with self._timed(runs := []):
            socket = await by.client.ws_connect(self._address(route, {})[1], **options)
            if greets:
                await socket.receive_str()
        await socket.close()
        self._note(route, "", "", runs)

    @contextmanager
    def _timed(self, runs: list[Run]) -> Iterator[None]:
        forget_peak(self._pid)
        used_s, began_s = cpu_s(self._pid), time.perf_counter()
        yield
        took_s = time.perf_counter() - began_s
        runs.append(Run(took_s, cpu_s(self._pid) - used_s, peak_mb(self._pid)))

    def _address(self, route: str, ids: dict[str, str]) -> list[str]:
        return route.format_map(self.ids | ids).split()

    def _note(
        self, route: str, note: str, size: str, runs: list[Run], limit_s: float | None = None
    ) -> None:
        self.routes.add(route)
        interface = "API" if " /api/" in route else "WebSocket" if " /ws/" in route else "page"
        times_s, used_s, peaks_mb = map(list, zip(*runs, strict=True))
        feature, cost = f"`{route}` {note}".strip(), Cost(times_s, max(peaks_mb), median(used_s))
        self.timings.append(Timing(feature, interface, size or self.school.size, cost, limit_s))


async def _check(route: str, reply: aiohttp.ClientResponse) -> None:
    """A refusal is quick, and so is a report that lacks the model's part."""
    goes_to = reply.headers.get("Location", "")
    turned_away = goes_to and (route.startswith("GET") or goes_to.startswith("/sign-in"))
    text = await reply.text(errors="replace")
    if turned_away or not reply.ok or "is not answering" in text:
        said = " ".join(re.sub("<.*?>", "", text).split())
        raise RuntimeError(f"{route} gave {reply.status}: {goes_to or said[:1000]}")


def last_part(reply: aiohttp.ClientResponse) -> str:
    """The id of what a form made, from the address that it leads to."""
    return reply.headers["Location"].rpartition("/")[2]


async def secret_in(reply: aiohttp.ClientResponse, path: str) -> dict[str, str]:
    return {"secret": re.findall(rf"{path}/([\w-]+)", await reply.text())[0]}

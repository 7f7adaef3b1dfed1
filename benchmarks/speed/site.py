"""Every route of `wordracer serve`, from the request to the last byte of its reply.

Each chapter first makes what its pages show, then every page is read, then the chapters undo their
work. A change is timed once. A page's time is the median of up to twenty requests after the first,
and a report waits for the model. CPU time and memory are the server's.
"""

import asyncio
from contextlib import AsyncExitStack

from benchmarks.speed import site_research, site_school, site_teaching
from benchmarks.speed.inputs import Inputs
from benchmarks.speed.table import Timing, require_all
from benchmarks.speed.tour import Tour
from tests.support.deployment import Deployment, deployed
from tests.support.routes import EXPECTED

CHAPTERS = (*site_school.CHAPTERS, *site_teaching.CHAPTERS, *site_research.CHAPTERS)
# As a school lets its tablets in, or there would be no page about the certificate.
FOR_TABLETS = {"host": "0.0.0.0", "address": "127.0.0.1", "https_port": 0}
FILES = {"GET /static": "/style.css", "GET /assets": "/voices/cat.mp3"}


def timings(inputs: Inputs) -> list[Timing]:
    options = {"database": inputs.school.url, "log_level": "info", **FOR_TABLETS}
    with deployed(inputs.folder, **options) as server:
        tour = asyncio.run(_walk(inputs, server))
    require_all("routes", EXPECTED, tour.routes)
    return sorted(tour.timings, key=lambda each: (each.interface, each.feature.split()[1]))


async def _walk(inputs: Inputs, server: Deployment) -> Tour:
    async with AsyncExitStack() as stack:
        tour = Tour(inputs, server, stack)
        for chapter in CHAPTERS:
            await stack.enter_async_context(chapter(tour))
        for route in EXPECTED:
            if route.startswith("GET") and route not in tour.routes:
                await tour.read(route.split()[1], below=FILES.get(route, "?wait=1"))
    return tour

"""The gateway's metrics of requests and of backups."""

import asyncio
import time
from contextlib import suppress

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import Counter, Gauge, Histogram
from sqlalchemy.exc import DBAPIError

from wordracer_services.gateway.access import PROBES
from wordracer_services.runtime.metrics import SECONDS
from wordracer_services.store import audit
from wordracer_services.store.database import Database

BACKUP_CHECK_S = 60.0

REQUESTS = Counter("wordracer_requests", "HTTP requests answered.", ["route", "status"])
REQUEST_SECONDS = Histogram("wordracer_request_seconds", "Time to answer.", buckets=SECONDS)
LAST_BACKUP = Gauge("wordracer_last_backup_timestamp_seconds", "Zero before the first backup.")


@web.middleware
async def count_requests(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Counts by the route's pattern, since a path may hold a child's id or a secret."""
    resource = request.match_info.route.resource
    route = resource.canonical if resource else "unknown"
    if route in PROBES or route.startswith("/ws/"):
        return await handler(request)
    began = time.perf_counter()
    try:
        response = await handler(request)
    except Exception as error:
        REQUESTS.labels(route, error.status if isinstance(error, web.HTTPException) else 500).inc()
        raise
    REQUESTS.labels(route, response.status).inc()
    REQUEST_SECONDS.observe(time.perf_counter() - began)
    return response


async def watch_backups(database: Database) -> None:
    while True:
        with suppress(DBAPIError):
            backed_up_s = await database.read(audit.last_backup_s)
            LAST_BACKUP.set(backed_up_s or 0)
        await asyncio.sleep(BACKUP_CHECK_S)

"""What a service may ask of the bus, and what both forms of it do around a handler."""

import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from wordracer_services.contracts.channels import Broadcast, M, R, Request, Work
from wordracer_services.runtime import metrics

MAX_DELIVERIES = 5
FIRST_RETRY_S = 0.5
MAX_QUEUED = 10_000
DRAIN_S = 3.0  # How long a stopping service may take over the messages in its hands.

log = logging.getLogger(__name__)

Handler = Callable[[M], Awaitable[None]]
Subscription = AbstractAsyncContextManager[None]


class BusError(Exception):
    """A message could not be sent, or nobody answered it."""


class Bus(Protocol):
    @property
    def connected(self) -> bool: ...

    async def publish(self, channel: Work[M], message: M) -> None: ...

    def take(self, channel: Work[M], handler: Handler[M], at_once: int = 1) -> Subscription:
        """A message whose handler raises comes again, and is set aside after MAX_DELIVERIES."""

    async def broadcast(self, channel: Broadcast[M], message: M) -> None: ...

    def listen(self, channel: Broadcast[M], hear: Callable[[M], None]) -> Subscription:
        """`hear` is called in the order of sending, and must not block."""

    async def request(self, channel: Request[M, R], message: M, timeout_s: float) -> R: ...

    def answer(self, channel: Request[M, R], reply: Callable[[M], Awaitable[R]]) -> Subscription:
        """Requests are answered side by side. One whose `reply` raises gives a BusError."""


def retry_delay_s(delivery: int) -> float:
    """Doubles each time, so that a message outlasts a restart of the database."""
    return FIRST_RETRY_S * 2.0 ** (delivery - 1)


async def settle(subject: str, handling: Awaitable[None], delivery: int) -> bool:
    """Await one delivery, and say whether the message is finished with."""
    began = time.perf_counter()
    result = "handled"
    try:
        await handling
    except Exception:
        result = "retried" if delivery < MAX_DELIVERIES else "set_aside"
        log.exception("message failed", extra={"subject": subject, "result": result})
    metrics.MESSAGES.labels(subject, result).inc()
    metrics.HANDLING_SECONDS.labels(subject).observe(time.perf_counter() - began)
    return result != "retried"

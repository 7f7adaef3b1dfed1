"""The bus inside one process."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

from wordracer_services.contracts.channels import Broadcast, M, R, Request, Work
from wordracer_services.runtime import bus, metrics
from wordracer_services.runtime.bus import BusError, Handler
from wordracer_services.runtime.tasks import Tasks


class LocalBus:
    """Messages pass by reference, so nobody changes one after sending or receiving it."""

    connected = True

    def __init__(self) -> None:
        self._queues: defaultdict[str, asyncio.Queue[tuple[Any, int]]] = defaultdict(asyncio.Queue)
        self._listeners: dict[str, tuple[Callable[[Any], None], ...]] = {}
        self._answerers: dict[str, Callable[[Any], Awaitable[Any]]] = {}

    async def publish(self, channel: Work[M], message: M) -> None:
        queue = self._queues[channel.subject]
        if queue.qsize() >= bus.MAX_QUEUED:
            raise BusError(f"The queue of {channel.subject} is full.")
        queue.put_nowait((message, 1))

    @asynccontextmanager
    async def take(
        self, channel: Work[M], handler: Handler[M], at_once: int = 1
    ) -> AsyncIterator[None]:
        queue = self._queues[channel.subject]
        loop = asyncio.get_running_loop()
        metrics.expect_messages(channel.subject)
        metrics.BACKLOG.labels(channel.subject).set_function(queue.qsize)

        async def work() -> None:
            while True:
                message, delivery = await queue.get()
                if not await bus.settle(channel.subject, handler(message), delivery):
                    again = (message, delivery + 1)
                    loop.call_later(bus.retry_delay_s(delivery), queue.put_nowait, again)
                queue.task_done()

        async with Tasks() as workers:
            for _ in range(at_once):
                workers.start(work())
            yield
            with suppress(TimeoutError):
                await asyncio.wait_for(queue.join(), bus.DRAIN_S)

    async def broadcast(self, channel: Broadcast[M], message: M) -> None:
        for hear in self._listeners.get(channel.subject, ()):
            hear(message)

    @asynccontextmanager
    async def listen(self, channel: Broadcast[M], hear: Callable[[M], None]) -> AsyncIterator[None]:
        subject = channel.subject
        self._listeners[subject] = (*self._listeners.get(subject, ()), hear)
        try:
            yield
        finally:
            if others := tuple(each for each in self._listeners.pop(subject) if each is not hear):
                self._listeners[subject] = others

    async def request(self, channel: Request[M, R], message: M, timeout_s: float) -> R:
        try:
            async with asyncio.timeout(timeout_s):
                with metrics.answering(channel.subject):
                    reply: R = await self._answerers[channel.subject](message)
        except Exception as error:
            raise BusError(f"No answer on {channel.subject}.") from error
        return reply

    @asynccontextmanager
    async def answer(
        self, channel: Request[M, R], reply: Callable[[M], Awaitable[R]]
    ) -> AsyncIterator[None]:
        self._answerers[channel.subject] = reply
        try:
            yield
        finally:
            del self._answerers[channel.subject]

"""A clean stop on Ctrl-C or SIGTERM."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager


async def run_until_signalled(running: Callable[[], AbstractAsyncContextManager[object]]) -> None:
    """A signal during start-up abandons it; a later one lets the services finish their work."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    started = False

    async def run() -> None:
        nonlocal started
        async with running():
            started = True
            await stop.wait()

    def signalled() -> None:
        if not started or stop.is_set():
            task.cancel()
        stop.set()

    task = asyncio.create_task(run())
    for number in (signal.SIGINT, signal.SIGTERM):  # Windows has no loop.add_signal_handler.
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(signalled))
    await asyncio.wait([task])
    if not task.cancelled():
        task.result()

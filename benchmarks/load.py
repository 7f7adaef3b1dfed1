"""Games at once, the gain from a second scorer, and memory over time. Each row is a JSON line.

The games are those of `wordracer loadtest`, run on the same computer: each makes an attempt every
6 s and sends its sound in real time. A verdict's clock starts when the frame that ends the
recording was due, so a generator that falls behind makes the figures worse, never better.
"""

import argparse
import asyncio
import json
import sys
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

import psutil

from benchmarks.load_scorers import scores_per_s
from tests.support import servers
from tests.support.deployment import deployed
from wordracer_services.loadtest.clips import Clips
from wordracer_services.loadtest.measure import cpu_s, load_test
from wordracer_services.loadtest.school import Server, administrators_token, throwaway_server

Rows = AsyncIterator[dict[str, object]]


async def embedded(counts: list[int], seconds: float, clips: Clips) -> Rows:
    for games in counts:
        async with throwaway_server() as server:
            report = await load_test(server, games, seconds, clips)
            yield vars(report) | {"memory_mb": _memory_mb(*server.pids)}


async def processes(counts: list[int], seconds: float, clips: Clips) -> Rows:
    with (
        tempfile.TemporaryDirectory() as folder,
        servers.postgres(durable=True) as postgres,
        deployed(Path(folder), postgres, log_level="warning") as deployment,
    ):
        pids = {each.name(): each.pid for each in psutil.Process().children()}
        pids = {name: pid for name, pid in pids.items() if name != "wordracer"}
        pids |= {name: process.pid for name, process in deployment.processes.items()}
        token = deployment.query(administrators_token)
        server = Server(deployment.url, token, tuple(pids.values()))
        for games in counts:
            before_s = {name: cpu_s([pid]) for name, pid in pids.items()}
            report = await load_test(server, games, seconds, clips)
            each_ms = {
                name: round(1000 * (cpu_s([pid]) - before_s[name]) / report.attempts, 1)
                for name, pid in pids.items()
            }
            memory_mb = {name: _memory_mb(pid) for name, pid in pids.items()}
            yield vars(report) | {"cpu_ms_by_process": each_ms, "memory_mb": memory_mb}
        print(deployment.logs, file=sys.stderr)


async def scorers(_: list[int], seconds: float, clips: Clips) -> Rows:
    for pinned in (False, True):
        one, two = [round(await scores_per_s(count, clips, pinned)) for count in (1, 2)]
        yield {"pinned": pinned, "one_per_s": one, "two_per_s": two, "ratio": round(two / one, 2)}


async def memory(counts: list[int], seconds: float, clips: Clips) -> Rows:
    async with throwaway_server() as server:
        playing = asyncio.create_task(load_test(server, counts[0], seconds, clips))
        sizes_mb = []
        for _ in range(6):
            await asyncio.sleep(seconds / 6)
            sizes_mb.append(_memory_mb(*server.pids))
        growth = round(sizes_mb[-1] / sizes_mb[0] - 1, 3)
        yield vars(await playing) | {"memory_mb_each_sixth": sizes_mb, "growth": growth}


def _memory_mb(pid: int) -> float:
    return round(psutil.Process(pid).memory_info().rss / 1e6, 1)


async def main() -> None:
    runs = {run.__name__: run for run in (embedded, processes, scorers, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=Path)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("run", choices=runs)
    parser.add_argument("games", type=int, nargs="*", default=[30])
    given = parser.parse_args()
    async for row in runs[given.run](given.games, given.seconds, Clips(given.clips)):
        print(json.dumps(row), flush=True)


if __name__ == "__main__":
    asyncio.run(main())

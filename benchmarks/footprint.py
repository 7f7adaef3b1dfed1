"""The memory and idle CPU of each process of the `small` overlay, after a few rounds."""

import asyncio
import tempfile
import time
from pathlib import Path

import psutil

from tests.deploy import containers
from tests.deploy.school import playing, ring, running
from tests.deploy.stack import Stack
from tests.deploy.tools import read_secrets, run

ROUNDS = 5
IDLE_S = 30


async def play(stack: Stack) -> None:
    async with playing(stack, stack.room.children[0]) as (tablet, _):
        for _ in range(ROUNDS):
            await tablet.say(await ring(tablet))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        run("make-secrets", file := Path(folder, ".env"))
        with running(Path(folder), containers.of_kubernetes("small", read_secrets(file))) as stack:
            asyncio.run(play(stack))
            stack.processes.pop("prometheus").kill()  # Here it scrapes far oftener than in use.
            processes = {name: psutil.Process(each.pid) for name, each in stack.processes.items()}
            for process in processes.values():
                process.cpu_percent()
            time.sleep(IDLE_S)
            print("| Process | Memory, MiB | Idle CPU, millicores |\n|---|---|---|")
            for name, process in processes.items():
                memory, cpu = process.memory_info().rss / 2**20, 10 * process.cpu_percent()
                print(f"| {name} | {memory:.0f} | {cpu:.0f} |")


if __name__ == "__main__":
    main()

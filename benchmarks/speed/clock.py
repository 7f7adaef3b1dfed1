"""Takes wall times, CPU time and peak resident memory, on Linux.

It imports only the standard library, so that a worker's memory is that of the work it is given.
"""

import logging
import multiprocessing
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

LONG_S = 0.5  # Work is repeated until it has taken this long in all.


class Cost(NamedTuple):
    times_s: list[float]
    peak_mb: float
    cpu_s: float | None = None  # Of one run.


def worker(*, fresh_for_each_task: bool = False) -> ProcessPoolExecutor:
    """Linux starts a process's peak from its parent's, so commands are run from a small one."""
    spawn = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(1, spawn, max_tasks_per_child=1 if fresh_for_each_task else None)


def peak_mb(pid: int) -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1000


def cpu_s(pid: int) -> float:
    """By the clock that clock_getcpuclockid(3) names, since psutil's steps are of 10 ms."""
    return time.clock_gettime(~pid << 3 | 2)


def forget_peak(pid: int) -> None:
    Path(f"/proc/{pid}/clear_refs").write_text("5")


def time_call(work: Callable[[], object], most: int) -> Cost:
    """The first call loads the models, and counts only if it is too long for that to matter."""
    logging.disable(logging.WARNING)
    first = _repeat(work, 1)
    return first if first.times_s[0] > 4 * LONG_S else _repeat(work, most)


def _repeat(work: Callable[[], object], most: int) -> Cost:
    times_s, used_s = [], time.process_time()
    while len(times_s) < most and sum(times_s) < LONG_S:
        began_s = time.perf_counter()
        work()
        times_s.append(time.perf_counter() - began_s)
    return Cost(times_s, peak_mb(os.getpid()), (time.process_time() - used_s) / len(times_s))


def time_process(command: Sequence[str]) -> Cost:
    """To its end, or to the line that `serve` prints once it is ready."""
    with tempfile.TemporaryFile() as errors:
        serves, began_s = "serve" in command, time.perf_counter()
        output = subprocess.PIPE if serves else subprocess.DEVNULL
        with subprocess.Popen(command, stdout=output, stderr=errors) as process:
            if serves:
                process.stdout.readline()
                ready_s = time.perf_counter()
                process.terminate()
            _, status, usage = os.wait4(process.pid, 0)
            took_s = (ready_s if serves else time.perf_counter()) - began_s
        if status:
            errors.seek(0)
            raise RuntimeError(f"{' '.join(command)} failed: {errors.read().decode()}")
    return Cost([took_s], usage.ru_maxrss / 1000, usage.ru_utime + usage.ru_stime)

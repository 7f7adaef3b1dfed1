"""What one input may cost, and a child process that reads inputs under those caps."""

import json
import logging
import multiprocessing
import os
import tempfile
import time
import traceback
import warnings
from pathlib import Path

import psutil

from wordracer.errors import WordRacerError

MEMORY_MB, CPU_S = 600, 5
WAIT_S = 40  # For a process that is blocked, and so spends no CPU.
LOOK_EVERY_S = 0.02


class BrokenRuleError(Exception):
    """An input gave neither a result nor a one-line refusal, or cost too much."""


class Watch:
    """Over a process, from when it is given an input."""

    def __init__(self, pid):
        self._process = psutil.Process(pid)
        self._cpu_s, self._began_s = sum(self._process.cpu_times()[:2]), time.monotonic()

    def check(self):
        if self._process.memory_info().rss > MEMORY_MB << 20:
            raise BrokenRuleError(f"over {MEMORY_MB} MB of memory")
        if sum(self._process.cpu_times()[:2]) - self._cpu_s > CPU_S:
            raise BrokenRuleError(f"over {CPU_S} s of CPU")
        if time.monotonic() - self._began_s > WAIT_S:
            raise BrokenRuleError(f"no answer in {WAIT_S} s")


class Child:
    """It is replaced after a broken rule, so one input never spoils the next."""

    def __init__(self, folder):
        self._folder, self._process = folder, None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def feed(self, reader, data):
        """None for a result, or the refusal. `reader` takes the bytes and an empty folder."""
        if not self._process:
            self._start()
        try:
            watch = Watch(self._process.pid)
            self._pipe.send((reader, data))
            while not self._pipe.poll(LOOK_EVERY_S):
                watch.check()
            refusal, failure = self._pipe.recv()
        except BrokenRuleError:
            self.close()
            raise
        except EOFError:
            raise BrokenRuleError(f"a crash, with status {self.close()}") from None
        if failure:
            raise BrokenRuleError(failure)
        return refusal

    def close(self):
        if process := self._process:
            self._process = None
            process.kill()
            process.join()
        return process and process.exitcode

    def _start(self):
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, self._folder), daemon=True)
        self._process.start()
        theirs.close()
        self._pipe.recv()


def _serve(pipe, folder):
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    logging.disable()
    for shown in (RuntimeWarning, UserWarning):  # Such as numpy's, of overflow and NaN.
        warnings.simplefilter("error", shown)
    pipe.send("ready")
    while True:
        reader, data = pipe.recv()
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            pipe.send(_outcome(reader, data, Path(scratch)))


def _outcome(reader, data, folder):
    try:
        json.dumps(reader(data, folder), allow_nan=False)
    except WordRacerError as error:
        lines = str(error).splitlines()
        return str(error), None if len(lines) == 1 else f"a refusal of {len(lines)} lines"
    except Exception:
        return None, traceback.format_exc(-3)
    return None, None

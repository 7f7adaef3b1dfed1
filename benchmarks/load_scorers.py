"""How fast scorer processes empty a filled queue, with only NATS beside them."""

import asyncio
import re
import time
from contextlib import ExitStack
from functools import partial
from itertools import cycle, islice

import psutil

from benchmarks.faults_cluster import page
from tests.support import servers
from tests.support.deployment import WORDRACER
from wordracer.game.deck import card_for
from wordracer_services.contracts import channels, speech_pb2
from wordracer_services.contracts.scores import pack_expected, pack_samples
from wordracer_services.loadtest.clips import Clips
from wordracer_services.runtime import nats_bus

QUEUED = 3000  # Nearly as many as the memory stream holds.


async def scores_per_s(processes: int, clips: Clips, pinned: bool, queued: int = QUEUED) -> float:
    """With `pinned`, each process is held to a core of its own, as a pod's limit would hold it."""
    with servers.nats() as url, ExitStack() as stack:
        scorers = dict(_start_scorer(stack, url) for _ in range(processes))
        async with nats_bus.connect(url) as bus:
            for core, (port, scorer) in enumerate(scorers.items()):
                servers.eventually(partial(page, port))
                if pinned:
                    scorer.cpu_affinity([core])
                scorer.suspend()
            for clip in islice(cycle(clips.all), queued):
                captured = speech_pb2.UtteranceCaptured(
                    attempt=speech_pb2.Attempt(expected=pack_expected(card_for("dog").expected)),
                    pcm=pack_samples(clip.ending.scored),
                    captured_at_s=time.time() + 60,  # Or it would be skipped as stale.
                )
                await bus.publish(channels.UTTERANCE_CAPTURED, captured)
        for scorer in scorers.values():
            scorer.resume()
        began_s, count = time.monotonic(), 0
        while count < queued * 0.6 and time.monotonic() < began_s + 30:
            await asyncio.sleep(0.5)
            count = sum(map(_scored, scorers))
        return count / (time.monotonic() - began_s)


def _start_scorer(stack: ExitStack, nats: str) -> tuple[int, psutil.Popen]:
    port = servers.free_port()
    options = ["--nats", nats, "--port", str(port), "--log-level", "warning"]
    command = [WORDRACER, "service", "pronunciation-scoring", *options]
    scorer = stack.enter_context(psutil.Popen(command))
    stack.callback(scorer.kill)
    return port, scorer


def _scored(port: int) -> int:
    return int(re.findall(r"wordracer_score_count (\d+)", page(port, "/metrics"))[0])

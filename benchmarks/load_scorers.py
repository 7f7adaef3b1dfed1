"""How fast scorer processes empty a filled queue, with only NATS beside them."""

import asyncio
import subprocess
import time
from contextlib import ExitStack
from itertools import cycle
from urllib.request import urlopen

from tests.support import servers
from tests.support.deployment import WORDRACER
from wordracer.game.deck import card_for
from wordracer_services.contracts import channels, speech_pb2
from wordracer_services.contracts.scores import pack_expected, pack_samples
from wordracer_services.loadtest.clips import Clips
from wordracer_services.runtime import nats_bus

QUEUED = 50  # Topped up after each score, since a scorer skips what has waited too long.


async def scores_per_s(processes: int, seconds: float, clips: Clips) -> float:
    attempt = speech_pb2.Attempt(expected=pack_expected(card_for("dog").expected))
    recordings = cycle([pack_samples(clip.ending.scored) for clip in clips.all])
    scored_at_s: list[float] = []

    async def add() -> None:
        captured = speech_pb2.UtteranceCaptured(
            attempt=attempt, pcm=next(recordings), captured_at_s=time.time()
        )
        await bus.publish(channels.UTTERANCE_CAPTURED, captured)

    async def count(_: speech_pb2.UtteranceScored) -> None:
        scored_at_s.append(time.monotonic())
        await add()

    with servers.nats() as url, ExitStack() as stack:
        for port in [_start_scorer(stack, url) for _ in range(processes)]:
            servers.eventually(lambda port=port: urlopen(f"http://127.0.0.1:{port}/readyz")).close()
        async with nats_bus.connect(url) as bus, bus.take(channels.UTTERANCE_SCORED, count, 4):
            for _ in range(QUEUED):
                await add()
            await asyncio.sleep(seconds / 10)
            began_s = time.monotonic()
            await asyncio.sleep(seconds)
            return sum(at_s > began_s for at_s in scored_at_s) / (time.monotonic() - began_s)


def _start_scorer(stack: ExitStack, nats: str) -> int:
    port = servers.free_port()
    options = ["--nats", nats, "--port", str(port), "--log-level", "warning"]
    scorer = subprocess.Popen([WORDRACER, "service", "pronunciation-scoring", *options])
    stack.enter_context(scorer)
    stack.callback(scorer.kill)
    return port

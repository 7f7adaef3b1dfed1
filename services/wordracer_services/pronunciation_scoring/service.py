"""Scores the games' utterances, and the HTTP API's recordings on a thread of their own."""

import asyncio
import logging
import os
import time
from collections.abc import AsyncIterator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import cache

from prometheus_client import Histogram

from wordracer.game.attempts import VERDICT_WAIT_S
from wordracer.plugins import load_plugin
from wordracer.scoring.result import Scorer
from wordracer_services.contracts import channels, speech_pb2
from wordracer_services.contracts.scores import pack_score, unpack_expected, unpack_samples
from wordracer_services.runtime.bus import Bus
from wordracer_services.runtime.logs import about_attempt
from wordracer_services.runtime.scorers import SCORERS
from wordracer_services.runtime.settings import Settings

AT_ONCE = min(os.cpu_count() or 1, 4)
# More would mostly wait for the interpreter's lock. A second process gains more.
LOCAL_THREADS = max(AT_ONCE // 2, 1)
OUTSIDE_AT_ONCE = 16  # What SpeechAce allows. These wait for the network, not for a core.

SCORES = Histogram(
    "wordracer_score", "Scores of the games' words.", buckets=[n / 10 for n in range(1, 11)]
)

log = logging.getLogger(__name__)


@cache
def scorer_named(name: str) -> Scorer:
    scorer: Scorer = load_plugin("wordracer.scorers", name, SCORERS)()
    return scorer


@asynccontextmanager
async def run(bus: Bus, settings: Settings) -> AsyncIterator[None]:
    loop = asyncio.get_running_loop()

    async def score_utterance(captured: speech_pb2.UtteranceCaptured) -> None:
        attempt = captured.attempt
        if time.time() - captured.captured_at_s > VERDICT_WAIT_S:
            return  # The game has moved on, and children who are still waiting come first.
        scorer = scorer_named(attempt.scorer or settings.scorer)
        if scorer is local and captured.HasField("local_score"):
            score = captured.local_score
        else:
            threads = for_local if scorer is local else for_outside
            score = await loop.run_in_executor(
                threads, _score, scorer, [attempt.expected], captured.pcm, attempt.dialect
            )
        scored = speech_pb2.UtteranceScored(
            game_id=attempt.game_id,
            attempt=attempt.number,
            score=score,
            scorer_version=scorer.version,
            level_db=captured.level_db,
            captured_at_s=captured.captured_at_s,
        )
        await bus.publish(channels.UTTERANCE_SCORED, scored)
        if score.HasField("score"):
            SCORES.observe(score.score)
            if attempt.keep_audio:
                await bus.publish(channels.UTTERANCE_KEPT, captured)
        log.debug("scored", extra=about_attempt(attempt.game_id, attempt.number))

    async def answer(wanted: speech_pb2.ScoreWanted) -> speech_pb2.Score:
        if wanted.wanted_by_s:
            return await loop.run_in_executor(for_local, _score_trial, local, wanted)
        return await loop.run_in_executor(
            for_api, _score, local, wanted.words, wanted.pcm, wanted.dialect
        )

    local = await asyncio.to_thread(scorer_named, "local")
    scorer_named(settings.scorer)  # A wrong name or a missing key stops the start.
    at_once = AT_ONCE if settings.scorer == "local" else OUTSIDE_AT_ONCE
    with (
        ThreadPoolExecutor(at_once, "outside") as for_outside,
        ThreadPoolExecutor(LOCAL_THREADS, "score") as for_local,
        ThreadPoolExecutor(1) as for_api,
    ):
        async with (
            bus.take(channels.UTTERANCE_CAPTURED, score_utterance, at_once),
            bus.answer(channels.ASK_SCORE, answer),
        ):
            yield


def _score_trial(scorer: Scorer, wanted: speech_pb2.ScoreWanted) -> speech_pb2.Score:
    """A scorer that has fallen behind spends nothing on what nobody waits for."""
    if time.time() > wanted.wanted_by_s:
        return speech_pb2.Score()
    return _score(scorer, wanted.words, wanted.pcm, wanted.dialect)


def _score(
    scorer: Scorer, words: Iterable[speech_pb2.ExpectedWord], pcm: bytes, dialect: str
) -> speech_pb2.Score:
    expected = tuple(map(unpack_expected, words))
    return pack_score(scorer.score(expected, unpack_samples(pcm), dialect))

"""Runs the players, and sums up what they met."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cache
from random import Random

import aiohttp
import numpy as np
import psutil

from wordracer_services.gateway.callers import TABLET_COOKIE
from wordracer_services.loadtest.clips import LEVEL_DB, Clip, Clips, Ending, replay
from wordracer_services.loadtest.player import Player
from wordracer_services.loadtest.school import Server, made_up_class


@dataclass(frozen=True)
class Report:
    games: int
    seconds: float
    attempts: int
    lost: int
    told_to_wait: int  # Children who were, at least once.
    interruptions: int  # Connections that failed or were dropped.
    p50_ms: float | None  # To the verdict, from the end of the recording,
    p95_ms: float | None
    speech_p50_ms: float | None  # and from the end of the speech.
    speech_p95_ms: float | None
    cpu_ms_per_round: float | None  # The server's; None for one on another computer.
    generator_cpu_ms_per_round: float | None


async def load_test(server: Server, games: int, seconds: float, clips: Clips) -> Report:
    async with seated(server, games, clips) as players:
        server_s, own_s = cpu_s(server.pids), time.process_time()
        await play(players, seconds)
        server_s, own_s = cpu_s(server.pids) - server_s, time.process_time() - own_s
    attempts = [attempt for player in players for attempt in player.attempts]
    idle = {each: _idle_ending(each.clip, each.word, each.number > 1) for each in attempts}
    # From when each frame was due, so that a generator that falls behind flatters nothing.
    scored = [(each.verdict_s - each.tap_s, idle[each]) for each in attempts if each.is_scored]
    # An attempt is not lost if an idle server would have left it unscored too.
    lost = [
        each
        for each in attempts
        if not each.outcome or (not each.is_scored and idle[each].scored is not None)
    ]
    after_recording_s = [verdict_s - end.recording_end_s for verdict_s, end in scored]
    after_speech_s = [verdict_s - end.speech_end_s for verdict_s, end in scored]
    return Report(
        games=games,
        seconds=seconds,
        attempts=len(attempts),
        lost=len(lost),
        told_to_wait=sum(player.told_to_wait for player in players),
        interruptions=sum(player.interruptions for player in players),
        p50_ms=_percentile_ms(after_recording_s, 50),
        p95_ms=_percentile_ms(after_recording_s, 95),
        speech_p50_ms=_percentile_ms(after_speech_s, 50),
        speech_p95_ms=_percentile_ms(after_speech_s, 95),
        cpu_ms_per_round=_ms(server_s / len(scored)) if scored and server.pids else None,
        generator_cpu_ms_per_round=_ms(own_s / len(scored)) if scored else None,
    )


@asynccontextmanager
async def seated(server: Server, games: int, clips: Clips) -> AsyncIterator[list[Player]]:
    """A player for each child of a made-up class, which is erased afterwards."""
    async with made_up_class(server, games, clips.words) as made:
        headers = {"Origin": server.url, "Cookie": f"{TABLET_COOKIE}={made.tablet_cookie}"}
        connector = aiohttp.TCPConnector(limit=0, force_close=True)
        async with aiohttp.ClientSession(server.url, connector=connector, headers=headers) as http:
            yield [Player(http, child, clips, Random(n)) for n, child in enumerate(made.children)]


async def play(players: Sequence[Player], seconds: float) -> None:
    await asyncio.gather(*(player.play(seconds) for player in players))


def cpu_s(pids: Sequence[int]) -> float:
    """With that of their children, such as PostgreSQL's one for each connection."""
    parents = list(map(psutil.Process, pids))
    family = parents + [child for parent in parents for child in parent.children()]
    return float(sum(sum(each.cpu_times()[:4]) for each in family))


@cache
def _idle_ending(clip: Clip, word: str, has_usual_level: bool) -> Ending:
    if has_usual_level and word == clip.word:
        return clip.ending
    return replay(clip.frames, word, LEVEL_DB if has_usual_level else None)


def _percentile_ms(waits_s: Sequence[float], percent: int) -> float | None:
    return _ms(float(np.percentile(waits_s, percent))) if waits_s else None


def _ms(seconds: float) -> float:
    return round(1000 * seconds, 1)

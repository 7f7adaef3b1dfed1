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
    p50_ms: float | None
    p95_ms: float | None
    speech_p50_ms: float | None
    speech_p95_ms: float | None
    cpu_ms_per_round: float | None  # The server's; None for one on another computer.
    generator_cpu_ms_per_round: float | None


async def load_test(server: Server, games: int, seconds: float, clips: Clips) -> Report:
    async with seated(server, games, clips) as players:
        server_s, own_s = cpu_s(server.pids), time.process_time()
        await play(players, seconds)
        server_s, own_s = cpu_s(server.pids) - server_s, time.process_time() - own_s
    attempts = [attempt for player in players for attempt in player.attempts]
    idle = {
        attempt: _ending(attempt.clip, attempt.word, attempt.number > 1) for attempt in attempts
    }
    # From when each frame was due, so that a generator that falls behind flatters nothing.
    scored = [(each.verdict_s - each.tap_s, idle[each]) for each in attempts if each.is_scored]
    unscored = [each for each in attempts if not each.is_scored]
    return Report(
        games,
        seconds,
        len(attempts),
        sum(not each.outcome or idle[each].scored is not None for each in unscored),
        sum(player.told_to_wait > 0 for player in players),
        sum(player.interruptions for player in players),
        *_percentiles_ms([verdict_s - end.recording_end_s for verdict_s, end in scored]),
        *_percentiles_ms([verdict_s - end.speech_end_s for verdict_s, end in scored]),
        round(1000 * server_s / len(scored), 1) if scored and server.pids else None,
        round(1000 * own_s / len(scored), 1) if scored else None,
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
def _ending(clip: Clip, word: str, has_usual_level: bool) -> Ending:
    if has_usual_level and word == clip.word:
        return clip.ending
    return replay(clip.frames, word, LEVEL_DB if has_usual_level else None)


def _percentiles_ms(waits_s: Sequence[float]) -> tuple[float | None, float | None]:
    if not waits_s:
        return None, None
    p50, p95 = (round(1000 * float(wait_s), 1) for wait_s in np.percentile(waits_s, [50, 95]))
    return p50, p95

"""The robot bridge: cue latency, memory, time to start, and games on links that keep failing.

Each cue cuts the last one short, and is timed from the bus to a stand-in robot's speech, over
loopback without TLS. Then one link or the other is cut or stalled, for up to 4 s, during games.

python -m benchmarks.bridge [--cuts 100] [--cues 200] [--seed 0] [--program WORDRACER]
"""

import argparse
import asyncio
import logging
import random
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from pathlib import Path

import psutil

from tests.support import servers
from tests.support.deployment import WORDRACER
from tests.support.robots import stand_in, until
from tests.support.robots.body import Speech
from tests.support.robots.cable import cable_to
from tests.support.robots.classroom import (
    Moment,
    bridged,
    paired_room,
    robots_race,
    school,
    watch,
)
from tests.support.site import Site
from wordracer.lexicon.assets import phrases
from wordracer_services.contracts import channels
from wordracer_services.contracts.robot_pb2 import RobotCue
from wordracer_services.runtime import nats_bus
from wordracer_services.runtime.bus import Bus
from wordracer_services.runtime.settings import Settings
from wordracer_services.store.database import Database
from wordracer_services.store.schema import migrate

CUT_PROFILES = ("qtrobot", "jibo", "nao", "tega", "reachy-mini")
LONGEST_CUT_S = 4.0
STUCK_S = 5.0
ROUNDS = 6


@dataclass
class Tally:
    cuts: int = 0
    games: int = 0
    speeches: int = 0
    stuck: int = 0
    repeated: int = 0
    stale: int = 0
    takeovers_s: list[float] = field(default_factory=list)


async def cut_links(site: Site, cuts: int, seed: int, profiles: tuple[str, ...]) -> Tally:
    """A class for each profile plays at once, and they share the cuts."""
    tally = Tally()
    async with asyncio.TaskGroup() as classes:
        for index, profile in enumerate(profiles):
            share = len(range(index, cuts, len(profiles)))
            chance = random.Random(f"{seed} {profile}")
            classes.create_task(_play_through_cuts(site, profile, share, chance, tally))
    return tally


async def _play_through_cuts(
    site: Site, profile: str, cuts: int, chance: random.Random, tally: Tally
) -> None:
    room, pairing = paired_room(site)
    moments: list[Moment] = []
    cuts_at_s: list[float] = []

    async def cut_and_mend() -> None:
        for _ in range(cuts):
            await asyncio.sleep(chance.uniform(0, 1.5))
            cable = chance.choice([to_gateway, to_robot])
            chance.choice([cable.cut, cable.stall])()
            cuts_at_s.append(time.monotonic())
            await asyncio.sleep(chance.uniform(0.05, LONGEST_CUT_S))
            cable.mend()
            heard = len(body.speeches)  # One more may be the speech that was held up.
            await until(lambda heard=heard: len(body.speeches) > heard + 1, timeout_s=60)
            tally.cuts += 1

    async with (
        stand_in(profile, speech_s=0.5) as body,
        cable_to(site.url) as to_gateway,
        cable_to(body.address) as to_robot,
        bridged(site, replace(pairing, gateway=to_gateway.address), profile, to_robot.address),
    ):
        cutting = asyncio.create_task(cut_and_mend())
        while not cutting.done():
            game_id = robots_race(site, room.children[0], ROUNDS)
            await watch(site, room, game_id, moments, screen_s=0.8)
            tally.games += 1
            tally.stuck += moments[-1].view["phase"] != "finished"
        cutting.result()
    _judge(moments, body.speeches, cuts_at_s, tally)


def _judge(
    moments: list[Moment], speeches: list[Speech], cuts_at_s: list[float], tally: Tally
) -> None:
    played: Counter[tuple[str, int]] = Counter()
    for speech in speeches:
        held = [moment for moment in moments if moment.at_s <= speech.began_s][-1]
        if held.cue["by"] == "robot" and _belongs(speech.what, held):
            played[held.view["id"], held.cue["id"]] += 1
        else:
            tally.stale += 1
    tally.speeches += len(speeches)
    tally.repeated += played.total() - len(played)

    by_cue = groupby(moments, lambda moment: (moment.view["id"], moment.cue["id"]))
    for before, after in pairwise(next(group) for _, group in by_cue):
        tally.stuck += after.at_s - before.at_s > STUCK_S + (before.cue["intention"] == "greet") * 5
        if (before.cue["by"], after.view.get("robot")) == ("robot", "screen"):
            failed_s = max([before.at_s, *(at_s for at_s in cuts_at_s if at_s < after.at_s)])
            tally.takeovers_s.append(after.at_s - failed_s)


def _belongs(said: str, held: Moment) -> bool:
    """`said` is a text, or the name of a recording."""
    intention = held.cue["intention"]
    if intention == "say_word":
        return held.view["card"]["word"] in said
    lines = phrases().get(intention, ())
    return any(said == line.text or Path(line.file).stem in said for line in lines)


@dataclass
class Cost:
    start_s: float
    start_cpu_s: float
    memory_mb: float
    latencies_ms: list[float]


async def cost(
    bus: Bus, robot_id: str, profile: str, options: list[str], cues: int, program: str
) -> Cost:
    """Of a bridge's own process. A cue is timed from the bus to the robot's receiving it."""
    async with stand_in(profile, speech_s=0.001) as body:
        command = [program, "service", "robot-bridge", "--robot", profile, *options]
        began_s = time.perf_counter()
        process = await asyncio.create_subprocess_exec(
            *command, "--robot-address", body.address, stderr=subprocess.PIPE
        )
        try:
            assert process.stderr
            awaited, logged = {"ready", "linked to the robot"}, ""
            if "--nats" not in options:
                awaited.add("linked to the gateway")
            while awaited:
                line = (await process.stderr.readline()).decode()
                assert line, f"the bridge stopped:\n{logged}"
                logged += line
                awaited = {each for each in awaited if f'"{each}"' not in line}
            start_s = time.perf_counter() - began_s
            bridge = psutil.Process(process.pid)
            start_cpu_s = sum(bridge.cpu_times()[:2])
            draining = asyncio.create_task(process.stderr.read())
            await asyncio.sleep(0.5)
            latencies_ms = []
            for number in range(1, cues + 1):
                cue = RobotCue(game_id="game", cue=number, milliseconds_left=1200)
                cue.intention, cue.word, sent_s = "say_word", "cat", time.monotonic()
                await bus.broadcast(channels.robot_cues(robot_id), cue)
                await until(lambda number=number: len(body.speeches) == number)
                latencies_ms.append(1000 * (body.speeches[-1].began_s - sent_s))
                await asyncio.sleep(0.05)  # Within the relay's limit on answers.
            memory_mb = bridge.memory_info().rss / 1e6
            draining.cancel()
        finally:
            process.terminate()
            await process.wait()
    return Cost(start_s, start_cpu_s, memory_mb, latencies_ms)


async def dialled_cost(site: Site, profile: str, cues: int, program: str = WORDRACER) -> Cost:
    _, pairing = paired_room(site)
    with tempfile.TemporaryDirectory() as folder:
        pairing.save(Path(folder))
        options = ["--data-dir", folder]
        return await cost(site.bus, pairing.robot_id, profile, options, cues, program)


def _print_cost(name: str, measured: Cost) -> None:
    marks = statistics.quantiles(measured.latencies_ms, n=20)
    print(
        f"{name:26} cue p50 {marks[9]:4.1f} ms, p95 {marks[18]:4.1f} ms; "
        f"{measured.memory_mb:.1f} MB; started in {measured.start_s:.2f} s "
        f"({measured.start_cpu_s:.2f} s of CPU)",
        flush=True,
    )


async def main(cuts: int, cues: int, seed: int, program: str) -> None:
    logging.disable(logging.WARNING)  # Each cut is logged.
    async with AsyncExitStack() as stack:
        settings = Settings(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        database = stack.enter_context(Database(settings.database_url))
        migrate(database.engine)
        site = await stack.enter_async_context(school(database, settings))
        if cues:
            for profile in ("qtrobot", "jibo", "qtrobot-v3", "reachy-mini"):
                measured = await dialled_cost(site, profile, cues, program)
                _print_cost(f"{profile}, dialling out", measured)
            with servers.nats() as url:
                async with nats_bus.connect(url) as bus, bus.take(channels.ROBOT_ACTED, _ignore):
                    options = ["--nats", url, "--robot-id", "bench"]
                    measured = await cost(bus, "bench", "jibo", options, cues, program)
                    _print_cost("jibo, on NATS", measured)
        if cuts:
            tally = await cut_links(site, cuts, seed, CUT_PROFILES)
            print(
                f"{tally.cuts} cuts, {tally.games} games, {tally.speeches} speeches: {tally.stuck} "
                f"stuck, {tally.repeated} repeated, {tally.stale} stale. The screen took over "
                f"{len(tally.takeovers_s)} times, within {max(tally.takeovers_s, default=0):.2f} s."
            )
            raise SystemExit(bool(tally.stuck or tally.repeated or tally.stale))


async def _ignore(_: object) -> None:
    pass


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cuts", type=int, default=100)
    parser.add_argument("--cues", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--program", default=WORDRACER, help="the bridge's `wordracer`")
    asyncio.run(main(**vars(parser.parse_args())))

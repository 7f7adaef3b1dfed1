"""Seeded faults under load, and what must hold after them. Prints JSON; exits 1 if any does not.

Games are played on two replicas of each service, one bridge, three NATS servers, Redis and a
durable PostgreSQL, all local processes, while the faults of faults_kinds.py come one after another.
Every verdict shown must be stored once, and each cached model must match one rebuilt. A game is
stuck while its child waits and its state does not move. That time is not counted while PostgreSQL,
the bridge or NATS is away, but it is while a service's other replica should stand in.
"""

import argparse
import asyncio
import json
import re
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random

import sqlalchemy as sa

from benchmarks.faults_cluster import Cluster, page
from benchmarks.faults_kinds import Faults, nats_client
from wordracer.students.registry import DEFAULT_MODEL, load_model
from wordracer_services.contracts import channels
from wordracer_services.contracts.planning_pb2 import CachedModel
from wordracer_services.loadtest.clips import Clips
from wordracer_services.loadtest.measure import play, seated
from wordracer_services.loadtest.player import Player
from wordracer_services.loadtest.school import Server, administrators_token
from wordracer_services.runtime import redis_cache
from wordracer_services.runtime.cache import model_key
from wordracer_services.store import classes, evidence, robots, schema
from wordracer_services.store.database import Database
from wordracer_services.store.tables.access import tablets
from wordracer_services.store.tables.play import evidence as evidence_table

STUCK_S = 10.0
SETTLES_WITHIN_S = 60.0
LONGEST_RUN_S = 4 * 3600.0
POISONED = (channels.PLAYER_ACTED, channels.UTTERANCE_CAPTURED, channels.ROUND_WANTED)


@dataclass
class Findings:
    faults: int = 0
    attempts: int = 0
    verdicts_shown: int = 0
    not_stored_once: int = 0  # Shown, but missing or different in the record; or there twice.
    longest_wait_s: float = 0.0
    longest_stuck_s: float = 0.0  # A wait, less the time for which a part was away.
    games_not_playing_at_the_end: int = 0
    models_compared: int = 0
    models_that_differ: int = 0
    poison_sent: int = len(POISONED)
    poison_set_aside: int = 0

    @property
    def is_safe(self) -> bool:
        wrong = self.not_stored_once + self.models_that_differ + self.games_not_playing_at_the_end
        return not wrong and self.poison_set_aside >= self.poison_sent


async def run(
    folder: Path,
    clips: Clips,
    games: int,
    faults: int | Sequence[str],
    seed: int = 0,
    replicas: int = 2,
    nats_servers: int = 3,
) -> Findings:
    """`faults` is a list of kinds, or how many to deal from shuffled packs of every kind."""
    cluster, random, found = Cluster(folder, replicas, nats_servers), Random(seed), Findings()
    async with (
        _running(cluster) as (database, token, robot_id),
        cluster.balancer(Random(seed)) as url,
        seated(Server(url, token), games, clips) as players,
    ):
        await database.write(_bind_to_the_tablet, robot_id)
        breaker = Faults(cluster, players, random)
        kinds = breaker.kinds()
        if isinstance(faults, int):
            packs = (random.sample(list(kinds), len(kinds)) for _ in range(faults))
            faults = [name for pack in packs for name in pack][:faults]
        playing = asyncio.create_task(play(players, LONGEST_RUN_S))
        await _all_scored(players)
        for name in faults:
            print(f"{time.strftime('%X')} {found.faults + 1}: {name}", file=sys.stderr)
            await kinds[name]()
            await _compare_models(cluster, database, players, found)
            await asyncio.sleep(random.random())
            found.faults += 1
        await _all_scored(players)
        found.poison_set_aside, found.games_not_playing_at_the_end = await asyncio.gather(
            _poison(cluster), _all_scored(players)
        )
        _measure_waits(players, breaker.outages, found)
        for player in players:
            player.stops_s = 0
        await asyncio.wait([playing], timeout=STUCK_S)
        playing.cancel()
        await _compare_models(cluster, database, players, found)
        await database.read(_compare_verdicts, players, found)
    return found


@asynccontextmanager
async def _running(cluster: Cluster) -> AsyncIterator[tuple[Database, str, str]]:
    """Gives the record, an administrator's token and the id of the bridge's robot."""
    try:
        await asyncio.gather(*(server.start() for server in cluster.servers))
        with Database(cluster.database_url) as database:
            schema.migrate(database.engine)
            robot_id = await database.write(_add_robot)
            cluster.services["robot-bridge"][0].command += ["--robot-id", robot_id]
            await asyncio.gather(*(replica.start() for replica in cluster.replicas))
            yield database, await database.write(administrators_token), robot_id
    finally:
        await cluster.stop()


def _add_robot(connection: sa.Connection) -> str:
    return robots.add(connection, classes.add(connection, "Robots", 0), "Robot", 0)


def _bind_to_the_tablet(connection: sa.Connection, robot_id: str) -> None:
    robots.bind(connection, robot_id, connection.scalar(sa.select(tablets.c.id)))


async def _all_scored(players: Sequence[Player]) -> int:
    """Waits for a fresh verdict in every game, and gives how many had none."""
    began_s = time.monotonic()
    while players and time.monotonic() < began_s + SETTLES_WITHIN_S:
        await asyncio.sleep(0.5)
        players = [
            player
            for player in players
            if not any(a.verdict_s > began_s and a.is_scored for a in player.attempts[-9:])
        ]
    return len(players)


async def _poison(cluster: Cluster) -> int:
    """Sends messages that cannot be read, and gives how many were counted as set aside."""

    def set_aside() -> int:
        metrics = "".join(page(replica.port, "/metrics") for replica in cluster.replicas)
        return sum(map(int, re.findall(r'_total{result="set_aside".* (\d+)', metrics)))

    before, began_s = await asyncio.to_thread(set_aside), time.monotonic()
    async with nats_client(cluster) as client:
        for channel in POISONED:
            await client.jetstream().publish(channel.subject, b"\xff")
    count = 0
    while count < len(POISONED) and time.monotonic() < began_s + SETTLES_WITHIN_S:
        await asyncio.sleep(1)
        count = await asyncio.to_thread(set_aside) - before
    return count


async def _compare_models(
    cluster: Cluster, database: Database, players: Sequence[Player], found: Findings
) -> None:
    model = load_model(DEFAULT_MODEL)

    def differs(connection: sa.Connection, child_id: str, cached: CachedModel) -> bool:
        record = evidence.between(connection, child_id, 0, cached.evidence_count)
        rebuilt = model.dump(model.update(model.start(), record))
        return len(record) != cached.evidence_count or rebuilt != cached.state

    database.engine.dispose()  # Its connections may be from before a restart.
    async with redis_cache.connect(cluster.redis_url) as cache:
        for player in players:
            if stored := await cache.get(model_key(player.child_id)):
                cached = CachedModel.FromString(stored)
                found.models_compared += 1
                found.models_that_differ += await database.read(differs, player.child_id, cached)


def _compare_verdicts(
    connection: sa.Connection, players: Sequence[Player], found: Findings
) -> None:
    rows = sa.select(evidence_table.c["game_id", "attempt", "outcome"])
    stored = connection.execute(rows.where(evidence_table.c.attempt.is_not(None))).all()
    attempts = [attempt for player in players for attempt in player.attempts]
    shown = {(each.game_id, each.number, each.outcome) for each in attempts if each.is_scored}
    twice = len(stored) - len({(row.game_id, row.attempt) for row in stored})
    found.attempts, found.verdicts_shown = len(attempts), len(shown)
    found.not_stored_once = len(shown - set(map(tuple, stored))) + twice


def _measure_waits(
    players: Sequence[Player], outages: Sequence[tuple[float, float]], found: Findings
) -> None:
    for began_s, ended_s in (wait for player in players for wait in player.long_waits()):
        away_s = sum(max(min(ended_s, to_s) - max(began_s, from_s), 0) for from_s, to_s in outages)
        found.longest_wait_s = max(found.longest_wait_s, round(ended_s - began_s, 1))
        found.longest_stuck_s = max(found.longest_stuck_s, round(ended_s - began_s - away_s, 1))
        if ended_s - began_s - away_s > STUCK_S:
            since = time.strftime("%X", time.localtime(time.time() - time.monotonic() + began_s))
            print(f"Stuck from {since} for {ended_s - began_s:.1f} s", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=Path)
    parser.add_argument("--games", type=int, default=12)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--only", nargs="+", help="These kinds, in this order.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="A new folder, for the logs.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as throwaway:
        folder = given.keep or Path(throwaway)
        folder.mkdir(exist_ok=True)
        faults = given.only or given.faults
        found = asyncio.run(run(folder, Clips(given.clips, 30), given.games, faults, given.seed))
    print(json.dumps(vars(found)))
    sys.exit(not found.is_safe or found.longest_stuck_s > STUCK_S)


if __name__ == "__main__":
    main()

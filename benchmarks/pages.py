"""Times every page that the router offers to staff, for a large class in a large school.

python -m benchmarks.pages [--postgresql] [--attempts 100000] [--classes 100] [--requests 20]
"""

import argparse
import asyncio
import gc
import math
import re
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa

from tests.support import records, servers
from tests.support.site import Visitor, hosted
from wordracer.evaluation.learners import DAY_S
from wordracer.evaluation.studies.reading import examples, read_study
from wordracer.game.deck import deck_of
from wordracer.game.rules import Rules
from wordracer.lexicon.curriculum import curriculum
from wordracer_services.gateway.access import FILES, PROBES
from wordracer_services.runtime.settings import Settings
from wordracer_services.store import children, consents, demo, enrolments, games, schema, studies
from wordracer_services.store.database import Database
from wordracer_services.store.tables import people, play
from wordracer_services.student_model import service as student_model

FLOOR_MS = 300
CLASS, CLASS_SIZE = "large", 30
YEAR_S = 300 * DAY_S
NOT_PAGES = ("/api/", "/ws/", *PROBES, *FILES)

# A child's record, to be added to another's or again to their own, later in the year.
COPIES = sa.Table(
    "copies",
    sa.MetaData(),
    *(sa.Column(name, sa.Text) for name in ("source", "target", "tag")),
    sa.Column("after", sa.Integer),
    sa.Column("later_s", sa.Double),
)


class Timing(NamedTuple):
    first_ms: float
    p95_ms: float
    p95_cpu_ms: float


def replay(connection: sa.Connection, plan: list[dict[str, Any]]) -> None:
    """Makes each of these rows of COPIES, from the records as they stand."""
    COPIES.create(connection)
    connection.execute(COPIES.insert(), plan)
    rows, played, rounds, copy = play.evidence.c, play.games.c, play.rounds.c, COPIES.c

    def insert(table: sa.Table, source: sa.Join, **changed: Any) -> None:
        columns = [changed.get(column.name, column) for column in table.c]
        chosen = sa.select(*columns).select_from(source)
        connection.execute(table.insert().from_select(table.c, chosen))

    theirs = COPIES.join(play.games, played.child_id == copy.source)
    started = played.started_at_s + copy.later_s
    insert(play.games, theirs, id=played.id + copy.tag, child_id=copy.target, started_at_s=started)
    first = (rounds.game_id == played.id) & ~played.id.contains("-")  # Not those just copied.
    insert(play.rounds, theirs.join(play.rounds, first), game_id=rounds.game_id + copy.tag)
    insert(
        play.evidence,
        COPIES.join(play.evidence, rows.child_id == copy.source),
        child_id=copy.target,
        number=rows.number + copy.after,
        position=rows.position + copy.after,
        game_id=rows.game_id + copy.tag,
        at_s=rows.at_s + copy.later_s,
    )
    last = sa.select(sa.func.max(rows.number)).where(rows.child_id == people.children.c.id)
    connection.execute(people.children.update().values(evidence_count=last.scalar_subquery()))
    COPIES.drop(connection)


def count_attempts(connection: sa.Connection, class_id: str | None = None) -> int:
    counted = sa.select(sa.func.count()).select_from(play.evidence).filter_by(kind="said")
    if class_id:
        counted = counted.join(people.children).where(people.children.c.class_id == class_id)
    return connection.execute(counted).scalar_one()


def add_study(connection: sa.Connection, child_ids: list[str], now_s: float) -> str:
    study = read_study(examples()["pronunciation"].read_bytes())
    study_id = studies.add(connection, None, study, now_s)
    for child_id in child_ids:
        consents.record(connection, None, child_id, studies.consents_needed(study), now_s)
    enrolments.enrol(connection, None, study_id, child_ids, now_s)
    return study_id


def build(connection: sa.Connection, attempts: int, classes: int, size: int) -> dict[str, str]:
    """Gives the ids that fill the routes' addresses. The whole class is in the middle of a game."""
    now_s = time.time()
    demo.add_class(connection, CLASS, size, now_s - YEAR_S)
    roll = children.of_class(connection, CLASS)
    times = math.ceil(attempts / count_attempts(connection, CLASS)) - 1
    plan = [
        (child.id, child.id, turn * child.evidence_count, YEAR_S * turn / times)
        for child in roll
        for turn in range(1, times + 1)
    ]
    for number in range(1, classes):
        class_id = records.add_class(connection, f"Class {number}")
        records.add_staff(connection, "teacher", class_id)
        plan += [(c.id, records.add_child(connection, c.name, class_id), 0, YEAR_S) for c in roll]
    fields = ("source", "target", "after", "later_s")
    replay(
        connection, [dict(zip(fields, row, strict=True), tag=f"-{n}") for n, row in enumerate(plan)]
    )
    deck = deck_of(curriculum())
    game_id = connection.scalar(sa.select(play.games.c.id).filter_by(child_id=roll[0].id))
    for child in roll:
        games.open_game(connection, child.id, Rules(), deck, now_s)
    study_id = add_study(connection, [child.id for child in roll], now_s)
    if connection.dialect.name == "postgresql":  # As its autovacuum would have by now.
        connection.exec_driver_sql("ANALYZE")
    total, large = count_attempts(connection), count_attempts(connection, CLASS)
    print(f"{connection.dialect.name}: {large:,} attempts in the class, {total:,} in the school")
    ids = {"class_id": CLASS, "child_id": roll[0].id, "game_id": game_id, "round": "1"}
    return ids | {"study_id": study_id, "staff_id": records.add_staff(connection, "teacher", CLASS)}


async def time_page(visitor: Visitor, path: str, requests: int) -> Timing | None:
    """With `wait`, a report holds back until it is whole. None if this is no page."""
    taken = []
    for _ in range(requests + 1):
        wall_s, cpu_s = time.perf_counter(), time.process_time()
        reply = await visitor.get(f"{path}?wait=1", allow_redirects=False)
        taken.append((time.perf_counter() - wall_s, time.process_time() - cpu_s))
        assert reply.status < 500, path
        if (reply.status, reply.content_type) != (200, "text/html"):
            return None
        assert "is not answering" not in await reply.text(), path
    return Timing(1000 * taken[0][0], *(1000 * np.percentile(taken[1:], 95, axis=0)))


async def measure(
    url: str, attempts: int, classes: int, requests: int, size: int = CLASS_SIZE
) -> dict[str, Timing | None]:
    with tempfile.TemporaryDirectory() as folder, Database(url) as database:
        schema.migrate(database.engine)
        ids = await database.write(build, attempts, classes, size)
        async with (
            hosted(database, Settings(Path(folder))) as site,
            student_model.run(site.bus, site.cache, database),
        ):
            head = site.query(records.add_staff, "administrator")
            visitor = site.visitor(site.query(records.session_cookies, head))
            gc.freeze()  # As `wordracer serve` does once it has started.
            began_s = time.perf_counter()
            await visitor.read(f"/classes/{CLASS}/next")
            print(f"A first report, with an empty cache: {time.perf_counter() - began_s:.2f} s")
            routes = [r.resource.canonical for r in site.app.router.routes() if r.method == "GET"]
            return {
                route: await time_page(
                    visitor, re.sub(r"{(\w+)}", lambda name: ids.get(name[1], "1"), route), requests
                )
                for route in routes
                if not route.startswith(NOT_PAGES)
            }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--attempts", type=int, default=100_000)
    parser.add_argument("--classes", type=int, default=100)
    parser.add_argument("--requests", type=int, default=20)
    options = parser.parse_args()
    with ExitStack() as stack:
        if options.postgresql:
            url = servers.new_database(stack.enter_context(servers.postgres()))
        else:
            url = f"sqlite:///{stack.enter_context(tempfile.TemporaryDirectory())}/school.db"
        timings = asyncio.run(measure(url, options.attempts, options.classes, options.requests))
    timed = {route: timing for route, timing in timings.items() if timing}
    print(f"{'ms: first':>9} {'p95':>6} {'p95 CPU':>8}")
    for route, timing in sorted(timed.items(), key=lambda each: -each[1].p95_ms):
        print(f"{timing.first_ms:9.0f} {timing.p95_ms:6.0f} {timing.p95_cpu_ms:8.0f}  {route}")
    print("Gave this administrator no page:", ", ".join(sorted(timings.keys() - timed.keys())))
    print(f"Slowest p95: {max(each.p95_ms for each in timed.values()):.0f} ms (floor {FLOOR_MS})")


if __name__ == "__main__":
    main()

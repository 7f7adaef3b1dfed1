"""A school's database: classes that have played for weeks, one that has for a year, and a study.

Simulated children play one class's games, which are then copied. The school has no administrator.
"""

import math
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from tests.support import records
from tests.support import studies as small_study
from wordracer.evaluation.learners import DAY_S
from wordracer.evaluation.studies.record import zip_record
from wordracer.game.deck import deck_of
from wordracer.game.rules import Rules
from wordracer.lexicon.curriculum import curriculum
from wordracer_services.store import children, demo, games, schema, study_records
from wordracer_services.store.database import Database
from wordracer_services.store.tables import people, play

CLASS = "large"
YEAR_S = 300 * DAY_S
IDLE = 3  # The rest of the class are in the middle of a game.

# A child's record, to be added to another's or again to their own, later in the year.
COPIES = sa.Table(
    "copies",
    sa.MetaData(),
    *(sa.Column(name, sa.Text) for name in ("source", "target", "tag")),
    sa.Column("after", sa.Integer),
    sa.Column("later_s", sa.Double),
)


@dataclass(frozen=True)
class School:
    url: str
    size: str
    playing: list[children.Child]
    idle: list[children.Child]
    study_id: str
    participants: list[str]
    study_export: Path


def build_school(
    url: str, folder: Path, classes: int, class_size: int, attempts: int, participants: int
) -> School:
    """`attempts` are those of the class that has played for a year."""
    with Database(url) as database:
        schema.migrate(database.engine)
        with database.engine.begin() as connection:
            roll = _add_classes(connection, classes, class_size, attempts)
            for child in roll[IDLE:]:
                games.open_game(connection, child.id, Rules(), deck_of(curriculum()), time.time())
            enrolled = small_study.new_children(connection, participants)
            study_id = small_study.start_study(connection, enrolled)
            for child_id in enrolled * 2:  # Once for each phase.
                small_study.play(connection, child_id)
            small_study.clips_of(connection, study_id)
            export = folder / "study.zip"
            export.write_bytes(zip_record(study_records.export(connection, study_id)))
            if connection.dialect.name == "postgresql":  # As its autovacuum would have by now.
                connection.exec_driver_sql("ANALYZE")
            size = f"school of {_count_attempts(connection):,} attempts"
    return School(url, size, roll[IDLE:], roll[:IDLE], study_id, enrolled, export)


def _add_classes(
    connection: sa.Connection, classes: int, size: int, attempts: int
) -> list[children.Child]:
    demo.add_class(connection, CLASS, size, time.time() - YEAR_S)
    roll = children.of_class(connection, CLASS)
    times = math.ceil(attempts / _count_attempts(connection)) - 1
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
    _copy_records(
        connection, [dict(zip(fields, row, strict=True), tag=f"-{n}") for n, row in enumerate(plan)]
    )
    return roll


def _copy_records(connection: sa.Connection, plan: list[dict[str, Any]]) -> None:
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


def _count_attempts(connection: sa.Connection) -> int:
    counted = sa.select(sa.func.count()).select_from(play.evidence).filter_by(kind="said")
    return connection.execute(counted).scalar_one()

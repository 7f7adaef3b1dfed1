"""Evidence as a tidy table, which `fit` and `predict` read."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Literal

import sqlalchemy as sa

from wordracer.tables.write import csv_chunks
from wordracer_services.store import children, consents
from wordracer_services.store.tables import people
from wordracer_services.store.tables.play import evidence

# "research" is pseudonyms, of only the children whose consent covers it.
Naming = Literal["pseudonyms", "names", "research"]

PAGE = 2_000
_COLUMNS = evidence.c[
    "word", "kind", "score", "choices", "just_heard", "other_word", "by_adult", "phones",
    "phoneme_scores", "heard", "outcome", "activity", "game_id", "round", "scorer_version",
]  # fmt: skip
_PAGE = (
    sa.select(evidence.c.number, evidence.c.at_s, *_COLUMNS)
    .where(evidence.c.child_id == sa.bindparam("child"), evidence.c.number > sa.bindparam("after"))
    .where(evidence.c.current)
    .order_by(evidence.c.number)
    .limit(PAGE)
)


def evidence_csv(
    engine: sa.Engine, whose: sa.ColumnElement[bool], naming: Naming, *, bom: bool = False
) -> Iterator[str]:
    """Read a page at a time, so that a slow download holds neither memory nor a transaction."""
    named = ("name", "class") if naming == "names" else ()
    header = ("child", *named, "age_months", "time", *(column.name for column in _COLUMNS))
    if naming == "research":
        whose &= consents.given("research")
    reading = engine.execution_options(reading=True)
    return csv_chunks(header, _rows(reading, whose, bool(named)), bom=bom)


def _rows(
    engine: sa.Engine, whose: sa.ColumnElement[bool], named: bool
) -> Iterator[tuple[object, ...]]:
    with engine.connect() as connection:
        chosen = children.matching(connection, whose)
        classes = {row.id: row.name for row in connection.execute(sa.select(people.classes))}
    if not named:  # The order of names would give them away.
        chosen.sort(key=lambda child: child.id)
    for child in chosen:
        # An id is hexadecimal, which a spreadsheet could take for a number.
        who = (f"c{child.id}", *((child.name, classes.get(child.class_id)) if named else ()))
        after = 0
        while after < child.evidence_count:
            with engine.connect() as connection:
                page = connection.execute(_PAGE, {"child": child.id, "after": after}).all()
            for row in page:
                time = datetime.fromtimestamp(row[1], UTC).isoformat(timespec="milliseconds")
                yield (*who, child.age_months(row[1]), time, *row[2:])
            after = page[-1].number if len(page) == PAGE else child.evidence_count

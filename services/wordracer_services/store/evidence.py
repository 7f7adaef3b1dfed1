"""Each child's numbered evidence."""

from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from wordracer.students.evidence import LEFT_OUT, Evidence, parse_sounds
from wordracer_services.store.tables.people import children
from wordracer_services.store.tables.play import evidence

# Taking numbers locks the child's row, so a child's evidence commits in the order of its numbers.
_TAKE_NUMBERS = (
    children.update()
    .where(children.c.id == sa.bindparam("child"))
    .values(evidence_count=children.c.evidence_count + sa.bindparam("count"))
    .returning(children.c.evidence_count)
)
# In the order of `Evidence`, whose sounds take three columns.
_FIELDS = evidence.c[
    "word", "kind", "score", "phones", "phoneme_scores", "heard",
    "choices", "just_heard", "other_word", "by_adult", "at_s",
]  # fmt: skip
_BETWEEN = (
    sa.select(*_FIELDS)
    .where(
        evidence.c.child_id == sa.bindparam("child"),
        evidence.c.number > sa.bindparam("after"),
        evidence.c.number <= sa.bindparam("until"),
        evidence.c.current,
    )
    .order_by(evidence.c.position)
)


def as_row(observed: Evidence, activity: str, **source: Any) -> dict[str, Any]:
    """`source` gives other columns, such as game_id, round, attempt and outcome."""
    return {
        **dict.fromkeys(("game_id", "round", "attempt", "outcome")),
        "scorer_version": "",
        **source,
        "activity": activity,
        "word": observed.word,
        "kind": observed.kind,
        "score": observed.score,
        "phones": " ".join(sound.phoneme for sound in observed.sounds),
        "phoneme_scores": " ".join(f"{sound.score:.4f}" for sound in observed.sounds),
        "heard": " ".join(sound.heard or LEFT_OUT for sound in observed.sounds),
        "choices": observed.choices,
        "just_heard": observed.just_heard,
        "other_word": observed.other_word,
        "by_adult": observed.by_adult,
        "at_s": observed.at_s,
    }


def append(connection: sa.Connection, child_id: str, rows: Sequence[Mapping[str, Any]]) -> None:
    numbered = [
        {"position": number, **row, "child_id": child_id, "number": number}
        for number, row in enumerate(rows, _take_numbers(connection, child_id, len(rows)))
    ]
    connection.execute(evidence.insert(), numbered)


def withdraw(connection: sa.Connection, child_id: str, which: sa.ColumnElement[bool]) -> int:
    """How many rows stopped counting. They stay in the record, and the child's model is rebuilt."""
    _revise(connection, child_id)
    standing = evidence.update().where(evidence.c.child_id == child_id, evidence.c.current, which)
    return connection.execute(standing.values(current=False)).rowcount


def correct(
    connection: sa.Connection, child_id: str, position: int, row: Mapping[str, Any]
) -> None:
    withdraw(connection, child_id, evidence.c.position == position)
    append(connection, child_id, [{**row, "position": position}])


def move(connection: sa.Connection, game_id: str, from_child: str, to_child: str) -> None:
    """No copy stays behind, since erasing the child who played would not reach it."""
    for child_id in sorted((from_child, to_child)):  # One order of locks, so no deadlock.
        _revise(connection, child_id)
    taking = evidence.delete().filter_by(game_id=game_id).returning(evidence)
    rows = sorted(connection.execute(taking), key=lambda row: row.number)
    if rows:
        first = _take_numbers(connection, to_child, len(rows))
        numbers = {row.number: number for number, row in enumerate(rows, first)}
        moved = [
            row._asdict()
            | {"child_id": to_child, "number": numbers[row.number]}
            | {"position": numbers[row.position]}
            for row in rows
        ]
        connection.execute(evidence.insert(), moved)


def between(connection: sa.Connection, child_id: str, after: int, until: int) -> list[Evidence]:
    """The evidence that still stands, numbered above `after` and up to `until`, in order."""
    rows = connection.execute(_BETWEEN, {"child": child_id, "after": after, "until": until})
    return [
        Evidence(word, kind, score, parse_sounds(phones, scores, heard), *rest)
        for word, kind, score, phones, scores, heard, *rest in rows
    ]


def _take_numbers(connection: sa.Connection, child_id: str, count: int) -> int:
    """The first of them."""
    last: int = connection.execute(_TAKE_NUMBERS, {"child": child_id, "count": count}).scalar_one()
    return last - count + 1


def _revise(connection: sa.Connection, child_id: str) -> None:
    raising = children.update().filter_by(id=child_id).values(revision=children.c.revision + 1)
    connection.execute(raising)

"""Each child's numbered evidence."""

from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from wordracer.students.evidence import Evidence, Sound
from wordracer_services.store.tables.people import children
from wordracer_services.store.tables.play import evidence

LEFT_OUT = "-"

# Taking numbers locks the child's row, so a child's evidence commits in the order of its numbers.
_TAKE_NUMBERS = (
    children.update()
    .where(children.c.id == sa.bindparam("child"))
    .values(evidence_count=children.c.evidence_count + sa.bindparam("count"))
    .returning(children.c.evidence_count)
)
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
    """`source` gives any of game_id, round, attempt, outcome, scorer_version and position."""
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
    last = connection.execute(_TAKE_NUMBERS, {"child": child_id, "count": len(rows)}).scalar_one()
    numbered = [
        {"position": number, **row, "child_id": child_id, "number": number}
        for number, row in enumerate(rows, last - len(rows) + 1)
    ]
    connection.execute(evidence.insert(), numbered)


def between(connection: sa.Connection, child_id: str, after: int, until: int) -> list[Evidence]:
    """The evidence that still stands, numbered above `after` and up to `until`, in order."""
    rows = connection.execute(_BETWEEN, {"child": child_id, "after": after, "until": until})
    return [
        Evidence(word, kind, score, sounds(phones, scores, heard), *rest)
        for word, kind, score, phones, scores, heard, *rest in rows
    ]


def sounds(phones: str, scores: str, heard: str) -> tuple[Sound, ...]:
    return tuple(
        Sound(phoneme, float(score), None if said == LEFT_OUT else said)
        for phoneme, score, said in zip(phones.split(), scores.split(), heard.split(), strict=True)
    )

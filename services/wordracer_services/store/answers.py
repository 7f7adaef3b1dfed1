"""The evidence that still stands, read for reports."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import sqlalchemy as sa

from wordracer.reports.answers import Answer, Saying
from wordracer.reports.sounds import RECENT_WORDS
from wordracer.scoring.verdict import is_right
from wordracer.students.evidence import LEFT_OUT
from wordracer_services.store.tables.people import children
from wordracer_services.store.tables.play import evidence

FIELDS = evidence.c[
    "word", "kind", "score", "phones", "phoneme_scores", "heard",
    "just_heard", "other_word", "by_adult", "at_s",
]  # fmt: skip

_STANDING = sa.select(*FIELDS).where(
    evidence.c.child_id == sa.bindparam("child"), evidence.c.current
)
_ALL = _STANDING.order_by(evidence.c.number)
_LATEST_SPOKEN = (
    _STANDING.where(evidence.c.phones != "", ~evidence.c.other_word)
    .order_by(evidence.c.number.desc())
    .limit(RECENT_WORDS)
)
_ABOUT = _STANDING.where(evidence.c.word.in_(sa.bindparam("words")))


def who_answered(connection: sa.Connection, class_id: str) -> set[str]:
    """Not a child whose only game was moved or discarded."""
    answer = sa.select(evidence.c.number).where(
        evidence.c.child_id == children.c.id, evidence.c.current, evidence.c.kind != "shown"
    )
    answered = answer.limit(1).scalar_subquery().is_not(None)  # An EXISTS may read every row.
    chosen = sa.select(children.c.id).filter_by(class_id=class_id).where(answered)
    return set(connection.scalars(chosen))


def of_child(connection: sa.Connection, child_id: str) -> list[Answer]:
    """In order of time, wherever a correction or a moved game was numbered."""
    return _by_time(connection.execute(_ALL, {"child": child_id}).all())


def latest_spoken(connection: sa.Connection, child_id: str) -> list[Answer]:
    """The last RECENT_WORDS to be recorded that tell of sounds."""
    return _by_time(connection.execute(_LATEST_SPOKEN, {"child": child_id}).all())


def about(connection: sa.Connection, child_id: str, words: Sequence[str]) -> list[Answer]:
    return _by_time(connection.execute(_ABOUT, {"child": child_id, "words": words}).all())


def as_answer(fields: Sequence[Any]) -> Answer:
    word, kind, score, phones, scores, heard, just_heard, other_word, by_adult, at_s = fields
    saying = None
    if phones and not other_word:
        saying = _saying(phones, heard, tuple(map(is_right, map(float, scores.split()))))
    return Answer(word, kind, score, saying, just_heard, other_word, by_adult, at_s)


def _by_time(rows: Iterable[Sequence[Any]]) -> list[Answer]:
    return sorted(map(as_answer, rows), key=lambda answer: answer.at_s)


@lru_cache(maxsize=16_384)
def _saying(phones: str, heard: str, right: tuple[bool, ...]) -> Saying:
    said = [None if each == LEFT_OUT else each for each in heard.split()]
    return Saying.of(phones.split(), said, right)

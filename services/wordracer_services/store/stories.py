"""The words that children used in their stories, each story counted once."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from wordracer.lexicon.story import StoryWord
from wordracer.students.evidence import Evidence
from wordracer_services.store import evidence
from wordracer_services.store.tables import play
from wordracer_services.store.tables.curriculum import stories
from wordracer_services.store.tables.people import children

ACTIVITY = "story"


@dataclass(frozen=True)
class Story:
    id: str
    lemmas: list[str]
    last_evidence: int
    added_at_s: float


def add(
    connection: sa.Connection, child_id: str, words: Sequence[StoryWord], now_s: float
) -> tuple[str, bool]:
    """Its id, and whether it is new. Words are sorted, so that the record does not retell it."""
    counted = sorted((each.word, each.uses) for each in words)
    story_id = hashlib.sha256(f"{child_id} {counted}".encode()).hexdigest()[:24]
    before = _lock(connection, child_id)
    if get(connection, child_id, story_id):
        return story_id, False
    lemmas = sorted({each.lemma for each in words})
    used = (Evidence(lemma, "used", at_s=now_s) for lemma in lemmas)
    evidence.append(connection, child_id, [evidence.as_row(each, ACTIVITY) for each in used])
    row = {"id": story_id, "lemmas": "\n".join(lemmas), "last_evidence": before + len(lemmas)}
    connection.execute(stories.insert().values(**row, child_id=child_id, added_at_s=now_s))
    return story_id, True


def take_back(connection: sa.Connection, child_id: str, story_id: str) -> None:
    """For a story that was given to the wrong child."""
    _lock(connection, child_id)
    if story := get(connection, child_id, story_id):
        first = story.last_evidence - len(story.lemmas) + 1
        its = play.evidence.c.position.between(first, story.last_evidence)
        evidence.withdraw(connection, child_id, its)
        connection.execute(stories.delete().filter_by(child_id=child_id, id=story_id))


def get(connection: sa.Connection, child_id: str, story_id: str) -> Story | None:
    return next(iter(_having(connection, child_id=child_id, id=story_id)), None)


def of_child(connection: sa.Connection, child_id: str) -> list[Story]:
    """The latest first."""
    return _having(connection, child_id=child_id)


def _having(connection: sa.Connection, **values: str) -> list[Story]:
    theirs = sa.select(stories).filter_by(**values)
    rows = connection.execute(theirs.order_by(stories.c.last_evidence.desc()))
    return [
        Story(row.id, row.lemmas.split("\n"), row.last_evidence, row.added_at_s) for row in rows
    ]


def _lock(connection: sa.Connection, child_id: str) -> int:
    """How much evidence the child has."""
    counting = sa.select(children.c.evidence_count).filter_by(id=child_id).with_for_update()
    return int(connection.execute(counting).scalar_one())

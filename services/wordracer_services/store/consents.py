"""What each child's parent or guardian has agreed to."""

from collections import defaultdict
from collections.abc import Collection
from typing import Literal

import sqlalchemy as sa

from wordracer_services.store import audit
from wordracer_services.store.staff import Member
from wordracer_services.store.tables.people import children
from wordracer_services.store.tables.play import games
from wordracer_services.store.tables.privacy import consents

Purpose = Literal["audio", "research", "outside"]
PURPOSES: dict[Purpose, str] = {
    "audio": "Keeping recordings",
    "research": "Rating and research",
    "outside": "Scoring by an outside service",
}

_OF_PLAYER = (
    sa.select(consents.c.purpose)
    .join(games, games.c.child_id == consents.c.child_id)
    .where(games.c.id == sa.bindparam("game"))
)


def given(purpose: Purpose, child_id: sa.ColumnElement[str] = children.c.id) -> sa.Exists:
    """For the WHERE of a query."""
    return sa.exists().where(consents.c.child_id == child_id, consents.c.purpose == purpose)


def of_child(connection: sa.Connection, child_id: str) -> set[Purpose]:
    return set(connection.scalars(sa.select(consents.c.purpose).filter_by(child_id=child_id)))


def of_player(connection: sa.Connection, game_id: str) -> set[Purpose]:
    """A guest has given none."""
    return set(connection.scalars(_OF_PLAYER, {"game": game_id}))


def of_class(connection: sa.Connection, class_id: str) -> defaultdict[str, set[Purpose]]:
    found: defaultdict[str, set[Purpose]] = defaultdict(set)
    in_class = sa.select(consents).join(children).where(children.c.class_id == class_id)
    for row in connection.execute(in_class):
        found[row.child_id].add(row.purpose)
    return found


def record(
    connection: sa.Connection,
    member: Member | None,
    child_id: str,
    purposes: Collection[Purpose],
    now_s: float,
) -> set[Purpose]:
    """Make these the child's consents, and give those withdrawn. Recordings go with theirs."""
    before = of_child(connection, child_id)
    for purpose, name in PURPOSES.items():
        key = {"child_id": child_id, "purpose": purpose}
        if purpose in purposes and purpose not in before:
            by = {"recorded_at_s": now_s, "recorded_by": audit.signature(member)}
            connection.execute(consents.insert(), key | by)
            audit.note(connection, member, "recorded consent", child_id, name)
        elif purpose in before and purpose not in purposes:
            connection.execute(consents.delete().filter_by(**key))
            audit.note(connection, member, audit.WITHDREW, child_id, name)
    return before.difference(purposes)

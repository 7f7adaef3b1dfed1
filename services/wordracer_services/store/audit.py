"""The log of who heard, exported, corrected or erased what."""

import hashlib
import time
from dataclasses import dataclass

import sqlalchemy as sa

from wordracer_services.store.staff import Member
from wordracer_services.store.tables.base import new_id
from wordracer_services.store.tables.people import children
from wordracer_services.store.tables.privacy import audit

ERASED = "erased"
WITHDREW = "withdrew consent"
BACKED_UP = "made a backup"


@dataclass(frozen=True)
class Entry:
    at_s: float
    who: str
    action: str
    child: str | None  # Their name today.
    detail: str


def mark(child_id: str) -> str:
    """Stands for a child in the log. It finds them in a backup, but does not give their id back."""
    return hashlib.sha256(child_id.encode()).hexdigest()[:24]


def signature(member: Member | None) -> str:
    return member.username if member else "the command line"


def note(
    connection: sa.Connection,
    member: Member | None,
    action: str,
    child_id: str | None = None,
    detail: str = "",
) -> None:
    """`detail` must hold no child's name, since the log outlives an erasure."""
    row = {"id": new_id(), "at_s": time.time(), "who": signature(member), "action": action}
    connection.execute(
        audit.insert(), row | {"child": child_id and mark(child_id), "detail": detail}
    )


def count(connection: sa.Connection, action: str) -> int:
    counting = sa.select(sa.func.count(audit.c.id)).filter_by(action=action)
    return connection.execute(counting).scalar_one()


def last_backup_s(connection: sa.Connection) -> float | None:
    newest = sa.select(sa.func.max(audit.c.at_s)).filter_by(action=BACKED_UP)
    return connection.execute(newest).scalar()


def latest(
    connection: sa.Connection, most: int, before_s: float, child_id: str | None = None
) -> list[Entry]:
    named = sa.select(children.c.id, children.c.name)
    chosen = sa.select(audit).where(audit.c.at_s < before_s).order_by(audit.c.at_s.desc())
    if child_id:
        named, chosen = named.filter_by(id=child_id), chosen.filter_by(child=mark(child_id))
    names = {mark(row.id): row.name for row in connection.execute(named)}
    return [
        Entry(
            row.at_s,
            row.who,
            row.action,
            row.child and names.get(row.child, "An erased child"),
            row.detail,
        )
        for row in connection.execute(chosen.limit(most))
    ]

"""Queries about children."""

from dataclasses import dataclass
from datetime import UTC, datetime

import sqlalchemy as sa

from wordracer_services.store.tables.base import new_id
from wordracer_services.store.tables.people import children


@dataclass(frozen=True)
class Child:
    id: str
    name: str
    birth_month: str | None
    created_at_s: float
    evidence_count: int
    revision: int

    def age_months(self, at_s: float) -> int | None:
        if not self.birth_month:
            return None
        year, month = map(int, self.birth_month.split("-"))
        then = datetime.fromtimestamp(at_s, UTC)
        return 12 * (then.year - year) + then.month - month


_ONE = sa.select(children).where(children.c.id == sa.bindparam("id"))


def add(connection: sa.Connection, name: str, now_s: float) -> str:
    child_id = new_id()
    connection.execute(children.insert().values(id=child_id, name=name, created_at_s=now_s))
    return child_id


def get(connection: sa.Connection, child_id: str) -> Child | None:
    row = connection.execute(_ONE, {"id": child_id}).first()
    return Child(**row._mapping) if row else None


def everyone(connection: sa.Connection) -> list[Child]:
    rows = connection.execute(sa.select(children).order_by(children.c.name))
    return [Child(**row._mapping) for row in rows]

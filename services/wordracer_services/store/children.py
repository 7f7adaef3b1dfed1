"""Queries about children."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime

import sqlalchemy as sa

from wordracer.lexicon.assets import avatars
from wordracer_services.store.tables.base import new_id
from wordracer_services.store.tables.people import children


@dataclass(frozen=True)
class Child:
    id: str
    class_id: str
    school_id: str | None
    name: str
    birth_month: str | None
    picture: str
    created_at_s: float
    dialect: str | None
    allowed_errors: str | None
    turn_minutes: int | None
    evidence_count: int
    revision: int

    def age_months(self, at_s: float) -> int | None:
        if not self.birth_month:
            return None
        year, month = map(int, self.birth_month.split("-"))
        then = datetime.fromtimestamp(at_s, UTC)
        return 12 * (then.year - year) + then.month - month


_ONE = sa.select(children).where(children.c.id == sa.bindparam("id"))


def add(
    connection: sa.Connection,
    class_id: str,
    name: str,
    now_s: float,
    birth_month: str | None = None,
) -> str:
    child_id = new_id()
    row = {"id": child_id, "class_id": class_id, "name": name, "birth_month": birth_month}
    picture = take_picture(pictures_in(connection, class_id))
    connection.execute(children.insert(), {**row, "picture": picture, "created_at_s": now_s})
    return child_id


def get(connection: sa.Connection, child_id: str) -> Child | None:
    row = connection.execute(_ONE, {"id": child_id}).first()
    return Child(**row._mapping) if row else None


def matching(connection: sa.Connection, condition: sa.ColumnElement[bool]) -> list[Child]:
    """In order of name."""
    rows = connection.execute(sa.select(children).where(condition))
    found = [Child(**row._mapping) for row in rows]
    return sorted(found, key=lambda child: (child.name.casefold(), child.created_at_s, child.id))


def of_class(connection: sa.Connection, class_id: str) -> list[Child]:
    return matching(connection, children.c.class_id == class_id)


def change(connection: sa.Connection, child: Child, /, **values: object) -> None:
    if values.get("birth_month", child.birth_month) != child.birth_month:
        values["revision"] = children.c.revision + 1
    if (class_id := str(values.get("class_id", child.class_id))) != child.class_id:
        used = pictures_in(connection, class_id)
        if used[child.picture]:
            values["picture"] = take_picture(used)
    connection.execute(children.update().where(children.c.id == child.id).values(values))


def pictures_in(connection: sa.Connection, class_id: str) -> Counter[str]:
    used = sa.select(children.c.picture).where(children.c.class_id == class_id)
    return Counter(connection.scalars(used))


def take_picture(used: Counter[str]) -> str:
    """One that no classmate has, while there are any."""
    picture = min(avatars(), key=used.__getitem__)
    used[picture] += 1
    return picture

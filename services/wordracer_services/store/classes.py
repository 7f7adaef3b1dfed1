"""Queries about classes."""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from wordracer.errors import WordRacerError
from wordracer_services.store.tables.base import new_id
from wordracer_services.store.tables.people import children, classes


@dataclass(frozen=True)
class SchoolClass:
    id: str
    name: str
    created_at_s: float
    dialect: str
    allowed_errors: str
    turn_minutes: int


_ONE = sa.select(classes).where(classes.c.id == sa.bindparam("id"))


def add(connection: sa.Connection, name: str, now_s: float) -> str:
    class_id = new_id()
    connection.execute(classes.insert(), {"id": class_id, "name": name, "created_at_s": now_s})
    return class_id


def get(connection: sa.Connection, class_id: str) -> SchoolClass | None:
    row = connection.execute(_ONE, {"id": class_id}).first()
    return SchoolClass(**row._mapping) if row else None


def matching(connection: sa.Connection, condition: sa.ColumnElement[bool]) -> list[SchoolClass]:
    rows = connection.execute(sa.select(classes).where(condition))
    found = [SchoolClass(**row._mapping) for row in rows]
    return sorted(found, key=lambda each: (each.name.casefold(), each.created_at_s))


def change(connection: sa.Connection, class_id: str, **values: Any) -> None:
    connection.execute(classes.update().where(classes.c.id == class_id).values(values))


def sizes(connection: sa.Connection) -> dict[str, int]:
    counting = sa.select(children.c.class_id, sa.func.count()).group_by(children.c.class_id)
    return dict(connection.execute(counting).all())


def remove(connection: sa.Connection, class_id: str) -> None:
    if connection.scalar(sa.select(sa.exists().where(children.c.class_id == class_id))):
        raise WordRacerError("This class still has children. Move or erase them first.")
    connection.execute(classes.delete().where(classes.c.id == class_id))

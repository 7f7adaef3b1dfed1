"""Queries about the tablets that have joined a class."""

from dataclasses import dataclass
from itertools import count

import sqlalchemy as sa

from wordracer_services.store import passes
from wordracer_services.store.tables.access import tablets
from wordracer_services.store.tables.base import new_id


@dataclass(frozen=True)
class Tablet:
    id: str
    class_id: str
    name: str
    joined_at_s: float
    seen_at_s: float


_TABLETS = sa.select(*(tablets.c[name] for name in Tablet.__annotations__))
_HOLDER = _TABLETS.where(tablets.c.digest == sa.bindparam("digest"))


def add(connection: sa.Connection, class_id: str, now_s: float) -> str:
    """Gives the secret that the tablet keeps."""
    taken = {tablet.name for tablet in of_class(connection, class_id)}
    name = next(name for number in count(1) if (name := f"Tablet {number}") not in taken)
    secret = passes.new_secret()
    row = {"id": new_id(), "digest": passes.digest(secret), "class_id": class_id, "name": name}
    connection.execute(tablets.insert(), {**row, "joined_at_s": now_s, "seen_at_s": now_s})
    return secret


def holder(connection: sa.Connection, secret: str) -> Tablet | None:
    row = connection.execute(_HOLDER, {"digest": passes.digest(secret)}).first()
    return Tablet(*row) if row else None


def of_class(connection: sa.Connection, class_id: str) -> list[Tablet]:
    listed = _TABLETS.filter_by(class_id=class_id).order_by(tablets.c.joined_at_s)
    return [Tablet(*row) for row in connection.execute(listed)]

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


def change(connection: sa.Connection, class_id: str, tablet_id: str, /, **values: object) -> None:
    connection.execute(tablets.update().filter_by(id=tablet_id, class_id=class_id).values(values))


def revoke(connection: sa.Connection, class_id: str, tablet_id: str) -> None:
    """The class's codes go too, or the tablet could join again from its history."""
    connection.execute(tablets.delete().filter_by(id=tablet_id, class_id=class_id))
    passes.revoke(connection, kind="join", class_id=class_id)


def join(connection: sa.Connection, class_id: str, held: str | None, now_s: float) -> str:
    """A device that joins its class again stays one tablet. One of another class leaves that."""
    if held and (tablet := holder(connection, held)):
        if tablet.class_id == class_id:
            return held
        connection.execute(tablets.delete().filter_by(id=tablet.id))
    return add(connection, class_id, now_s)

"""Queries about the adults who sign in."""

from dataclasses import dataclass
from typing import Literal

import sqlalchemy as sa

from wordracer.errors import WordRacerError
from wordracer_services.store import passes
from wordracer_services.store.tables import access
from wordracer_services.store.tables.access import staff
from wordracer_services.store.tables.base import new_id

Role = Literal["administrator", "teacher", "rater"]
ROLES: dict[Role, str] = {
    "teacher": "Teacher or therapist",
    "rater": "Rater",
    "administrator": "Administrator",
}


@dataclass(frozen=True)
class Member:
    id: str
    username: str
    name: str
    role: Role


_MEMBERS = sa.select(staff.c.id, staff.c.username, staff.c.name, staff.c.role)
_HOLDER = _MEMBERS.join(access.passes).where(passes.IS_VALID)


def add(connection: sa.Connection, username: str, name: str, role: Role, now_s: float) -> str:
    if named(connection, username):
        raise WordRacerError(f"Someone already signs in as {username}. Choose another name.")
    staff_id = new_id()
    row = {"id": staff_id, "username": username.casefold(), "name": name, "role": role}
    connection.execute(staff.insert(), {**row, "created_at_s": now_s})
    return staff_id


def matching(connection: sa.Connection, condition: sa.ColumnElement[bool]) -> list[Member]:
    found = [Member(*row) for row in connection.execute(_MEMBERS.where(condition))]
    return sorted(found, key=lambda member: member.name.casefold())


def get(connection: sa.Connection, staff_id: str) -> Member | None:
    return next(iter(matching(connection, staff.c.id == staff_id)), None)


def named(connection: sa.Connection, username: str) -> Member | None:
    return next(iter(matching(connection, staff.c.username == username.casefold())), None)


def everyone(connection: sa.Connection) -> list[Member]:
    return matching(connection, sa.true())


def teachers(connection: sa.Connection) -> list[Member]:
    return matching(connection, staff.c.role == "teacher")


def holder(
    connection: sa.Connection, kind: passes.Kind, secret: str, now_s: float
) -> Member | None:
    row = connection.execute(_HOLDER, passes.presented(kind, secret, now_s)).first()
    return Member(*row) if row else None

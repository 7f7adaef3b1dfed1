"""Secrets that let their holder in. Each is shown once, and found again by its digest."""

import hashlib
import secrets
from dataclasses import dataclass
from typing import Literal

import sqlalchemy as sa

from wordracer_services.store.tables.access import passes
from wordracer_services.store.tables.base import new_id

Kind = Literal["session", "token", "first_administrator", "password", "join"]

HOUR_S = 3600
LIFETIMES_S: dict[Kind, int | None] = {
    "session": 12 * HOUR_S,
    "token": None,
    "first_administrator": 7 * 24 * HOUR_S,
    "password": 7 * 24 * HOUR_S,
    "join": HOUR_S,
}


@dataclass(frozen=True)
class Pass:
    id: str
    staff_id: str | None
    class_id: str | None
    label: str
    created_at_s: float


_PASSES = sa.select(*(passes.c[name] for name in Pass.__annotations__))
IS_VALID = sa.and_(
    passes.c.digest == sa.bindparam("presented"),
    passes.c.kind == sa.bindparam("wanted"),
    sa.or_(passes.c.expires_at_s.is_(None), passes.c.expires_at_s > sa.bindparam("now_s")),
)


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def digest(secret: str) -> str:
    """A fast hash is enough, since a secret of 192 random bits cannot be guessed."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def presented(kind: Kind, secret: str, now_s: float) -> dict[str, object]:
    """The parameters of `IS_VALID`."""
    return {"presented": digest(secret), "wanted": kind, "now_s": now_s}


def issue(
    connection: sa.Connection,
    kind: Kind,
    now_s: float,
    staff_id: str | None = None,
    class_id: str | None = None,
    label: str = "",
) -> str:
    connection.execute(passes.delete().where(passes.c.expires_at_s < now_s))
    secret, lifetime_s = new_secret(), LIFETIMES_S[kind]
    row = {"id": new_id(), "digest": digest(secret), "kind": kind, "label": label}
    times = {"created_at_s": now_s, "expires_at_s": lifetime_s and now_s + lifetime_s}
    connection.execute(passes.insert().values(staff_id=staff_id, class_id=class_id, **row, **times))
    return secret


def find(connection: sa.Connection, kind: Kind, secret: str, now_s: float) -> Pass | None:
    row = connection.execute(_PASSES.where(IS_VALID), presented(kind, secret, now_s)).first()
    return Pass(*row) if row else None


def spend(connection: sa.Connection, kind: Kind, secret: str, now_s: float) -> Pass | None:
    """Of two who spend a pass at once, one gets it."""
    spending = passes.delete().where(IS_VALID).returning(*_PASSES.selected_columns)
    row = connection.execute(spending, presented(kind, secret, now_s)).first()
    return Pass(*row) if row else None


def held_by(connection: sa.Connection, kind: Kind, staff_id: str) -> list[Pass]:
    held = _PASSES.filter_by(kind=kind, staff_id=staff_id).order_by(passes.c.created_at_s)
    return [Pass(*row) for row in connection.execute(held)]


def revoke(connection: sa.Connection, /, **columns: str) -> int:
    return connection.execute(passes.delete().filter_by(**columns)).rowcount

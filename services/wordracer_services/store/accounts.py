"""Passwords, and changes to who works here."""

import sqlalchemy as sa

from wordracer.errors import WordRacerError
from wordracer_services.store import passes, staff
from wordracer_services.store.tables import access
from wordracer_services.store.tables.access import sign_in_tries
from wordracer_services.store.tables.base import new_id

TRIES_WINDOW_S = 15 * 60
TRIES_PER_ACCOUNT = 10
TRIES_PER_SOURCE = 100

_IS_ADMINISTRATOR = access.staff.c.role == "administrator"
_HAS_PASSWORD = access.staff.c.password_hash.is_not(None)


def has_administrator(connection: sa.Connection) -> bool:
    return bool(staff.matching(connection, _IS_ADMINISTRATOR))


def invite_first_administrator(connection: sa.Connection, now_s: float) -> str | None:
    """Each start of each replica has a link of its own. The first to be used voids the rest."""
    if has_administrator(connection):
        return None
    return passes.issue(connection, "first_administrator", now_s)


def is_first_invitation(connection: sa.Connection, secret: str, now_s: float) -> bool:
    found = passes.find(connection, "first_administrator", secret, now_s)
    return bool(found) and not has_administrator(connection)


def add_first_administrator(
    connection: sa.Connection, secret: str, username: str, name: str, hashed: str, now_s: float
) -> str | None:
    if not is_first_invitation(connection, secret, now_s):
        return None
    if not passes.revoke(connection, kind="first_administrator"):  # Another got there first.
        return None
    staff_id = staff.add(connection, username, name, "administrator", now_s)
    set_password(connection, staff_id, hashed)
    return staff_id


def password_of(connection: sa.Connection, username: str) -> tuple[str | None, str | None]:
    """The id of whoever has that name, and their password's hash."""
    wanted = sa.select(access.staff.c.id, access.staff.c.password_hash)
    row = connection.execute(wanted.filter_by(username=username.casefold())).first()
    return (row.id, row.password_hash) if row else (None, None)


def set_password(connection: sa.Connection, staff_id: str, hashed: str | None) -> None:
    """Whoever knew the old one is signed out, and loses any token that they made."""
    changing = access.staff.update().filter_by(id=staff_id).values(password_hash=hashed)
    username = connection.execute(changing.returning(access.staff.c.username)).scalar_one()
    passes.revoke(connection, staff_id=staff_id)
    forget_tries(connection, username)


def without_password(connection: sa.Connection) -> set[str]:
    return {member.id for member in staff.matching(connection, ~_HAS_PASSWORD)}


def set_role(connection: sa.Connection, staff_id: str, role: staff.Role) -> None:
    if role != "administrator":
        _keep_an_administrator(connection, staff_id)
    connection.execute(access.staff.update().filter_by(id=staff_id).values(role=role))


def remove(connection: sa.Connection, staff_id: str) -> None:
    _keep_an_administrator(connection, staff_id)
    connection.execute(access.staff.delete().filter_by(id=staff_id))


def take_try(connection: sa.Connection, username: str, source: str, now_s: float) -> bool:
    """Counted before the password is checked, so that tries made at once count too."""
    connection.execute(sign_in_tries.delete().where(sign_in_tries.c.at_s < now_s - TRIES_WINDOW_S))
    account, count = _account(username), sa.select(sa.func.count()).select_from(sign_in_tries)
    if (
        connection.execute(count.filter_by(account=account)).scalar_one() >= TRIES_PER_ACCOUNT
        or connection.execute(count.filter_by(source=source)).scalar_one() >= TRIES_PER_SOURCE
    ):
        return False
    row = {"id": new_id(), "account": account, "source": source, "at_s": now_s}
    connection.execute(sign_in_tries.insert(), row)
    return True


def forget_tries(connection: sa.Connection, username: str) -> None:
    connection.execute(sign_in_tries.delete().filter_by(account=_account(username)))


def _account(username: str) -> str:
    return passes.digest(username.casefold())  # People type passwords into the wrong box.


def _keep_an_administrator(connection: sa.Connection, leaving_id: str) -> None:
    able = sa.select(access.staff.c.id).where(_IS_ADMINISTRATOR, _HAS_PASSWORD).with_for_update()
    if list(connection.scalars(able)) == [leaving_id]:
        raise WordRacerError("That is the only administrator. Make someone else one first.")

"""Queries about robots: their pairing, their tablet, their state and their one game."""

from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from wordracer.game.events import Left
from wordracer_services.store import games, passes
from wordracer_services.store.tables.base import new_id
from wordracer_services.store.tables.robots import robot_claims, robots

CODE_LIFETIME_S = 15 * 60
SILENCE_S = 10.0  # A bridge reports every three.


@dataclass(frozen=True)
class Robot:
    id: str
    name: str
    tablet_id: str | None
    seen_at_s: float | None
    profile: str
    ready: bool
    problem: str

    def is_heard(self, now_s: float) -> bool:
        return self.seen_at_s is not None and now_s - self.seen_at_s < SILENCE_S


_ROBOTS = sa.select(*(robots.c[name] for name in Robot.__annotations__))


def add(connection: sa.Connection, class_id: str, name: str, now_s: float) -> str:
    robot_id = new_id()
    row = {"id": robot_id, "class_id": class_id, "name": name, "created_at_s": now_s}
    connection.execute(robots.insert(), row)
    return robot_id


def of_class(connection: sa.Connection, class_id: str) -> list[Robot]:
    listed = _ROBOTS.filter_by(class_id=class_id).order_by(robots.c.created_at_s)
    return [Robot(*row) for row in connection.execute(listed)]


def remove(connection: sa.Connection, robot_id: str) -> None:
    connection.execute(robots.delete().filter_by(id=robot_id))


def bind(connection: sa.Connection, robot_id: str, tablet_id: str | None) -> None:
    """A tablet has one robot, so it leaves any other."""
    if tablet_id:
        connection.execute(robots.update().filter_by(tablet_id=tablet_id).values(tablet_id=None))
    _change(connection, robot_id, tablet_id=tablet_id)


def bound_to(connection: sa.Connection, tablet_id: str) -> str | None:
    return connection.execute(sa.select(robots.c.id).filter_by(tablet_id=tablet_id)).scalar()


def offer_code(connection: sa.Connection, robot_id: str, code: str, now_s: float) -> None:
    expires_at_s = now_s + CODE_LIFETIME_S
    _change(connection, robot_id, code_digest=passes.digest(code), code_expires_at_s=expires_at_s)


def spend_code(connection: sa.Connection, code: str, now_s: float) -> tuple[str, str] | None:
    """The robot's id and its new token, which revokes any earlier one."""
    token = passes.new_secret()
    spending = (
        robots.update()
        .where(robots.c.code_digest == passes.digest(code), robots.c.code_expires_at_s > now_s)
        .values(code_digest=None, token_digest=passes.digest(token))
    )
    robot_id = connection.scalar(spending.returning(robots.c.id))
    return (robot_id, token) if robot_id else None


def open_link(connection: sa.Connection, token: str) -> tuple[str, int]:
    """The robot's id, and a number above that of its every earlier link. 0 for a wrong token."""
    opening = robots.update().filter_by(token_digest=passes.digest(token))
    opened = opening.values(links=robots.c.links + 1).returning(robots.c.id, robots.c.links)
    row = connection.execute(opened).first()
    return (row.id, row.links) if row else ("", 0)


def latest_link(connection: sa.Connection, token: str) -> int | None:
    """None if the token is wrong or revoked."""
    latest = sa.select(robots.c.links).filter_by(token_digest=passes.digest(token))
    return connection.execute(latest).scalar()


def report(
    connection: sa.Connection, robot_id: str, profile: str, ready: bool, problem: str, now_s: float
) -> None:
    _change(connection, robot_id, profile=profile, ready=ready, problem=problem, seen_at_s=now_s)


def count_online(connection: sa.Connection, now_s: float) -> int:
    online = sa.select(sa.func.count()).where(
        robots.c.ready, robots.c.seen_at_s > now_s - SILENCE_S
    )
    return connection.scalar(online) or 0


def claim(connection: sa.Connection, robot_id: str, game_id: str, seat: int, now_s: float) -> bool:
    """Whether this connection's game gets the robot, which plays in one game at a time."""
    mine = {"robot_id": robot_id, "game_id": game_id, "seat": seat}
    dialect = sqlite if connection.dialect.name == "sqlite" else postgresql
    # An update that changes nothing, to lock and read the row that may be there.
    taking = dialect.insert(robot_claims).on_conflict_do_update(
        index_elements=["robot_id"], set_={"robot_id": robot_id}
    )
    held = connection.execute(taking.returning(robot_claims), mine).one()
    if held.game_id == game_id:
        mine["seat"] = max(seat, held.seat)
    elif not _gives_way(connection, held.game_id, held.seat, now_s):
        return False
    connection.execute(robot_claims.update().filter_by(robot_id=robot_id).values(mine))
    return True


def release(connection: sa.Connection, game_id: str, seat: int) -> None:
    connection.execute(robot_claims.delete().filter_by(game_id=game_id, seat=seat))


def _gives_way(connection: sa.Connection, game_id: str, seat: int, now_s: float) -> bool:
    """An ended or abandoned game does. The latter can then resume only by claiming afresh."""
    saved = games.load(connection, game_id, lock=True)
    if not saved or saved.game.is_over:
        return True
    if saved.game.phase != "paused" or saved.game.held or saved.game.seat < seat:
        return False
    games.apply(connection, game_id, Left(saved.game.seat), now_s)
    return True


def _change(connection: sa.Connection, robot_id: str, **values: object) -> None:
    connection.execute(robots.update().filter_by(id=robot_id).values(values))

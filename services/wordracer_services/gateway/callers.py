"""Who sent a request, and which of the things named in its path they reach."""

import time
from collections.abc import Mapping
from dataclasses import dataclass

import sqlalchemy as sa
from aiohttp import web

from wordracer_services.store import children, classes, reach, staff, tablets
from wordracer_services.store.children import Child
from wordracer_services.store.classes import SchoolClass
from wordracer_services.store.staff import Member
from wordracer_services.store.tables.play import games

SESSION_COOKIE, TABLET_COOKIE = "wordracer_session", "wordracer_tablet"


@dataclass(frozen=True)
class Credentials:
    local: bool
    token: str | None
    session: str | None
    tablet: str | None


@dataclass(frozen=True)
class Caller:
    local: bool = False  # At the very computer that WordRacer runs on.
    staff: Member | None = None
    tablet: tablets.Tablet | None = None
    by_token: bool = False


@dataclass(frozen=True)
class Subject:
    """What a path names. A game brings its child, and a child their class."""

    school_class: SchoolClass | None = None
    child: Child | None = None
    reaches_class: bool = False  # A therapist may reach a child, but not the class.


CALLER = web.RequestKey("caller", Caller)
SUBJECT = web.RequestKey("subject", Subject)


def caller(request: web.Request) -> Caller:
    return request.get(CALLER) or Caller()


def member_of(request: web.Request) -> Member:
    """On a route that only staff may use."""
    member = caller(request).staff
    assert member
    return member


def tablet_of(request: web.Request) -> tablets.Tablet:
    """On a route that only tablets may use."""
    tablet = caller(request).tablet
    assert tablet
    return tablet


def class_of(request: web.Request) -> SchoolClass:
    """On a route with `{class_id}`, `{child_id}` or `{game_id}`."""
    school_class = request[SUBJECT].school_class
    assert school_class
    return school_class


def child_of(request: web.Request) -> Child:
    """On a route with `{child_id}` or `{game_id}`."""
    child = request[SUBJECT].child
    assert child
    return child


def identify(connection: sa.Connection, shown: Credentials) -> Caller:
    if shown.token is not None:
        member = staff.holder(connection, "token", shown.token, time.time())
        if not member:
            raise web.HTTPUnauthorized(text="That token is unknown or revoked. Make a new one.")
        return Caller(shown.local, member, by_token=True)
    return Caller(
        shown.local,
        staff.holder(connection, "session", shown.session, time.time()) if shown.session else None,
        tablets.holder(connection, shown.tablet) if shown.tablet else None,
    )


def find_subject(
    connection: sa.Connection,
    member: Member | None,
    tablet: tablets.Tablet | None,
    named: Mapping[str, str],
) -> Subject | None:
    """None if any of it is missing or out of reach: a caller is not told which."""

    def reached_class(class_id: str) -> SchoolClass | None:
        if tablet and tablet.class_id == class_id:
            return classes.get(connection, class_id)
        return reach.school_class(connection, member, class_id) if member else None

    child_id = named.get("child_id")
    if "game_id" in named:
        player = connection.scalar(sa.select(games.c.child_id).filter_by(id=named["game_id"]))
        if not player or child_id not in (None, player):
            return None
        child_id = player
    if child_id is None:
        if "class_id" not in named:
            return Subject()
        found = reached_class(named["class_id"])
        return Subject(found, reaches_class=True) if found else None
    child = children.get(connection, child_id)
    if not child or named.get("class_id", child.class_id) != child.class_id:
        return None
    if found := reached_class(child.class_id):
        return Subject(found, child, reaches_class=True)
    if member and "class_id" not in named and reach.child(connection, member, child_id):
        return Subject(classes.get(connection, child.class_id), child)
    return None

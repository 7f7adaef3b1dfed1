"""Whose turn it is, and by which rules they play."""

import time
from dataclasses import replace
from datetime import date, timedelta

import sqlalchemy as sa

from wordracer.game.assignment import deal, rules_of
from wordracer.game.deck import Deck
from wordracer.game.rules import Rules
from wordracer.scoring.verdict import Leniency
from wordracer_services.store import assignments, enrolments, wordbooks
from wordracer_services.store.children import Child
from wordracer_services.store.classes import SchoolClass
from wordracer_services.store.tables.people import children
from wordracer_services.store.tables.play import evidence, games

GAMES_A_HAND = 5  # Enough for the robot to come back to what it taught.

_CLASS_PLAYING = sa.select(children.c.class_id).join(games).where(games.c.id == sa.bindparam("id"))


def next_game(
    connection: sa.Connection, child: Child, school_class: SchoolClass, now_s: float
) -> tuple[Rules, Deck]:
    """What the child plays when they next tap their picture. It only reads."""
    in_study = enrolments.next_game(connection, child.id, now_s)
    return in_study or _assigned_game(connection, child, school_class, now_s)


def _assigned_game(
    connection: sa.Connection, child: Child, school_class: SchoolClass, now_s: float
) -> tuple[Rules, Deck]:
    """An assignment that has no word left to ask is passed over."""
    book = wordbooks.of_class(connection, school_class.id)
    targets = assignments.targets_of(connection, child, school_class)
    assigned, hands = next(
        (each, dealt.hands)
        for each in assignments.ahead(connection, child)
        if (dealt := deal(each.assignment, book, targets.probes)).hands
    )
    turn = _games_finished(connection, child) // GAMES_A_HAND if len(hands) > 1 else 0
    deck = hands[turn % len(hands)]
    rules = rules_of(assigned.assignment, rules_for(child, school_class, now_s), targets, len(deck))
    return replace(rules, assignment=assigned.id if assigned.once else ""), deck


def rules_for(child: Child, school_class: SchoolClass, now_s: float) -> Rules:
    """The child's own settings where they have any, else their class's."""
    dialect = school_class.dialect if child.dialect is None else child.dialect
    allowed = school_class.allowed_errors if child.allowed_errors is None else child.allowed_errors
    return Rules(
        max_seconds=60.0 * (child.turn_minutes or school_class.turn_minutes),
        dialect=dialect,
        leniency=Leniency(child.age_months(now_s), frozenset(allowed.split())),
    )


def played_this_week(connection: sa.Connection, class_id: str, now_s: float) -> set[str]:
    """Those who answered something since Monday. Opening a game and walking away is no turn."""
    today = date.fromtimestamp(now_s)
    monday_s = time.mktime((today - timedelta(days=today.weekday())).timetuple())
    played = sa.exists().where(
        games.c.child_id == children.c.id,
        games.c.started_at_s >= monday_s,
        evidence.c.game_id == games.c.id,
        evidence.c.outcome.is_not(None),
    )
    return set(
        connection.scalars(sa.select(children.c.id).filter_by(class_id=class_id).where(played))
    )


def class_playing(connection: sa.Connection, game_id: str) -> str | None:
    """None for a guest's game, or one that is gone."""
    return connection.execute(_CLASS_PLAYING, {"id": game_id}).scalar()


def _games_finished(connection: sa.Connection, child: Child) -> int:
    counting = sa.select(sa.func.count()).select_from(games)
    return connection.execute(counting.filter_by(child_id=child.id, open_for=None)).scalar_one()

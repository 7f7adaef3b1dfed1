"""Puts classes, people and evidence straight into a database."""

import secrets
import time

from wordracer.game.assignment import Assignment
from wordracer.game.wordbook import WordChoice
from wordracer_services.gateway.callers import SESSION_COOKIE, TABLET_COOKIE
from wordracer_services.store import (
    assignments,
    children,
    classes,
    evidence,
    passes,
    reach,
    staff,
    tablets,
)


def add_class(connection, name="Sunflowers"):
    return classes.add(connection, name, 0.0)


def add_child(connection, name="Ada", class_id=None, birth_month=None):
    return children.add(connection, class_id or add_class(connection), name, 0.0, birth_month)


def add_staff(connection, role="teacher", class_id=None, name=None):
    staff_id = staff.add(
        connection, f"{role}-{secrets.token_hex(4)}", name or role.title(), role, 0
    )
    if class_id:
        reach.give_class(connection, staff_id, class_id)
    return staff_id


def assign_clear_words(connection, class_id):
    """The usual race, on words whose prompts score so well that no verdict is left to chance."""
    words = WordChoice("typed", ("monkey", "sheep", "umbrella", "spoon", "rabbit", "fish"))
    owner = classes.get(connection, class_id)
    assignments.assign(connection, owner, Assignment(words=words), False, 0.0)


def session_cookies(connection, staff_id):
    return {SESSION_COOKIE: passes.issue(connection, "session", time.time(), staff_id)}


def tablet_cookies(connection, class_id):
    return {TABLET_COOKIE: tablets.add(connection, class_id, time.time())}


def add_evidence(connection, child_id, observed):
    evidence.append(connection, child_id, [evidence.as_row(each, "race") for each in observed])


def evidence_of(connection, child_id):
    return evidence.between(connection, child_id, 0, 2**31 - 1)

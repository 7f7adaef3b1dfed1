"""What each class and child has been asked to play, and who has done it."""

from collections import defaultdict
from dataclasses import dataclass

import sqlalchemy as sa
from pydantic import TypeAdapter

from wordracer.errors import WordRacerError
from wordracer.game.assignment import Assignment, Targets
from wordracer_services.store.children import Child
from wordracer_services.store.classes import SchoolClass
from wordracer_services.store.tables import people
from wordracer_services.store.tables.base import insert_if_new, new_id
from wordracer_services.store.tables.curriculum import assignments, completions, targets
from wordracer_services.store.tables.play import evidence

Owner = Child | SchoolClass

MAX_ONCE = 20

_BODY, _TARGETS = TypeAdapter(Assignment), TypeAdapter(Targets)


@dataclass(frozen=True)
class Assigned:
    id: str
    child_id: str | None  # None: the whole class's.
    once: bool
    assignment: Assignment


DEFAULT = Assigned("", None, False, Assignment())


def assign(
    connection: sa.Connection, owner: Owner, assignment: Assignment, once: bool, now_s: float
) -> None:
    """It replaces the usual game, or waits its turn. The same one-off again is played again."""
    _lock(connection, owner)
    others = [each for each in of_owner(connection, owner) if each.once == once]
    replaced = [each for each in others if not once or each.assignment == assignment]
    if len(others) - len(replaced) >= MAX_ONCE:
        raise WordRacerError(f"There are already {MAX_ONCE} one-off activities. Remove some.")
    for each in replaced:
        remove(connection, owner, each.id)
    row = {"id": new_id(), "once": once, "body": _BODY.dump_json(assignment).decode()}
    connection.execute(assignments.insert().values(**row, **_key(owner), assigned_at_s=now_s))


def remove(connection: sa.Connection, owner: Owner, assignment_id: str) -> None:
    if connection.execute(assignments.delete().filter_by(id=assignment_id, **_key(owner))).rowcount:
        connection.execute(completions.delete().filter_by(assignment_id=assignment_id))


def of_owner(connection: sa.Connection, owner: Owner) -> list[Assigned]:
    return _matching(connection, sa.select(assignments).filter_by(**_key(owner)))


def overriding(connection: sa.Connection, class_id: str) -> set[str]:
    """The children of the class who have a usual game of their own."""
    own = sa.select(assignments.c.child_id).join(people.children)
    return set(
        connection.scalars(own.where(people.children.c.class_id == class_id, ~assignments.c.once))
    )


def ahead(connection: sa.Connection, child: Child) -> list[Assigned]:
    """One-offs still to play, then usual games down to the default. A child's own come first."""
    theirs = (assignments.c.child_id == child.id) | (assignments.c.class_id == child.class_id)
    done = sa.select(completions.c.assignment_id).filter_by(child_id=child.id)
    found = _matching(
        connection, sa.select(assignments).where(theirs, assignments.c.id.not_in(done))
    )
    if any(each.assignment.newcomers_only for each in found) and _has_played(connection, child):
        found = [each for each in found if not each.assignment.newcomers_only]

    def turn(each: Assigned) -> tuple[bool, ...]:
        return not each.once, each.assignment.kind != "practice", not each.child_id

    return [*sorted(found, key=turn), DEFAULT]


def complete(connection: sa.Connection, child_id: str, assignment_id: str) -> None:
    insert_if_new(connection, completions, child_id=child_id, assignment_id=assignment_id)


def done_by(connection: sa.Connection, class_id: str) -> dict[str, set[str]]:
    """For each one-off, the children of the class who have played it to its end."""
    rows = sa.select(completions).join(people.children).filter_by(class_id=class_id)
    done = defaultdict(set)
    for row in connection.execute(rows):
        done[row.assignment_id].add(row.child_id)
    return done


def targets_of(connection: sa.Connection, *owners: Owner) -> Targets:
    found = Targets()
    for owner in owners:
        if body := connection.scalar(sa.select(targets.c.body).filter_by(**_key(owner))):
            found |= _TARGETS.validate_json(body)
    return found


def set_targets(connection: sa.Connection, owner: Owner, wanted: Targets) -> None:
    _lock(connection, owner)
    connection.execute(targets.delete().filter_by(**_key(owner)))
    body = _TARGETS.dump_json(wanted).decode()
    connection.execute(targets.insert().values(id=new_id(), body=body, **_key(owner)))


def _key(owner: Owner) -> dict[str, str]:
    return {"child_id" if isinstance(owner, Child) else "class_id": owner.id}


def _lock(connection: sa.Connection, owner: Owner) -> None:
    table = people.children if isinstance(owner, Child) else people.classes
    connection.execute(sa.select(table.c.id).filter_by(id=owner.id).with_for_update())


def _matching(connection: sa.Connection, query: sa.Select[tuple[object, ...]]) -> list[Assigned]:
    rows = connection.execute(query.order_by(assignments.c.assigned_at_s))
    return [Assigned(row.id, row.child_id, row.once, _BODY.validate_json(row.body)) for row in rows]


def _has_played(connection: sa.Connection, child: Child) -> bool:
    answered = sa.exists().where(evidence.c.child_id == child.id, evidence.c.outcome.is_not(None))
    return bool(connection.scalar(sa.select(answered)))

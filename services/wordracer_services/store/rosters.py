"""Brings a roster into the classes that a member of staff reaches."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import sqlalchemy as sa

from wordracer.errors import WordRacerError
from wordracer.tables.roster import Pupil, name_key
from wordracer.tables.roster_matching import Enrolled, Step, match
from wordracer_services.store import children, reach
from wordracer_services.store.classes import SchoolClass
from wordracer_services.store.staff import Member
from wordracer_services.store.tables import access, people
from wordracer_services.store.tables.base import new_id


@dataclass(frozen=True)
class Plan:
    steps: list[Step]
    class_ids: dict[str, str]  # By the `name_key` of each class that is already here.
    new_classes: list[str]


def plan(
    connection: sa.Connection, member: Member, into: SchoolClass | None, pupils: Sequence[Pupil]
) -> Plan:
    """Every pupil goes `into` one class, or else into the class that the roster names."""
    reached = {each.id: each for each in reach.classes_of(connection, member)}
    if into:
        pupils = [replace(pupil, class_name=into.name) for pupil in pupils]
    wanted = _class_names(pupils)
    found = [into] if into else [c for c in reached.values() if name_key(c.name) in wanted]
    class_ids = {name_key(each.name): each.id for each in found}
    if twin := next((c for c in found if class_ids[name_key(c.name)] != c.id), None):
        raise WordRacerError(f"Two classes are named {twin.name}. Rename one of them first.")
    here = set(class_ids.values())
    relevant: sa.ColumnElement[bool] = people.children.c.class_id.in_(here)
    if any(pupil.school_id for pupil in pupils):
        relevant = relevant | people.children.c.school_id.is_not(None)
    enrolled = [
        Enrolled(
            child.id,
            Pupil(child.name, child.school_id, own.name if own else "", child.birth_month),
            in_listed_class=child.class_id in here,
            in_reach=bool(own),
        )
        for child in children.matching(connection, relevant)
        for own in [reached.get(child.class_id)]
    ]
    steps = match(pupils, enrolled)
    joined = _class_names([step.pupil for step in steps if step.kind in ("new", "changed")])
    return Plan(steps, class_ids, [name for key, name in joined.items() if key not in class_ids])


def save(
    connection: sa.Connection,
    member: Member,
    into: SchoolClass | None,
    pupils: Sequence[Pupil],
    now_s: float,
) -> Plan:
    # A second click on the button waits here, and then finds its children already added.
    connection.execute(sa.select(access.staff.c.id).filter_by(id=member.id).with_for_update())
    planned = plan(connection, member, into, pupils)
    class_ids = planned.class_ids | {
        name_key(name): reach.start_class(connection, member, name, now_s)
        for name in planned.new_classes
    }
    new: dict[str, list[Pupil]] = defaultdict(list)
    for step in planned.steps:
        if step.kind == "new":
            new[class_ids[name_key(step.pupil.class_name)]].append(step.pupil)
        elif (
            step.kind == "changed" and step.was and (child := children.get(connection, step.was.id))
        ):
            class_id = class_ids[name_key(step.pupil.class_name)]
            children.change(connection, child, class_id=class_id, **_columns(step.pupil))
    for class_id, joining in new.items():
        used: Counter[str] = children.pictures_in(connection, class_id)
        shared = {"class_id": class_id, "created_at_s": now_s}
        rows = [
            {"id": new_id(), "picture": children.take_picture(used), **shared, **_columns(pupil)}
            for pupil in joining
        ]
        connection.execute(people.children.insert(), rows)
    return planned


def _class_names(pupils: Sequence[Pupil]) -> dict[str, str]:
    if homeless := next((pupil for pupil in pupils if not pupil.class_name), None):
        raise WordRacerError(
            f"Row {homeless.row} has no class. Choose the column that holds the class, "
            "or open one class and add the list there."
        )
    return {name_key(name): name for name in dict.fromkeys(p.class_name for p in reversed(pupils))}


def _columns(pupil: Pupil) -> dict[str, str | None]:
    return {"name": pupil.name, "school_id": pupil.school_id, "birth_month": pupil.birth_month}

"""Which classes and children a member of staff reaches.

An administrator reaches all, a rater none, and a teacher their classes and their caseload.
"""

import sqlalchemy as sa

from wordracer_services.store import children, classes, staff
from wordracer_services.store.staff import Member
from wordracer_services.store.tables import access, people
from wordracer_services.store.tables.access import caseloads, teaching
from wordracer_services.store.tables.base import insert_if_new


def class_condition(
    member: Member, class_id: sa.ColumnElement[str] = people.classes.c.id
) -> sa.ColumnElement[bool]:
    if member.role != "teacher":
        return sa.true() if member.role == "administrator" else sa.false()
    return class_id.in_(sa.select(teaching.c.class_id).where(teaching.c.staff_id == member.id))


def child_condition(member: Member) -> sa.ColumnElement[bool]:
    """For the WHERE of any query that selects from `children`."""
    in_class = class_condition(member, people.children.c.class_id)
    return in_class | _on_caseload(member) if member.role == "teacher" else in_class


def classes_of(connection: sa.Connection, member: Member) -> list[classes.SchoolClass]:
    return classes.matching(connection, class_condition(member))


def caseload_of(connection: sa.Connection, member: Member) -> list[children.Child]:
    return children.matching(connection, _on_caseload(member) & child_condition(member))


def school_class(
    connection: sa.Connection, member: Member, class_id: str
) -> classes.SchoolClass | None:
    wanted = (people.classes.c.id == class_id) & class_condition(member)
    return next(iter(classes.matching(connection, wanted)), None)


def child(connection: sa.Connection, member: Member, child_id: str) -> children.Child | None:
    wanted = (people.children.c.id == child_id) & child_condition(member)
    return next(iter(children.matching(connection, wanted)), None)


def teachers_of(connection: sa.Connection, class_id: str) -> list[Member]:
    given = sa.select(teaching.c.staff_id).filter_by(class_id=class_id)
    return staff.matching(connection, access.staff.c.id.in_(given))


def therapists_of(connection: sa.Connection, child_id: str) -> list[Member]:
    given = sa.select(caseloads.c.staff_id).filter_by(child_id=child_id)
    return staff.matching(connection, access.staff.c.id.in_(given))


def start_class(connection: sa.Connection, member: Member, name: str, now_s: float) -> str:
    class_id = classes.add(connection, name, now_s)
    if member.role == "teacher":
        give_class(connection, member.id, class_id)
    return class_id


def give_class(connection: sa.Connection, staff_id: str, class_id: str) -> None:
    insert_if_new(connection, teaching, staff_id=staff_id, class_id=class_id)


def take_class(connection: sa.Connection, staff_id: str, class_id: str) -> None:
    connection.execute(teaching.delete().filter_by(staff_id=staff_id, class_id=class_id))


def give_child(connection: sa.Connection, staff_id: str, child_id: str) -> None:
    insert_if_new(connection, caseloads, staff_id=staff_id, child_id=child_id)


def take_child(connection: sa.Connection, staff_id: str, child_id: str) -> None:
    connection.execute(caseloads.delete().filter_by(staff_id=staff_id, child_id=child_id))


def _on_caseload(member: Member) -> sa.ColumnElement[bool]:
    given = sa.select(caseloads.c.child_id).where(caseloads.c.staff_id == member.id)
    return people.children.c.id.in_(given)

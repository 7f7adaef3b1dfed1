"""The made-up classes that load tests play in."""

import sqlalchemy as sa

from wordracer.game.assignment import Assignment
from wordracer.game.wordbook import WordChoice
from wordracer_services.store import assignments, audit, children, classes, tablets
from wordracer_services.store.staff import Member
from wordracer_services.store.tables import people
from wordracer_services.store.tables.base import new_id
from wordracer_services.store.tables.play import games

CLASS_NAME = "Load test (made-up children)"


def add(
    connection: sa.Connection, size: int, words: list[str], now_s: float
) -> tuple[str, list[str], str]:
    """The ids of the class and its children, and its tablet's secret."""
    class_id, ids = classes.add(connection, CLASS_NAME, now_s), [new_id() for _ in range(size)]
    alike = {"class_id": class_id, "created_at_s": now_s}
    pictures = children.pictures_in(connection, class_id)
    rows = [
        {"id": child_id, "name": f"Tester {number}", "picture": children.take_picture(pictures)}
        for number, child_id in enumerate(ids, 1)
    ]
    connection.execute(people.children.insert().values(alike), rows)
    race = Assignment(words=WordChoice("typed", tuple(words)), as_text=True)
    school_class = classes.get(connection, class_id)
    assert school_class
    assignments.assign(connection, school_class, race, once=False, now_s=now_s)
    return class_id, ids, tablets.add(connection, class_id, now_s)


def erase(connection: sa.Connection, member: Member, class_id: str) -> None:
    in_class = people.children.c.class_id == class_id
    ids = sa.select(people.children.c.id).where(in_class)
    connection.execute(games.delete().where(games.c.child_id.in_(ids)))  # Locked first.
    connection.execute(people.children.delete().where(in_class))
    classes.remove(connection, class_id)
    audit.note(connection, member, "ended a load test")

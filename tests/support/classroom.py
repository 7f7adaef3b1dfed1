"""A class, with the cookies that its tablet and its adults need."""

from dataclasses import dataclass

from tests.support import records


@dataclass
class Classroom:
    id: str
    children: list[str]
    teacher_id: str
    tablet_cookies: dict[str, str]
    teacher_cookies: dict[str, str]
    administrator_cookies: dict[str, str]
    rater_cookies: dict[str, str]


def add_classroom(connection, *names):
    class_id = records.add_class(connection)
    teacher_id = records.add_staff(connection, "teacher", class_id)
    others = [records.add_staff(connection, role) for role in ("administrator", "rater")]
    return Classroom(
        class_id,
        [records.add_child(connection, name, class_id) for name in names],
        teacher_id,
        records.tablet_cookies(connection, class_id),
        *(records.session_cookies(connection, each) for each in (teacher_id, *others)),
    )


def classroom(deployment, *names):
    """In a `deployment`, or on a `site`."""
    return deployment.query(add_classroom, *names)

"""A class in a running deployment, with the cookies that its tablet needs."""

from dataclasses import dataclass

from tests.support.records import add_child


@dataclass
class Classroom:
    children: list[str]
    tablet_cookies: dict[str, str]


def classroom(deployment, *names):
    return Classroom([deployment.query(add_child, name) for name in names], {})

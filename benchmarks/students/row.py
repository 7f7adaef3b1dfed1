"""One row of the student model's table."""

from typing import NamedTuple


class Row(NamedTuple):
    measure: str
    figure: str
    floor: str = ""
    aim: str = ""

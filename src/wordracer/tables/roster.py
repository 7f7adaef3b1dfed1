"""The children of a roster. Of each, only an id, a name, a class and a birth month are kept."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache, partial

from wordracer.errors import WordRacerError
from wordracer.tables.roster_columns import FIELDS, Field
from wordracer.tables.roster_listing import Listing
from wordracer.tables.values import day_comes_first, is_missing, parse_time

MAX_LENGTH = 100
MAX_AGE_YEARS = 25

_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\u00ad]")
_SPACES = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_WHOLE = re.compile(r"^(\d+)[.,]0+$")  # An id that a program took for a measurement.
_SUFFIX = re.compile(r"(jr|sr|ii|iii|iv)\.?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Pupil:
    name: str
    school_id: str | None = None
    class_name: str = ""
    birth_month: str | None = None
    row: int = field(default=0, compare=False)


def name_key(name: str) -> str:
    """The same for a name however it was typed."""
    return " ".join(unicodedata.normalize("NFKC", name).replace("’", "'").casefold().split())


def birth_month(text: str, now_s: float, day_first: bool | None = None) -> str:
    born, now = parse_time(text, day_first), datetime.fromtimestamp(now_s, UTC)
    if not 0 <= 12 * (now.year - born.year) + now.month - born.month <= 12 * MAX_AGE_YEARS:
        raise WordRacerError(f"{text!r} is not a child's date of birth. Write it like 2021-03.")
    return f"{born:%Y-%m}"


def read_roster(
    listing: Listing, fields: Sequence[Field], now_s: float, day_first: bool | None = None
) -> list[Pupil]:
    """`fields` says what each column holds."""
    places = _places(fields, len(listing.header))
    if day_first is None and "birth" in places:
        day_first = day_comes_first(listing.column(places["birth"]))
    month_of = cache(partial(birth_month, now_s=now_s, day_first=day_first))
    rows = [
        (number, defaultdict(str, {key: _clean(cells[place]) for key, place in places.items()}))
        for number, cells in listing.rows
    ]
    schools = defaultdict(set)
    for _, cells in rows:
        schools[name_key(cells["class"])].add(cells["school"])
    pupils = []
    for number, cells in rows:
        if cells["class"] and cells["school"] and len(schools[name_key(cells["class"])]) > 1:
            cells["class"] += f" ({cells['school']})"
        try:
            if any(cells.values()):
                pupils.append(_pupil(cells, month_of, number))
        except WordRacerError as problem:
            raise WordRacerError(f"Row {number}: {problem}") from None
    return pupils


def _places(fields: Sequence[Field], width: int) -> dict[Field, int]:
    if len(fields) != width or not {"name", "given", "family"} & set(fields):
        raise WordRacerError("No column holds the names. Choose the one that does.")
    if twice := next(
        (each for each in fields if each != "unused" and fields.count(each) > 1), None
    ):
        raise WordRacerError(f"Two columns are marked “{FIELDS[twice]}”. Leave one out.")
    return {each: place for place, each in enumerate(fields) if each != "unused"}


def _pupil(cells: dict[Field, str], month_of: Callable[[str], str], row: int) -> Pupil:
    name = _first_name_first(cells["name"]) or f"{cells['given']} {cells['family']}".strip()
    if not name:
        raise WordRacerError("There is no name. Add one, or delete the row.")
    if max(len(name), len(cells["id"]), len(cells["class"])) > MAX_LENGTH:
        raise WordRacerError(f"A name, class or ID is over {MAX_LENGTH} characters. Shorten it.")
    school_id = None if is_missing(cells["id"]) else _WHOLE.sub(r"\1", cells["id"])
    born = None if is_missing(cells["birth"]) else month_of(cells["birth"])
    return Pupil(name, school_id, cells["class"], born, row)


def _first_name_first(name: str) -> str:
    parts = [part.strip() for part in name.split(",") if part.strip()]
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    names = parts[:1] + [part for part in parts[1:] if not _SUFFIX.fullmatch(part)]
    return " ".join([*reversed(names), *suffixes]) if len(names) <= 2 else name


def _clean(cell: str) -> str:
    return _SPACES.sub(" ", _INVISIBLE.sub("", cell)).strip()

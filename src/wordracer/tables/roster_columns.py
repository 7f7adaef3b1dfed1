"""Which column of a roster holds what. A teacher confirms the guess."""

import re
from typing import Literal

from wordracer.tables.cells import column_key
from wordracer.tables.roster_listing import Listing

Field = Literal["unused", "name", "given", "family", "id", "class", "school", "birth"]

FIELDS: dict[Field, str] = {
    "unused": "Leave out",
    "name": "Whole name",
    "given": "First name",
    "family": "Last name",
    "id": "Student ID",
    "class": "Class",
    "school": "School (tells classes apart)",
    "birth": "Date or month of birth",
}

_WHO = ("student", "pupil", "child", "learner", "student_s", "pupil_s", "child_s", "legal")


def _spellings(*keys: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each for key in keys for each in (key, key.replace("_", ""))))


def _anyones(*keys: str) -> tuple[str, ...]:
    return _spellings(*(f"{who}_{key}" for key in keys for who in _WHO), *keys)


# The best heading first.
HEADINGS: dict[Field, tuple[str, ...]] = {
    "given": _anyones("first_name", "given_name", "forename", "first", "given", "fname"),
    "family": _anyones("last_name", "family_name", "surname", "last", "lname"),
    "name": (
        *_anyones("full_name", "name", "names", "name_last_first", "last_first"),
        *("student", "pupil", "child", "learner", "students", "pupils", "children"),
    ),
    "id": (
        *_anyones("id", "sourced_id", "sis_id", "id_number", "local_id"),
        *_spellings(*(f"{who}_{key}" for key in ("number", "no", "num") for who in _WHO)),
        *_spellings("identifier", "state_id", "upn", "admission_number", "school_id"),
    ),
    "class": _spellings(
        "class", "class_name", "homeroom", "home_room", "classroom", "section_name", "section",
        "reg_group", "room", "group", "homeroom_teacher", "teacher", "teacher_name", "class_id",
    ),
    "school": _spellings("school", "school_name", "school_id"),
    "birth": _anyones(
        "birth_month", "month_of_birth", "date_of_birth", "birth_date", "dob", "d_o_b", "birthday",
        "born", "birth",
    ),
}  # fmt: skip
NAME_HEADINGS = (*HEADINGS["name"], *HEADINGS["given"], *HEADINGS["family"])

_DATE = re.compile(r"\d{4}[-/.]\d\d?\b.*|\d\d?[-/.]\d\d?[-/.]\d{2,4}|(?>.*?[a-zA-Z]{3}).* \d{4}")
_ID = re.compile(r"[A-Za-z]{0,3}-?\d+")


def guess_fields(listing: Listing) -> list[Field]:
    return _by_heading(listing) if any(listing.header) else _by_content(listing)


def _by_heading(listing: Listing) -> list[Field]:
    keys = [column_key(re.sub(r"\([^()]*\)", "", heading)) for heading in listing.header]
    fields: list[Field] = ["unused"] * len(keys)
    for field, headings in HEADINGS.items():
        for place in (p for heading in headings for p, key in enumerate(keys) if key == heading):
            values = listing.column(place)
            # "School ID" may be the school's own number, or the number that it gave the child.
            schools_own = keys[place].startswith("school") and len(set(values)) < len(values)
            if fields[place] == "unused" and values and not (field == "id" and schools_own):
                fields[place] = field
                break
    if "name" in fields and ("given" in fields or "family" in fields):
        if "given" not in fields:  # "Name" beside "Surname".
            fields[fields.index("name")] = "given"
        else:
            fields[fields.index("name" if "family" in fields else "given")] = "unused"
    return fields


def _by_content(listing: Listing) -> list[Field]:
    fields: list[Field] = ["unused"] * len(listing.header)
    texts: list[int] = []
    for place in range(len(fields)):
        values = listing.column(place)
        if not values:
            continue
        if all(map(_DATE.fullmatch, values)):
            fields[place] = "unused" if "birth" in fields else "birth"
        elif all(map(_ID.fullmatch, values)):
            is_id = len(set(values)) == len(values) and min(map(len, values)) > 2
            fields[place] = "id" if is_id and "id" not in fields else "unused"
        elif not texts or len(values) < 3 or len(set(values)) > 1:
            texts.append(place)
    names: list[Field] = ["family", "given"] if listing.surname_first else ["given", "family"]
    if len(texts) == 1:
        names = ["name"]
    for place, field in zip(texts, names, strict=False):
        fields[place] = field
    return fields

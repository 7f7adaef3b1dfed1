"""Joins the several files of a OneRoster (1.1 or 1.2) or Clever export into one `Listing`."""

import io
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import PurePosixPath

from wordracer.errors import WordRacerError
from wordracer.tables import archives
from wordracer.tables.read import Column, read_table
from wordracer.tables.roster_listing import MAX_BYTES, MAX_ROWS, Listing

GONE = ("tobedeleted", "inactive", "withdrawn")
PUPIL_ROLES = ("student", "pupil", "")
MAX_UNPACKED_BYTES = 5 * MAX_BYTES


@dataclass(frozen=True)
class Layout:
    people: str
    classes: str
    person_id: Column
    class_id: Column
    enrolled_person: Column
    enrolled_class: Column


_SOURCED_ID = ("sourced_id", "sourcedid")
_LAYOUTS = (
    Layout(
        "users.csv", "classes.csv", _SOURCED_ID, _SOURCED_ID,
        ("user_sourced_id", "usersourcedid"), ("class_sourced_id", "classsourcedid"),
    ),
    Layout("students.csv", "sections.csv", "student_id", "section_id", "student_id", "section_id"),
)  # fmt: skip
_ENROLLMENTS, _DEMOGRAPHICS = "enrollments.csv", "demographics.csv"
_USED = {_ENROLLMENTS, _DEMOGRAPHICS, *(name for e in _LAYOUTS for name in (e.people, e.classes))}
_GIVEN, _FAMILY = (
    ("given_name", "givenname", "first_name"),
    ("family_name", "familyname", "last_name"),
)
_BIRTH = ("birth_date", "birthdate", "dob")


def unzip(name: str, content: bytes) -> dict[str, bytes]:
    """The tables in a zip. Any other file, a workbook too, is given back as it is."""
    if not content.startswith(archives.MAGIC):
        return {name: content}
    archive = archives.open_zip(stream := io.BytesIO(content), name)
    tables = [each for each in archive.namelist() if fnmatch(_base(each), "[!.]*.csv")]
    wanted = [each for each in tables if _base(each) in _USED] or tables
    archives.check_parts(stream, name, MAX_UNPACKED_BYTES, "Export fewer classes.", wanted)
    return {each: archive.read(each) for each in wanted} or {name: content}


def read_export(given: Mapping[str, bytes]) -> Listing:
    files = {_base(name): content for name, content in given.items()}
    layout = next((e for e in _LAYOUTS if {e.people, e.classes, _ENROLLMENTS} <= set(files)), None)
    if not layout or len(files) < len(given):
        raise WordRacerError(
            "Choose one table, or one export: OneRoster's users.csv, classes.csv and "
            "enrollments.csv, or Clever's students.csv, sections.csv and enrollments.csv."
        )
    people = _read(files, layout.people, [layout.person_id, _GIVEN, _FAMILY], _BIRTH)
    by_id = {cells[0]: (number, cells) for number, cells in people}
    births = {}
    if _DEMOGRAPHICS in files:
        births = {
            key: born for _, (key, born) in _read(files, _DEMOGRAPHICS, [_SOURCED_ID], _BIRTH)
        }
    titles, homerooms = _classes(files, layout)
    enrolled = [
        (person, class_id)
        for _, (person, class_id, role) in _read(
            files, _ENROLLMENTS, [layout.enrolled_person, layout.enrolled_class], "role"
        )
        if role.lower() in PUPIL_ROLES and person in by_id and class_id in titles
    ]
    rows = []
    for person, class_id in sorted(enrolled, key=lambda pair: pair[1] not in homerooms):
        number, (_, given_name, family_name, born) = by_id[person]
        born = born or births.get(person, "")
        rows.append((number, [person, given_name, family_name, titles[class_id], born]))
    notes = []
    if unplaced := len(by_id) - len({person for person, _ in enrolled}):
        notes.append(f"People left out because they are not pupils of any class: {unplaced:,}.")
    return Listing(["Student ID", "First name", "Last name", "Class", "Date of birth"], rows, notes)


def _classes(files: Mapping[str, bytes], layout: Layout) -> tuple[dict[str, str], set[str]]:
    """A title for each class that tells it from the others, and which are homerooms."""
    wanted = (("title", "name"), "course_name", ("class_type", "classtype"))
    rows = [cells for _, cells in _read(files, layout.classes, [layout.class_id], *wanted)]
    titles = {key: title or course or key for key, title, course, _ in rows}
    uses = Counter(title.casefold() for title in titles.values())
    return (
        {
            k: title if uses[title.casefold()] == 1 else f"{title} ({k})"
            for k, title in titles.items()
        },
        {key for key, *about in rows if "homeroom" in " ".join(about).lower()},
    )


def _read(
    files: Mapping[str, bytes], name: str, required: list[Column], *optional: Column
) -> list[tuple[int, list[str]]]:
    with read_table(files[name], required, name=name, max_rows=5 * MAX_ROWS) as table:
        return [
            (row.number, [row[column] for column in (*required, *optional)])
            for row in table
            if row["status"].lower() not in GONE
        ]


def _base(path: str) -> str:
    return PurePosixPath(path).name.lower()

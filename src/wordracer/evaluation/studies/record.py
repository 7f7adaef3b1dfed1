"""An exported study: a zip file of the study file and plain tables, under pseudonyms."""

import io
import os
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from wordracer.errors import WordRacerError
from wordracer.evaluation.studies.ratings import TOP
from wordracer.evaluation.studies.reading import read_study
from wordracer.evaluation.studies.study import Participant, Study
from wordracer.selection.plan import Turn
from wordracer.students import answer_cells
from wordracer.students.evidence import Evidence, Kind
from wordracer.tables import archives
from wordracer.tables.read import read_table
from wordracer.tables.write import write_csv

MAX_UNPACKED_BYTES = 10**9
STUDY_FILE, KERNELS = "study.toml", "kernels/"

Count = Annotated[int, Field(ge=0, lt=2**31)]
Seconds = Annotated[float, Field(ge=0, le=1e10)]


@dataclass(frozen=True)
class ChildRow:
    child: str
    number: Count
    condition: str
    age_months: Annotated[int, Field(ge=0, le=answer_cells.MAX_AGE_MONTHS)] | None

    @property
    def participant(self) -> Participant:
        return Participant(self.number, self.condition, self.age_months)


@dataclass(frozen=True)
class GameRow:
    child: str
    game: Count  # From 1 for each child.
    phase: str
    seed: int
    started_at_s: Seconds
    completed: bool


@dataclass(frozen=True)
class RoundRow:
    child: str
    game: Count
    round: Count
    word: str
    robot_rings: bool
    reason: str
    evidence_count: int | None  # The plan saw evidence numbered up to this. None: no model planned.
    player: str
    robot: str
    turn: Turn
    outcomes: str
    choices: str
    chosen: str | None
    began_at_s: Seconds
    reaction_s: float | None
    ended_at_s: float


@dataclass(frozen=True)
class EvidenceRow:
    child: str
    number: int  # 0 for what the child's record held at enrolment.
    game: int | None
    round: int | None
    attempt: int | None
    word: str
    kind: Kind
    outcome: str | None
    score: Annotated[float, Field(ge=0, le=1)]
    phones: str
    phoneme_scores: str
    heard: str
    choices: Annotated[int, Field(ge=0, le=answer_cells.MAX_CHOICES)]
    just_heard: bool
    other_word: bool
    by_adult: bool
    scorer_version: str
    at_s: Seconds

    @cached_property
    def evidence(self) -> Evidence:
        sounds = answer_cells.sounds(self.phones, self.phoneme_scores, self.heard)
        flags = (self.just_heard, self.other_word, self.by_adult)
        return Evidence(self.word, self.kind, self.score, sounds, self.choices, *flags, self.at_s)


@dataclass(frozen=True)
class RatingRow:
    """Each clip's rows are in the order in which they were given."""

    child: str
    game: int
    attempt: int
    word: str
    rater: str
    rating: Annotated[int, Field(ge=0, le=TOP)]


@dataclass(frozen=True)
class ChildRecord:
    child: ChildRow
    games: Sequence[GameRow] = ()
    rounds: Sequence[RoundRow] = ()
    evidence: Sequence[EvidenceRow] = ()
    ratings: Sequence[RatingRow] = ()

    def ratings_by_attempt(self) -> dict[tuple[int | None, int | None], list[int]]:
        """By game and attempt."""
        found: dict[tuple[int | None, int | None], list[int]] = {}
        for row in self.ratings:
            found.setdefault((row.game, row.attempt), []).append(row.rating)
        return found


@dataclass(frozen=True)
class StudyRecord:
    study: Study
    children: Sequence[ChildRecord]


_TABLES = {"games": GameRow, "rounds": RoundRow, "evidence": EvidenceRow, "ratings": RatingRow}


def zip_record(record: StudyRecord) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:

        def add(name: str, kind: type, rows: Iterable[Any]) -> None:
            with archive.open(f"{name}.csv", "w") as file:
                write_csv(file, [each.name for each in fields(kind)], map(astuple, rows))

        archive.writestr(STUDY_FILE, record.study.text)
        for name, body in record.study.files.items():
            archive.writestr(KERNELS + name, body)
        add("children", ChildRow, (each.child for each in record.children))
        for name, kind in _TABLES.items():
            add(name, kind, (row for each in record.children for row in getattr(each, name)))
    return out.getvalue()


def read_export(path: str | os.PathLike[str]) -> StudyRecord:
    """From the zip file, or from the folder that it was unpacked into."""
    held = _contents(Path(path))
    for name in (STUDY_FILE, "children.csv", *(f"{table}.csv" for table in _TABLES)):
        if name not in held:
            raise WordRacerError(f"{path} has no {name}. Export the study again.")
    kernels = {name.removeprefix(KERNELS): body for name, body in held.items()}
    study = read_study(held[STUDY_FILE], kernels, STUDY_FILE)
    rows: defaultdict[str, defaultdict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for name, kind in _TABLES.items():
        for row in _rows(held, name, kind):
            rows[row.child][name].append(row)
    children = [ChildRecord(each, **rows[each.child]) for each in _rows(held, "children", ChildRow)]
    phases = {phase.name for phase in study.design.phases}
    for each in children:
        named = {each.child.condition} - study.design.conditions.keys()
        for name in named | {game.phase for game in each.games} - phases:
            raise WordRacerError(f"{STUDY_FILE} no longer has {name!r}. Put it back.")
    return StudyRecord(study, children)


def _contents(path: Path) -> dict[str, bytes]:
    if path.is_dir():
        found = (*path.glob("*.csv"), *path.glob(STUDY_FILE), *path.glob(KERNELS + "*"))
        return {each.relative_to(path).as_posix(): each.read_bytes() for each in found}
    with path.open("rb") as file:
        archives.check_parts(file, str(path), MAX_UNPACKED_BYTES, "Unpack it, and give the folder.")
        archive = zipfile.ZipFile(file)
        return {name: archive.read(name) for name in archive.namelist()}


def _rows(held: dict[str, bytes], name: str, kind: Any) -> Iterator[Any]:
    adapter, columns = TypeAdapter(kind), fields(kind)
    with read_table(held[f"{name}.csv"], [c.name for c in columns], name=f"{name}.csv") as table:
        for row in table:
            cells = dict(zip(table.keys, row.cells, strict=True))
            given = {c.name: cells[c.name] or ("" if c.type is str else None) for c in columns}
            try:
                parsed = adapter.validate_python(given)
                if kind is EvidenceRow:  # Its sounds are checked now, while their row is known.
                    answer_cells.sounds(parsed.phones, parsed.phoneme_scores, parsed.heard)
            except ValidationError as errors:
                error = errors.errors()[0]
                position = table.keys.index(str(error["loc"][0]))
                raise table.error(row.number, position, f"{error['msg']}.") from None
            except WordRacerError as problem:
                raise table.error(row.number, table.keys.index("phoneme_scores"), problem) from None
            yield parsed

"""Stored studies. They never change, so each process keeps the last few that it has read."""

from functools import lru_cache
from typing import NamedTuple

import sqlalchemy as sa

from wordracer.errors import WordRacerError
from wordracer.evaluation.studies.reading import read_study
from wordracer.evaluation.studies.study import Study
from wordracer_services.store import audit
from wordracer_services.store.consents import Purpose
from wordracer_services.store.staff import Member
from wordracer_services.store.tables.base import new_id
from wordracer_services.store.tables.studies import enrolments, studies, study_kernels


class Listed(NamedTuple):
    id: str
    name: str
    created_at_s: float
    children: int


def add(connection: sa.Connection, member: Member | None, study: Study, now_s: float) -> str:
    study_id, name = new_id(), study.design.name
    if connection.scalar(sa.select(studies.c.id).filter_by(name=name)):
        raise WordRacerError(f"There is a study called {name!r}. Change the name in the file.")
    row = {"id": study_id, "name": name, "file": study.text, "created_at_s": now_s}
    connection.execute(studies.insert(), row)
    for kernel, body in study.files.items():
        connection.execute(study_kernels.insert().values(study_id=study_id, name=kernel, body=body))
    audit.note(connection, member, "added a study", None, name)
    return study_id


def get(connection: sa.Connection, study_id: str, *, lock: bool = False) -> Study | None:
    """With `lock`, enrolments and ratings take turns."""
    chosen = sa.select(studies.c.file).filter_by(id=study_id)
    text = connection.scalar(chosen.with_for_update(key_share=True) if lock else chosen)
    kernels = sa.select(*study_kernels.c["name", "body"]).filter_by(study_id=study_id)
    files = frozenset((row.name, bytes(row.body)) for row in connection.execute(kernels))
    return _read(text, files) if text else None


def require(connection: sa.Connection, study_id: str, *, lock: bool = False) -> Study:
    if study := get(connection, study_id, lock=lock):
        return study
    raise WordRacerError("That study has been removed. Choose another.")


def listed(connection: sa.Connection) -> list[Listed]:
    counted = sa.select(*studies.c["id", "name", "created_at_s"], sa.func.count(enrolments.c.id))
    rows = counted.outerjoin(enrolments).group_by(studies.c.id).order_by(studies.c.created_at_s)
    return [Listed._make(row) for row in connection.execute(rows)]


def rated(connection: sa.Connection) -> list[Listed]:
    """Those with a phase for raters."""
    return [
        each
        for each in listed(connection)
        if any(phase.rated for phase in require(connection, each.id).design.phases)
    ]


def remove(connection: sa.Connection, member: Member, study_id: str) -> None:
    """Its games stay in the children's records."""
    name = require(connection, study_id).design.name
    connection.execute(studies.delete().filter_by(id=study_id))
    audit.note(connection, member, "removed a study", None, name)


def consents_needed(study: Study) -> set[Purpose]:
    """The same in every condition, or consent would decide who is in which."""
    settings = study.every_setting()
    needed: dict[Purpose, bool] = {
        "research": True,
        "audio": any(each.audio_days for each in settings),
        "outside": any(each.scorer != "local" for each in settings),
    }
    return {purpose for purpose, is_needed in needed.items() if is_needed}


@lru_cache(maxsize=16)
def _read(text: str, files: frozenset[tuple[str, bytes]]) -> Study:
    return read_study(text.encode(), dict(files))

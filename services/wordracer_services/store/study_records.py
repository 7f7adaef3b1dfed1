"""A study's own evidence, for its models in play and for its export."""

from collections.abc import Sequence
from dataclasses import fields

import sqlalchemy as sa

from wordracer.evaluation.studies.record import (
    ChildRecord,
    ChildRow,
    EvidenceRow,
    GameRow,
    RatingRow,
    RoundRow,
    StudyRecord,
)
from wordracer.evaluation.studies.replay import believe
from wordracer.evaluation.studies.study import ran_its_course
from wordracer.students.model import Belief
from wordracer_services.store import audit, enrolments, evidence, studies
from wordracer_services.store.enrolments import Enrolment
from wordracer_services.store.staff import Member
from wordracer_services.store.tables import play, robots
from wordracer_services.store.tables import studies as tables


def belief_in(
    connection: sa.Connection, enrolment_id: str, game_id: str, words: Sequence[str]
) -> tuple[Belief, int] | None:
    """And the number of the last evidence behind it. None once the child has left the study."""
    for found in enrolments.matching(connection, tables.enrolments.c.id == enrolment_id):
        for playing in (each for each in found.games if each.id == game_id):
            rules, rows = playing.game.rules, _evidence(connection, found)
            kernel = found.study.settings(found.who.condition, rules.study_phase).kernel
            model, seen = found.study.model(rules.model, kernel), [row.evidence for row in rows]
            belief = believe(model, found.who.age_months, seen, words, playing.started_at_s)
            return belief, rows[-1].number if rows else 0
    return None


def export(connection: sa.Connection, study_id: str) -> StudyRecord:
    """Only children whose consents stand have an enrolment to be found by."""
    raters: dict[str, str] = {}
    records = []
    for each in enrolments.of_study(connection, study_id):
        child, phases = each.who.pseudonym, each.study.design.phases
        games = [
            GameRow(
                *(child, number, phases[one.game.rules.study_phase].name),
                *(one.game.seed, one.started_at_s, ran_its_course(one.game)),
            )
            for number, one in enumerate(each.games, 1)
        ]
        rows = (_rounds(connection, each), _evidence(connection, each))
        about = ChildRow(child, **vars(each.who))
        records.append(ChildRecord(about, games, *rows, _ratings(connection, each, raters)))
    return StudyRecord(studies.require(connection, study_id), records)


def note_export(connection: sa.Connection, member: Member | None, study_id: str) -> None:
    detail = f"The study {studies.require(connection, study_id).design.name}"
    theirs = sa.select(tables.enrolments.c.child_id).filter_by(study_id=study_id)
    for child_id in connection.scalars(theirs).all():
        audit.note(connection, member, "exported", child_id, detail)


def _game_numbers(found: Enrolment) -> dict[str, int]:
    return {each.id: number for number, each in enumerate(found.games, 1)}


def _evidence(connection: sa.Connection, found: Enrolment) -> list[EvidenceRow]:
    """As it was first scored. An adult's corrections would change what a past plan had seen."""
    record = sa.select(tables.enrolments.c.record).filter_by(id=found.id)
    before = enrolments.RECORD.validate_json(connection.scalar(record) or "[]")
    numbers, columns = _game_numbers(found), play.evidence.c
    own = sa.select(play.evidence).filter_by(child_id=found.child_id, by_adult=False)
    own = own.where(columns.game_id.in_(numbers)).order_by(columns.number)
    rows = [evidence.as_row(each, "", number=0) for each in before]
    rows += [row._asdict() for row in connection.execute(own)]
    names = [each.name for each in fields(EvidenceRow) if each.name in columns]
    return [
        EvidenceRow(
            child=found.who.pseudonym,
            game=numbers.get(row["game_id"]),
            **{name: row[name] for name in names},
        )
        for row in rows
    ]


def _rounds(connection: sa.Connection, found: Enrolment) -> list[RoundRow]:
    numbers, columns = _game_numbers(found), play.rounds.c
    chosen = sa.select(play.rounds, robots.robots.c.profile).where(columns.game_id.in_(numbers))
    rows = connection.execute(
        chosen.outerjoin(robots.robots, robots.robots.c.id == columns.robot_id)
    )
    names = [each.name for each in fields(RoundRow) if each.name in columns]
    return [
        RoundRow(
            child=found.who.pseudonym,
            game=numbers[row.game_id],
            round=row.number,
            robot=f"{row.profile or ''} {row.robot_id}".strip(),
            **{name: getattr(row, name) for name in names},
        )
        for row in sorted(rows, key=lambda row: (numbers[row.game_id], row.number))
    ]


def _ratings(
    connection: sa.Connection, found: Enrolment, raters: dict[str, str]
) -> list[RatingRow]:
    """`raters` gains a pseudonym for each that is new."""
    numbers, clips, ratings = _game_numbers(found), tables.clips.c, tables.ratings.c
    given = sa.select(*clips["game_id", "attempt", "word"], *ratings["rater", "rating"])
    given = given.join_from(tables.clips, tables.ratings).where(ratings.rating.is_not(None))
    given = given.where(clips.game_id.in_(numbers)).order_by(clips.attempt, ratings.place)
    return [
        RatingRow(
            *(found.who.pseudonym, numbers[game_id], attempt, word),
            *(raters.setdefault(rater, f"r{len(raters) + 1:03}"), rating),
        )
        for game_id, attempt, word, rater, rating in connection.execute(given)
    ]

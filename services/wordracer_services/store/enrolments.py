"""Who is in a study, and which phase they are at. That follows from their games."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import sqlalchemy as sa
from pydantic import TypeAdapter

from wordracer.errors import WordRacerError
from wordracer.evaluation.studies.study import Participant, Study, ran_its_course
from wordracer.game.deck import Deck
from wordracer.game.rules import Rules
from wordracer.game.state import Game
from wordracer.students.evidence import Evidence
from wordracer_services.store import audit, children, consents, evidence, games, studies
from wordracer_services.store.recordings import DAY_S
from wordracer_services.store.staff import Member
from wordracer_services.store.tables import people, play
from wordracer_services.store.tables import studies as tables
from wordracer_services.store.tables.base import new_id
from wordracer_services.store.tables.studies import enrolments

RECORD = TypeAdapter(list[Evidence])
# A game that a teacher has moved to another child is no longer the study's.
ITS_GAME = (play.games.c.enrolment_id == enrolments.c.id) & (
    play.games.c.child_id == enrolments.c.child_id
)

_WITHOUT_RECORD = sa.select(*(column for column in enrolments.c if column.name != "record"))


@dataclass(frozen=True)
class StudyGame:
    id: str
    started_at_s: float
    game: Game  # Without its deck.


@dataclass(frozen=True)
class Enrolment:
    id: str
    study_id: str
    child_id: str
    study: Study
    who: Participant
    enrolled_at_s: float
    skipped_to: int
    released_to: int
    games: list[StudyGame]  # The earliest first.

    @property
    def phase(self) -> int:
        done = (each.game.rules.study_phase + 1 for each in self.games if ran_its_course(each.game))
        return max([self.skipped_to, *done])

    @property
    def is_over(self) -> bool:
        return self.phase >= len(self.study.design.phases)

    @property
    def due_at_s(self) -> float:
        """Days count from the start of the last game of an earlier phase."""
        earlier = (e.started_at_s for e in self.games if e.game.rules.study_phase < self.phase)
        days = self.study.design.phases[self.phase].after_days
        return max(earlier, default=self.enrolled_at_s) + days * DAY_S if days else 0.0

    def waits(self, now_s: float) -> bool:
        if self.is_over or self.phase < self.released_to:
            return False
        return self.study.design.phases[self.phase].held or now_s < self.due_at_s


def is_in(study_id: str) -> sa.Exists:
    """For the WHERE of a query of children."""
    theirs = enrolments.c.child_id == people.children.c.id
    return sa.exists().where(theirs, enrolments.c.study_id == study_id)


def matching(connection: sa.Connection, which: sa.ColumnElement[bool]) -> list[Enrolment]:
    rows = connection.execute(_WITHOUT_RECORD.where(which).order_by(enrolments.c.number)).all()
    if not rows:
        return []
    played: dict[str, list[StudyGame]] = {row.id: [] for row in rows}
    theirs = sa.select(*play.games.c["id", "enrolment_id", "started_at_s", "state"])
    theirs = theirs.join(enrolments, ITS_GAME).where(which).order_by(play.games.c.started_at_s)
    for game_id, enrolment_id, started_at_s, state in connection.execute(theirs):
        game = StudyGame(game_id, started_at_s, games.parse_state(state))
        played.get(enrolment_id, []).append(game)
    study = {each: studies.require(connection, each) for each in {row.study_id for row in rows}}
    return [
        Enrolment(
            *(row.id, row.study_id, row.child_id, study[row.study_id]),
            Participant(row.number, row.condition, row.age_months),
            *(row.enrolled_at_s, row.skipped_to, row.released_to, played[row.id]),
        )
        for row in rows
    ]


def of_study(connection: sa.Connection, study_id: str) -> list[Enrolment]:
    return matching(connection, enrolments.c.study_id == study_id)


def current(connection: sa.Connection, child_id: str) -> Enrolment | None:
    every = matching(connection, enrolments.c.child_id == child_id)
    return next((each for each in every if not each.is_over), None)


def next_game(connection: sa.Connection, child_id: str, now_s: float) -> tuple[Rules, Deck] | None:
    """None if no study has a say. An enrolment exists only while its consents do."""
    found = current(connection, child_id)
    if not found or (found.waits(now_s) and found.study.design.usual_play):
        return None
    if found.waits(now_s):
        raise WordRacerError("This child is waiting for a study's next part. Ask the researcher.")
    phase, played = found.phase, [each.game for each in found.games]
    cut_short = [g for g in played if g.rules.study_phase == phase and g.phase == "finished"]
    rules, deck = found.study.game(found.who, phase, cut_short)
    return replace(rules, enrolment=found.id), deck


def enrol(
    connection: sa.Connection,
    member: Member | None,
    study_id: str,
    child_ids: Collection[str],
    now_s: float,
) -> None:
    """All or none. Ids are random, so their order says nothing of names or classes."""
    study = studies.require(connection, study_id, lock=True)
    needed, count = studies.consents_needed(study), tables.studies.c.enrolled
    next_number = tables.studies.update().filter_by(id=study_id).values(enrolled=count + 1)
    for child_id in sorted(set(child_ids)):
        child = children.get(connection, child_id)
        if not child:
            raise WordRacerError("One of those children has been erased. Choose again.")
        if missing := sorted(needed - consents.of_child(connection, child_id)):
            raise WordRacerError(
                f"{child.name} has no consent for “{consents.PURPOSES[missing[0]]}”, so nobody "
                "was enrolled. Record it on their Privacy page, or leave them out."
            )
        for other in matching(connection, enrolments.c.child_id == child_id):
            if other.study_id == study_id or not other.is_over:
                raise WordRacerError(
                    f"{child.name} is in “{other.study.design.name}” already. Leave them out."
                )
        number = connection.execute(next_number.returning(count)).scalar_one()
        until = child.evidence_count if study.design.start == "record" else 0
        row = {
            "id": new_id(),
            "study_id": study_id,
            "child_id": child_id,
            "number": number,
            "condition": study.condition_of(number),
            "age_months": child.age_months(now_s),
            "enrolled_at_s": now_s,
            "record": RECORD.dump_json(evidence.between(connection, child_id, 0, until)).decode(),
        }
        connection.execute(enrolments.insert(), row | {purpose: purpose for purpose in needed})
        audit.note(connection, member, "enrolled", child_id, study.design.name)


def release(
    connection: sa.Connection, member: Member, study_id: str, child_id: str, phase: int
) -> None:
    """Let the child start this phase now."""
    _move(connection, member, study_id, child_id, enrolments.c.released_to, phase + 1)


def skip(
    connection: sa.Connection, member: Member, study_id: str, child_id: str, phase: int
) -> None:
    """Go on past this phase, whether or not it was played."""
    _move(connection, member, study_id, child_id, enrolments.c.skipped_to, phase + 1)


def end_study(connection: sa.Connection, member: Member, study_id: str) -> None:
    design = studies.require(connection, study_id).design
    ending = enrolments.update().filter_by(study_id=study_id)
    connection.execute(ending.values(skipped_to=len(design.phases)))
    audit.note(connection, member, "ended a study", None, design.name)


def take_out(connection: sa.Connection, member: Member, study_id: str, child_id: str) -> None:
    name = studies.require(connection, study_id).design.name
    leaving = enrolments.delete().filter_by(study_id=study_id, child_id=child_id)
    if connection.execute(leaving).rowcount:
        audit.note(connection, member, "took out of a study", child_id, name)


def _move(
    connection: sa.Connection,
    member: Member,
    study_id: str,
    child_id: str,
    column: sa.Column[int],
    phase: int,
) -> None:
    """Only forwards, so that a form sent twice counts once."""
    name = studies.require(connection, study_id).design.name
    moving = enrolments.update().filter_by(study_id=study_id, child_id=child_id)
    if connection.execute(moving.where(column < phase).values({column: phase})).rowcount:
        audit.note(connection, member, "changed a study's phase", child_id, name)

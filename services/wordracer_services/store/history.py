"""Games as an adult looks over them: those being played, and each one round by round."""

from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa

from wordracer.reports.answers import Answer
from wordracer_services.store import answers, games
from wordracer_services.store.tables import play
from wordracer_services.store.tables.people import children
from wordracer_services.store.tables.play import evidence, rounds

MARKED = "marked"  # The activity of a word that a child said to an adult, outside any game.

_ANSWERS = sa.select(
    evidence.c.position, evidence.c.round, evidence.c.attempt, evidence.c.outcome,
    evidence.c.current, *answers.FIELDS,
).where(evidence.c.kind != "shown")  # fmt: skip


class Listed(NamedTuple):
    started_at_s: float
    saved: games.SavedGame


class Verdict(NamedTuple):
    position: int
    round: int | None
    attempt: int | None
    outcome: str | None
    current: bool
    answer: Answer


@dataclass(frozen=True)
class PlayedRound:
    number: int
    word: str
    reason: str
    turn: str
    choices: str
    chosen: str | None
    ended_at_s: float
    verdicts: list[Verdict]  # The first as it was given, then each correction.

    @property
    def standing(self) -> Verdict | None:
        return next((each for each in self.verdicts if each.current), None)

    @property
    def attempt(self) -> int | None:
        return self.verdicts[0].attempt if self.verdicts else None


def open_games(connection: sa.Connection, class_id: str) -> list[Listed]:
    playing = sa.select(children.c.id).filter_by(class_id=class_id)
    return _listed(connection, play.games.c.open_for.in_(playing))


def games_of(connection: sa.Connection, child_id: str, before_s: float, count: int) -> list[Listed]:
    """The latest first."""
    earlier = (play.games.c.child_id == child_id) & (play.games.c.started_at_s < before_s)
    return _listed(connection, earlier, count)


def game(connection: sa.Connection, game_id: str) -> Listed | None:
    return next(iter(_listed(connection, play.games.c.id == game_id)), None)


def rounds_of(connection: sa.Connection, game_id: str) -> list[PlayedRound]:
    given = _verdicts(connection, _ANSWERS.filter_by(game_id=game_id).order_by(evidence.c.number))
    columns = rounds.c["number", "word", "reason", "turn", "choices", "chosen", "ended_at_s"]
    played = sa.select(*columns).filter_by(game_id=game_id).order_by(rounds.c.number)
    return [
        PlayedRound(**row._asdict(), verdicts=[each for each in given if each.round == row.number])
        for row in connection.execute(played)
    ]


def latest_marks(connection: sa.Connection, child_id: str, count: int) -> list[Verdict]:
    own = _ANSWERS.filter_by(child_id=child_id, activity=MARKED, current=True)
    return _verdicts(connection, own.order_by(evidence.c.number.desc()).limit(count))


def _verdicts(connection: sa.Connection, chosen: sa.Executable) -> list[Verdict]:
    return [
        Verdict(position, number, attempt, outcome, current, answers.as_answer(fields))
        for position, number, attempt, outcome, current, *fields in connection.execute(chosen)
    ]


def _listed(
    connection: sa.Connection, which: sa.ColumnElement[bool], count: int | None = None
) -> list[Listed]:
    started = play.games.c.started_at_s
    chosen = sa.select(play.games.c.id, started).where(which).order_by(started.desc()).limit(count)
    found = ((at_s, games.load(connection, id_)) for id_, at_s in connection.execute(chosen).all())
    return [Listed(at_s, saved) for at_s, saved in found if saved]

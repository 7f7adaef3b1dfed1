"""An adult's changes to a child's record. Each is logged, and the child's model follows it.

A verdict that is replaced or discarded stays in the record, uncounted. A game's points stay.
"""

import sqlalchemy as sa

from wordracer.errors import WordRacerError
from wordracer.game.events import Commanded
from wordracer.reports.marking import outcome
from wordracer.students.evidence import Evidence
from wordracer_services.store import audit, evidence, games, history, recordings
from wordracer_services.store.staff import Member
from wordracer_services.store.tables import play
from wordracer_services.store.tables.curriculum import completions
from wordracer_services.store.tables.studies import clips

_ROWS = play.evidence.c


def mark(connection: sa.Connection, member: Member, child_id: str, judged: Evidence) -> None:
    row = evidence.as_row(judged, history.MARKED, outcome=outcome(judged))
    evidence.append(connection, child_id, [row])
    audit.note(connection, member, "marked", child_id, "A word said to an adult")


def unmark(connection: sa.Connection, member: Member, child_id: str, position: int) -> None:
    own = (_ROWS.position == position) & (_ROWS.activity == history.MARKED)
    if evidence.withdraw(connection, child_id, own):
        audit.note(connection, member, "corrected", child_id, "Took back a marked word")


def correct_round(
    connection: sa.Connection,
    member: Member,
    child_id: str,
    game_id: str,
    number: int,
    judged: Evidence | None,
) -> None:
    """With None the round stops counting. A round that was never scored gains a verdict."""
    game = _lock(connection, child_id, game_id).game
    played = next(each for each in history.rounds_of(connection, game_id) if each.number == number)
    position = played.verdicts[0].position if played.verdicts else None
    if judged:
        source = {"game_id": game_id, "round": number, "attempt": played.attempt}
        row = evidence.as_row(judged, game.rules.activity, outcome=outcome(judged), **source)
        if position is None:
            evidence.append(connection, child_id, [row])
        else:
            evidence.correct(connection, child_id, position, row)
    elif position is not None:
        evidence.withdraw(connection, child_id, _ROWS.position == position)
    audit.note(connection, member, "corrected", child_id, f"Round {number} of game {game_id}")


def discard_game(connection: sa.Connection, member: Member, child_id: str, game_id: str) -> None:
    """The game itself goes, so that nothing still in flight can add to it."""
    _disown(connection, child_id, game_id)
    evidence.withdraw(connection, child_id, _ROWS.game_id == game_id)
    connection.execute(play.games.delete().filter_by(id=game_id))
    audit.note(connection, member, "discarded", child_id, f"Game {game_id}")


def move_game(
    connection: sa.Connection,
    member: Member,
    child_id: str,
    game_id: str,
    to_child: str,
    now_s: float,
) -> None:
    """An open game is stopped first: its rules, and its model's choices, were another child's."""
    _disown(connection, child_id, game_id)
    games.apply(connection, game_id, Commanded("stop", now_s), now_s)
    evidence.move(connection, game_id, child_id, to_child)
    moved = {"child_id": to_child, "enrolment_id": None}  # They did not join that study.
    connection.execute(play.games.update().filter_by(id=game_id).values(moved))
    audit.note(connection, member, "moved", child_id, f"Game {game_id}, to another child")
    audit.note(connection, member, "moved", to_child, f"Game {game_id}, from another child")


def _disown(connection: sa.Connection, child_id: str, game_id: str) -> None:
    """The voice may not be this child's, whose family consented, and their task is still to do."""
    assigned = _lock(connection, child_id, game_id).game.rules.assignment
    recordings.forget_game(connection, game_id)
    connection.execute(clips.delete().filter_by(game_id=game_id))  # With their ratings.
    connection.execute(completions.delete().filter_by(child_id=child_id, assignment_id=assigned))


def _lock(connection: sa.Connection, child_id: str, game_id: str) -> games.SavedGame:
    saved = games.load(connection, game_id, lock=True)
    if not saved or saved.child_id != child_id:
        raise WordRacerError("That game has just been moved or discarded. Look at the list again.")
    return saved

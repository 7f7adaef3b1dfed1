"""Saved games. A game's state and the records of its step commit together or not at all."""

import secrets
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from wordracer.game.deck import Deck
from wordracer.game.events import Commanded, Event
from wordracer.game.rounds import PAUSE_LIMIT_S
from wordracer.game.rules import Rules
from wordracer.game.state import Game, Observation, RoundEnded
from wordracer.game.step import step
from wordracer_services.store import assignments, decks, evidence
from wordracer_services.store.tables.base import new_id
from wordracer_services.store.tables.play import games, rounds

SWEEP_LIMIT = 500

_STATE = TypeAdapter(Game)
_THIS = games.c.id == sa.bindparam("game")
_LOAD = sa.select(games.c.child_id, games.c.deck_id, games.c.state).where(_THIS)
_LOCK = _LOAD.with_for_update()
_SAVE = games.update().where(_THIS)


@dataclass(frozen=True)
class SavedGame:
    id: str
    child_id: str | None
    deck_id: str
    game: Game


def open_game(
    connection: sa.Connection, child_id: str | None, rules: Rules, deck: Deck, now_s: float
) -> str:
    """The child's open game if it has these rules and words; else it ends, and a new one opens."""
    game_id = new_id()
    deck_id = decks.save(connection, deck, own_id=None if child_id else game_id)
    if child_id and (saved := _open_for(connection, child_id)):
        same_words = saved.deck_id == deck_id or list(saved.game.deck) == list(deck)
        if same_words and _same_but_for_age(saved.game.rules, rules):
            if saved.deck_id != deck_id:  # A new picture does not cost a child their place.
                connection.execute(_SAVE, {"game": saved.id, "deck_id": deck_id})
            return saved.id
        apply(connection, saved.id, Commanded("stop", now_s), now_s)
    seed = secrets.randbits(48) if rules.seed is None else rules.seed
    game = Game(seed, rules, deadline_s=now_s + PAUSE_LIMIT_S)
    _insert(connection, SavedGame(game_id, child_id, deck_id, game), now_s)
    return game_id


def add_played(
    connection: sa.Connection, child_id: str, deck_id: str, game: Game, began_s: float
) -> None:
    """A finished game that was played elsewhere, with all its rounds in `records`."""
    game_id = new_id()
    _insert(connection, SavedGame(game_id, child_id, deck_id, game), began_s)
    _record(connection, game_id, child_id, game)


def take_seat(connection: sa.Connection, game_id: str) -> int | None:
    """A number above that of every earlier connection to the game; None if there is no game."""
    taking = _SAVE.values(seats=games.c.seats + 1).returning(games.c.seats)
    return connection.execute(taking, {"game": game_id}).scalar()


def load(connection: sa.Connection, game_id: str, *, lock: bool = False) -> SavedGame | None:
    row = connection.execute(_LOCK if lock else _LOAD, {"game": game_id}).first()
    if not row:
        return None
    game = parse_state(row.state)
    game.deck = decks.load(connection, row.deck_id)
    return SavedGame(game_id, row.child_id, row.deck_id, game)


def parse_state(state: str) -> Game:
    """The game without its deck."""
    return _STATE.validate_json(state)


def apply(connection: sa.Connection, game_id: str, event: Event, now_s: float) -> SavedGame | None:
    """Step the game and save it. None if it is gone: a guest's that ended, or an erased child's."""
    saved = load(connection, game_id, lock=True)
    if not saved or (game := step(saved.game, event, now_s)) is saved.game:
        return saved
    if game.is_over and not saved.child_id:
        connection.execute(games.delete().where(_THIS), {"game": game_id})
        decks.delete(connection, saved.deck_id)
    else:
        closed = {"open_for": None} if game.phase == "finished" else {}
        change = {"game": game_id, "state": _dump(game), "deadline_s": game.deadline_s}
        connection.execute(_SAVE, change | closed)
    if saved.child_id:
        _record(connection, game_id, saved.child_id, game)
        if game.rules.assignment and game.last_round and not saved.game.last_round:
            assignments.complete(connection, saved.child_id, game.rules.assignment)
    return replace(saved, game=game)


def overdue(connection: sa.Connection, before_s: float) -> list[str]:
    late = sa.select(games.c.id).where(games.c.deadline_s < before_s)
    return list(connection.scalars(late.order_by(games.c.deadline_s).limit(SWEEP_LIMIT)))


def _open_for(connection: sa.Connection, child_id: str) -> SavedGame | None:
    game_id = connection.scalar(sa.select(games.c.id).filter_by(open_for=child_id))
    return load(connection, game_id, lock=True) if game_id else None


def _insert(connection: sa.Connection, saved: SavedGame, started_at_s: float) -> None:
    game = saved.game
    row = {
        "id": saved.id,
        "child_id": saved.child_id,
        "open_for": None if game.phase == "finished" else saved.child_id,
        "deck_id": saved.deck_id,
        "activity": game.rules.activity,
        "started_at_s": started_at_s,
        "deadline_s": game.deadline_s,
        "state": _dump(game),
        "enrolment_id": game.rules.enrolment or None,
    }
    connection.execute(games.insert(), row)


def _same_but_for_age(old: Rules, new: Rules) -> bool:
    aged = replace(old.leniency, age_months=new.leniency.age_months)
    return replace(old, leniency=aged) == new


def _dump(game: Game) -> str:
    return _STATE.dump_json(game, exclude={"deck", "records"}).decode()


def _record(connection: sa.Connection, game_id: str, child_id: str, game: Game) -> None:
    for record in game.records:
        match record:
            case Observation():
                evidence.append(connection, child_id, [_evidence_row(game_id, game, record)])
            case RoundEnded():
                connection.execute(rounds.insert(), _round_row(game_id, game, record))


def _evidence_row(game_id: str, game: Game, observation: Observation) -> dict[str, Any]:
    return evidence.as_row(
        observation.evidence,
        game.rules.activity,
        game_id=game_id,
        round=observation.round,
        attempt=observation.attempt,
        outcome=observation.outcome,
        scorer_version=observation.scorer_version,
    )


def _round_row(game_id: str, game: Game, ended: RoundEnded) -> dict[str, Any]:
    played = ended.round
    return {
        "game_id": game_id,
        "number": played.number,
        "word": played.word,
        "robot_rings": played.planned.plan.robot_rings,
        "reason": played.planned.plan.reason,
        "evidence_count": played.planned.evidence_count,
        "player": played.player,
        "robot_id": game.robot_id if played.player == "robot" else "",
        "turn": ended.turn,
        "outcomes": " ".join(result.outcome for result in played.results),
        "choices": "|".join(played.choices),
        "chosen": played.chosen,
        "began_at_s": played.began_at_s,
        "reaction_s": played.reaction_s,
        "ended_at_s": ended.at_s,
    }

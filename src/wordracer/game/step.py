"""The one way a game changes."""

from copy import copy
from dataclasses import replace

from wordracer.game import attempts, cues, picture_check, rounds, waiting
from wordracer.game.events import (
    Chose,
    Commanded,
    CuePlayed,
    Event,
    Joined,
    Left,
    Planned,
    Rang,
    Scored,
    TimePassed,
)
from wordracer.game.state import Game, Observation
from wordracer.scoring.result import Score
from wordracer.students.evidence import Evidence


def step(before: Game, event: Event, now_s: float) -> Game:
    """The game after the event, with its new `records`; `before` itself if nothing changed."""
    game = replace(before, records=())
    unchanged = copy(game)
    rounds.pause_if_neglected(game, now_s)
    _apply(game, event, now_s)
    if game.phase == "asking" and not game.cue and not _was_waiting(before, game):
        game.deadline_s = now_s + waiting.wait_s(game)
    if vars(game) == vars(unchanged):  # Dicts skip what is identical, such as the whole deck.
        return before
    game.version += 1
    if not game.rules.gives_evidence:
        game.records = tuple(each for each in game.records if not isinstance(each, Observation))
    return game


def _was_waiting(before: Game, game: Game) -> bool:
    """Whether the wait for the child was running already."""
    return before.phase == "asking" and not before.cue and before.round is game.round


def _apply(game: Game, event: Event, now_s: float) -> None:
    match event:
        case CuePlayed() if game.cue and (game.cue.id, game.cue.by) == (event.cue, event.by):
            _cue_played(game, event, now_s)
        case TimePassed() if game.deadline_s is not None and now_s >= game.deadline_s:
            _deadline_passed(game, now_s)
        case _ if game.phase == "finished":
            pass
        case Joined(seat, robot_id) if seat > game.seat:
            game.seat, game.attended, game.robot_id = seat, True, robot_id
            rounds.pause(game, now_s)
            if not game.held:
                rounds.resume(game, now_s)
        case Left(seat) if seat > game.seat or (seat == game.seat and game.attended):
            # It may overtake its own `Joined`, which must then change nothing.
            game.seat, game.attended = seat, False
            rounds.pause(game, now_s)
        case Commanded(command, at_s) if at_s > game.commanded_at_s or command == "stop":
            _obey(game, event, now_s)
        case Rang(number) if game.round and number == game.round.number:
            game.untouched_rounds = 0  # A tap that the robot beat still shows a child is there.
            if game.phase == "asking" and not game.round.choices:
                attempts.ring(game, now_s)
        case Chose(number, word) if game.round and number == game.round.number:
            if word in game.round.choices and picture_check.may_choose(game):
                picture_check.choose(game, word, now_s)
        case Scored() if game.phase == "listening" and event.attempt == game.attempts:
            attempts.give_verdict(game, event, now_s)
        case Planned() if event.round == wanted_round(game) and event.plan.word in game.deck:
            game.upcoming = event
            if game.phase == "planning":
                rounds.advance(game, now_s)


def wanted_round(game: Game) -> int | None:
    """The round that the game needs a plan for, which is asked for while a verdict shows."""
    settled = game.round_is_open or game.upcoming or game.last_round
    return len(game.played) + 1 if game.is_running and not settled else None


def _obey(game: Game, event: Commanded, now_s: float) -> None:
    game.commanded_at_s, game.held = event.at_s, event.command == "pause"
    if event.command == "stop":
        rounds.finish(game, now_s)
    elif event.command == "pause":
        rounds.pause(game, now_s)
    elif game.phase == "paused" and game.attended:
        rounds.resume(game, now_s)


def _cue_played(game: Game, event: CuePlayed, now_s: float) -> None:
    assert game.cue
    if event.progress == "started":
        if event.by == "robot":
            cues.keep_waiting(game, now_s)
    elif event.progress == "failed":
        _cue_failed(game, now_s)
    else:
        if game.cue.intention == "say_word":  # Only now is it sure that the child heard it.
            shown = Evidence(game.cue.word, "shown", at_s=now_s)
            game.records += (Observation(shown, game.current.number),)
        cues.play(game, now_s, *game.queued)
        _after_cues(game, now_s)


def _cue_failed(game: Game, now_s: float) -> None:
    assert game.cue
    if game.cue.by == "robot" and not game.rules.robot_failure_pauses:
        if game.phase == "rung":  # The child is waiting to speak: do not talk over them.
            game.cue = None
        else:
            cues.hand_to_screen(game, now_s)
        _after_cues(game, now_s)
    elif game.phase == "finished":
        game.cue = game.deadline_s = None
    else:
        rounds.pause(game, now_s)


def _after_cues(game: Game, now_s: float) -> None:
    if game.cue or game.phase == "asking":
        return
    if game.phase == "finished":
        game.deadline_s = None
    elif game.round_is_open:  # After "try_again", or a real robot that the child rang through.
        attempts.listen(game, now_s, lead_counts=False)
    else:
        rounds.advance(game, now_s)


def _deadline_passed(game: Game, now_s: float) -> None:
    if game.cue:
        _cue_failed(game, now_s)
    elif game.phase == "asking":
        waiting.time_is_up(game, now_s)
    elif game.phase == "listening":
        attempts.give_verdict(game, Scored(game.attempts, Score(None)), now_s)
    elif game.phase == "planning":
        rounds.begin(game, rounds.stand_in(game), now_s)
    else:  # Paused for too long.
        rounds.finish(game, now_s)

"""How long a picture waits for the child, and what happens when they leave it."""

from dataclasses import replace

from wordracer.game import cues, race, rounds
from wordracer.game.state import Game

PROMPT_AFTER_S = 7.0
GIVE_UP_AFTER_S = 6.0  # From the end of the prompt.


def wait_s(game: Game) -> float:
    """How long the picture shows in silence before `time_is_up`."""
    if race.robot_rings(game):
        return race.patience_s(game)
    return GIVE_UP_AFTER_S if game.current.prompted else PROMPT_AFTER_S


def time_is_up(game: Game, now_s: float) -> None:
    """Unless the robot means to ring, the child is prompted once before the round is given up."""
    if not race.robot_rings(game) and not game.current.prompted:
        _prompt(game, now_s)
        return
    game.untouched_rounds += 1
    if not game.rules.has_rival:
        _pass_over(game, now_s)
    elif not race.is_left_to_a_newcomer(game):
        race.take_round(game, now_s)
    elif game.untouched_rounds < rounds.UNTOUCHED_ROUNDS:
        _prompt(game, now_s)
    else:
        rounds.pause(game, now_s)


def _prompt(game: Game, now_s: float) -> None:
    game.round = replace(game.current, prompted=True)
    cues.play(game, now_s, "find" if game.current.choices else "prompt")


def _pass_over(game: Game, now_s: float) -> None:
    game.phase = "showing"
    if game.teaches(game.current.word):
        rounds.end(game, "shown", now_s)
        cues.play(game, now_s, "say_word")
    else:
        rounds.end(game, "unscored", now_s)
        cues.play(game, now_s, "idle")

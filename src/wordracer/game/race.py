"""The robot as a rival: how long it waits, and what it does when the child has not rung."""

from dataclasses import replace
from statistics import median

from wordracer.game import cues, rounds, solo
from wordracer.game.state import Game

USUAL_REACTION_S = 2.3
PATIENCE_RANGE_S = (2.5, 7.0)


def wait_s(game: Game) -> float:
    """How long the picture shows in silence before the robot's next move."""
    return patience_s(game) if _robot_rings(game) else solo.wait_s(game)


def patience_s(game: Game) -> float:
    """Long enough that the robot seldom takes a word that this child knows."""
    if game.rules.robot_delay_s is not None:
        return game.rules.robot_delay_s
    reaction_s = median((USUAL_REACTION_S, USUAL_REACTION_S, *game.reactions_s))
    shortest, longest = PATIENCE_RANGE_S
    return min(max(1.75 * reaction_s + 0.5, shortest), longest)


def move(game: Game, now_s: float) -> None:
    """The child has not rung in time."""
    rings = _robot_rings(game)
    if not rings and not game.current.prompted:
        game.round = replace(game.current, prompted=True)
        cues.play(game, now_s, "prompt")
        return
    game.untouched_rounds += 1
    if not rings and not game.played and game.rules.scripted:  # A newcomer keeps the first round.
        if game.untouched_rounds < rounds.UNTOUCHED_ROUNDS:
            cues.play(game, now_s, "prompt")
        else:
            rounds.pause(game, now_s)
        return

    game.phase = "showing"
    if rings or game.teaches(game.current.word):
        game.robot_points += 1
        rounds.end(game, "shown", now_s)
        cues.play(game, now_s, "ring_in", "say_word")
    else:
        rounds.end(game, "unscored", now_s)
        cues.play(game, now_s, "dont_know")


def _robot_rings(game: Game) -> bool:
    return game.current.planned.plan.robot_rings and not game.card.probe

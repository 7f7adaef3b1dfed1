"""The robot as a rival: whether it rings, how long it holds back, and the rounds that it takes."""

from statistics import median

from wordracer.game import cues, rounds
from wordracer.game.state import Game

USUAL_REACTION_S = 2.3
PATIENCE_RANGE_S = (2.5, 7.0)


def robot_rings(game: Game) -> bool:
    return game.rules.has_rival and game.current.planned.plan.robot_rings and not game.card.probe


def patience_s(game: Game) -> float:
    """Long enough that the robot seldom takes a word that this child knows."""
    if game.rules.robot_delay_s is not None:
        return game.rules.robot_delay_s
    # The usual time counts twice, so that a child's first tap alone cannot set the pace.
    reaction_s = median((USUAL_REACTION_S, USUAL_REACTION_S, *game.reactions_s))
    shortest, longest = PATIENCE_RANGE_S
    return min(max(1.75 * reaction_s + 0.5, shortest), longest)


def is_left_to_a_newcomer(game: Game) -> bool:
    """A script's first round, in which the child is still finding the buzzer."""
    return game.rules.scripted and not game.played and not robot_rings(game)


def take_round(game: Game, now_s: float) -> None:
    game.phase = "showing"
    if robot_rings(game) or game.teaches(game.current.word):
        game.robot_points += 1
        rounds.end(game, "shown", now_s)
        cues.play(game, now_s, "ring_in", "say_word")
    else:
        rounds.end(game, "unscored", now_s)
        cues.play(game, now_s, "dont_know")

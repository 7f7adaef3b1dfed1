"""Play with no rival: a word that the child leaves is prompted once, and then passed over."""

from dataclasses import replace

from wordracer.game import cues, rounds
from wordracer.game.state import Game

PROMPT_AFTER_S = 7.0
GIVE_UP_AFTER_S = 6.0  # From the end of the prompt.


def wait_s(game: Game) -> float:
    return GIVE_UP_AFTER_S if game.current.prompted else PROMPT_AFTER_S


def move(game: Game, now_s: float) -> None:
    if not game.current.prompted:
        game.round = replace(game.current, prompted=True)
        cues.play(game, now_s, "find" if game.current.choices else "prompt")
        return
    game.phase = "showing"
    game.untouched_rounds += 1
    rounds.end(game, "shown" if game.teaches(game.current.word) else "unscored", now_s)
    cues.play(game, now_s, "say_word" if game.teaches(game.current.word) else "idle")

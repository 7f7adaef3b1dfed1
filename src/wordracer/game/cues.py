"""The robot's cues, played one after another. The screen plays any that a real robot does not."""

from dataclasses import replace

from wordracer.game.events import Player
from wordracer.game.state import Cue, Game, Line

HEARTBEAT_S = 1.2  # A real robot that is silent for this long has failed.
CUE_LIMIT_S = 8.0
GREETING_LIMIT_S = 15.0
SILENT: frozenset[Line] = frozenset({"look_at_tablet", "idle"})


def play(game: Game, now_s: float, *intentions: Line) -> None:
    """Start the first of these in place of any cue that is playing, and queue the rest."""
    player = game.current.player
    if player == "screen":  # The on-screen robot looks about without being told.
        intentions = tuple(intention for intention in intentions if intention != "look_at_tablet")
    game.cue, game.queued = None, intentions[1:]
    if intentions:
        _start(game, now_s, intentions[0], player)


def keep_waiting(game: Game, now_s: float) -> None:
    assert game.cue
    game.deadline_s = min(now_s + HEARTBEAT_S, game.cue.limit_s)


def hand_to_screen(game: Game, now_s: float) -> None:
    """The screen plays the failed cue and the rest of the round."""
    assert game.cue
    game.round = replace(game.current, player="screen")
    play(game, now_s, game.cue.intention, *game.queued)


def robot_is_speaking(game: Game) -> bool:
    return game.cue is not None and game.cue.by == "robot" and game.cue.intention not in SILENT


def _start(game: Game, now_s: float, intention: Line, by: Player) -> None:
    game.cues += 1
    limit_s = now_s + (GREETING_LIMIT_S if intention == "greet" else CUE_LIMIT_S)
    word = game.current.word if intention == "say_word" else ""
    game.cue = Cue(game.cues, intention, word, by, limit_s)
    game.deadline_s = limit_s if by == "screen" else now_s + HEARTBEAT_S

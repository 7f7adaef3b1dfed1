"""What the game asks of a robot, on screen or real. Each robot has its own way to do it."""

from typing import Literal, get_args

Intention = Literal[
    "greet",
    "look_at_tablet",
    "ring_in",
    "say_word",
    "prompt",
    "try_again",
    "cheer",
    "encourage",
    "dont_know",
    "win",
    "lose",
    "idle",
]
INTENTIONS: tuple[Intention, ...] = get_args(Intention)

"""What a policy is told, and what it decides."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol

if TYPE_CHECKING:
    from wordracer.students.model import Belief

Turn = Literal["right", "missed", "shown", "unscored"]


@dataclass(frozen=True)
class PlayedRound:
    word: str
    turn: Turn  # The robot said the word in every round that was not "right".


@dataclass(frozen=True)
class Situation:
    """The game so far. A policy draws its chances from the seed and the round's number alone."""

    seed: int
    played: tuple[PlayedRound, ...] = ()


@dataclass(frozen=True)
class Plan:
    word: str
    robot_rings: bool
    reason: str  # One sentence for a teacher.
    runners_up: tuple[str, ...] = ()  # Asked if the next plan is late.
    enough: bool = False  # Nothing more needs asking, so the game ends instead.


class Policy(Protocol):
    def plan(self, belief: "Belief", situation: Situation) -> Plan: ...

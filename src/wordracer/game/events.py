"""What can happen to a game. Any event may arrive twice, late or out of order."""

from dataclasses import dataclass
from typing import Literal

from wordracer.scoring.result import Score
from wordracer.selection.plan import Plan

Player = Literal["screen", "robot"]
Command = Literal["pause", "resume", "stop"]
Progress = Literal["started", "finished", "failed"]


@dataclass(frozen=True)
class Joined:
    """A tablet connected. Each connection takes a higher seat, and only the highest counts."""

    seat: int
    robot_id: str = ""


@dataclass(frozen=True)
class Left:
    seat: int


@dataclass(frozen=True)
class Rang:
    round: int


@dataclass(frozen=True)
class Chose:
    round: int
    word: str


@dataclass(frozen=True)
class Commanded:
    command: Command
    at_s: float  # When the adult gave it.


@dataclass(frozen=True)
class Planned:
    round: int
    plan: Plan
    evidence_count: int | None = None  # How much of the child's record the belief held.


@dataclass(frozen=True)
class Scored:
    attempt: int
    score: Score
    scorer_version: str = ""
    level_db: float | None = None


@dataclass(frozen=True)
class CuePlayed:
    """A real robot repeats "started" while it plays, as its heartbeat."""

    cue: int
    by: Player
    progress: Progress = "finished"


@dataclass(frozen=True)
class TimePassed:
    pass


Event = Joined | Left | Rang | Chose | Commanded | Planned | Scored | CuePlayed | TimePassed

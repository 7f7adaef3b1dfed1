"""The settings of a game, fixed when it starts."""

from dataclasses import dataclass, field
from typing import Literal

from wordracer.scoring.verdict import Leniency

Activity = Literal["race"]


@dataclass(frozen=True)
class Rules:
    activity: Activity = "race"

    # The game ends with the round in which it reaches any of these.
    max_seconds: float | None = 300.0
    max_rounds: int | None = None
    max_attempts: int | None = None

    # With a script, no model or policy is asked: the deck is played in order, and the robot
    # rings in the rounds listed, which count from 1.
    scripted: bool = False
    robot_rounds: tuple[int, ...] = ()

    model: str = "adaptive"
    policy: str = "adaptive"
    scorer: str = "local"
    dialect: str = ""
    leniency: Leniency = field(default_factory=Leniency)

    retries: int = 1  # After an attempt that could not be scored.
    corrects: bool = True  # Whether the robot says a word that the child missed or left.
    robot_delay_s: float | None = None  # None: as long as this child needs.
    robot_failure_pauses: bool = False
    gives_evidence: bool = True


GUEST_RACE = Rules(max_rounds=10, scripted=True, robot_rounds=(3, 6, 8), gives_evidence=False)

"""The settings of a game, fixed when it starts."""

from dataclasses import dataclass, field, replace
from typing import Literal

from wordracer.scoring.verdict import Leniency

Activity = Literal["race", "practice", "solo", "check"]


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
    scorer: str = ""  # Empty for the school's. Any but "local" needs the child's consent.
    dialect: str = ""
    leniency: Leniency = field(default_factory=Leniency)

    retries: int = 1  # After an attempt that could not be scored.
    corrects: bool = True  # Whether the robot says a word that the child missed or left.
    robot_delay_s: float | None = None  # None: as long as this child needs.
    robot_failure_pauses: bool = False
    gives_evidence: bool = True
    audio_days: float | None = None  # Recordings, kept only with consent, last no longer.
    replays: bool = False  # Whether the tablet offers to play the child's last attempt back.
    assignment: str = ""  # The id of the one-off that playing to the end completes.
    thanks_only: bool = False  # The child is thanked, and never told right or wrong.
    seed: int | None = None  # None: a new one for each game.
    enrolment: str = ""  # The id of the child's place in a study, and the phase being played.
    study_phase: int = 0

    @property
    def has_rival(self) -> bool:
        return self.activity in ("race", "practice")


GUEST_RACE = Rules(max_rounds=10, scripted=True, robot_rounds=(3, 6, 8), gives_evidence=False)
# Played on PRACTICE_WORDS, as in the paper.
PRACTICE = Rules(
    "practice",
    max_seconds=None,
    max_rounds=7,
    scripted=True,
    robot_rounds=(4, 5, 7),
    gives_evidence=False,
)
CHECK_QUESTIONS = 20
PICTURE_CHECK = Rules(
    "check", max_seconds=None, max_rounds=CHECK_QUESTIONS, policy="picture-check", corrects=False
)


def solo(trials: int) -> Rules:
    """The deck's words in turn, from its start again if there are more trials than words."""
    return Rules("solo", max_seconds=None, max_rounds=trials, scripted=True)


def fixed_form(questions: int) -> Rules:
    """A picture check of the deck in order, which shows every child the same pictures."""
    return replace(PICTURE_CHECK, max_rounds=questions, scripted=True)

"""A game's whole state, and the records that it leaves behind."""

from dataclasses import dataclass, field
from typing import Literal

from wordracer.game.deck import Card, Deck
from wordracer.game.events import Planned, Player
from wordracer.game.intentions import Intention
from wordracer.game.rules import Rules
from wordracer.scoring.verdict import Outcome
from wordracer.selection.plan import PlayedRound, Turn
from wordracer.students.evidence import Evidence

Line = Intention | Literal["find", "thanks"]  # Lines of the activities with no real robot.
Phase = Literal[
    "paused",
    "planning",  # The next word has not been chosen yet.
    "asking",  # The picture shows, and either player may ring.
    "rung",  # The child rang, and a real robot has yet to fall silent.
    "listening",
    "verdict",
    "showing",  # The robot has the round.
    "finished",
]


@dataclass(frozen=True)
class Cue:
    id: int
    intention: Line
    word: str
    by: Player
    limit_s: float  # However long a robot keeps talking, play goes on at this time.


@dataclass(frozen=True)
class Result:
    attempt: int
    outcome: Outcome
    point: bool


@dataclass(frozen=True)
class Round:
    planned: Planned
    began_at_s: float
    asked_at_s: float  # Later than the beginning if the game was paused in between.
    player: Player = "screen"
    prompted: bool = False
    reaction_s: float | None = None
    results: tuple[Result, ...] = ()
    choices: tuple[str, ...] = ()  # The pictures of a picture check, as they are laid out.
    chosen: str | None = None

    @property
    def number(self) -> int:
        return self.planned.round

    @property
    def word(self) -> str:
        return self.planned.plan.word


@dataclass(frozen=True)
class Observation:
    """Evidence for the child's record, and where in the game it came from."""

    evidence: Evidence
    round: int
    attempt: int | None = None
    outcome: Outcome | None = None
    scorer_version: str = ""


@dataclass(frozen=True)
class RoundEnded:
    round: Round
    turn: Turn
    at_s: float


Record = Observation | RoundEnded


@dataclass
class Game:
    """`step` changes a copy. Every field holds an immutable value, so a shallow copy is whole.

    It is saved under these names, and the release before and after must be able to read it.
    """

    seed: int
    rules: Rules = field(default_factory=Rules)
    deck: Deck = field(default_factory=dict)
    version: int = 0
    phase: Phase = "paused"
    deadline_s: float | None = None

    seat: int = 0  # The number of the latest connection,
    attended: bool = False  # and whether it is still open.
    robot_id: str = ""
    held: bool = False  # Paused by an adult, so only an adult can resume it.
    commanded_at_s: float = 0.0  # An older command that arrives late is ignored.
    clock_s: float = 0.0  # Time played before the last pause.
    resumed_at_s: float = 0.0

    round: Round | None = None
    upcoming: Planned | None = None
    played: tuple[PlayedRound, ...] = ()
    last_round: bool = False  # A limit is reached, so no further round begins.
    child_points: int = 0
    robot_points: int = 0
    untouched_rounds: int = 0  # In a row.

    cue: Cue | None = None
    queued: tuple[Line, ...] = ()
    cues: int = 0  # How many so far, and so the latest one's id.
    attempts: int = 0  # Likewise.
    lead_counts: bool = True  # Whether what was said just before the tap is part of the attempt.

    reactions_s: tuple[float, ...] = ()
    levels_db: tuple[float, ...] = ()

    records: tuple[Record, ...] = ()  # What the latest step left, for its caller to store.

    @property
    def current(self) -> Round:
        assert self.round, "no round has begun"
        return self.round

    @property
    def card(self) -> Card:
        return self.deck[self.current.word]

    @property
    def round_is_open(self) -> bool:
        return self.round is not None and self.round.number > len(self.played)

    @property
    def is_running(self) -> bool:
        return self.phase not in ("paused", "finished")

    @property
    def is_over(self) -> bool:
        """Finished, and the robot has said its last."""
        return self.phase == "finished" and self.cue is None

    def teaches(self, word: str) -> bool:
        """Whether the robot says this word when the child has missed or left it."""
        return self.rules.corrects and not self.deck[word].probe

    def played_s(self, now_s: float) -> float:
        return self.clock_s + (now_s - self.resumed_at_s if self.is_running else 0.0)

"""What a study file may say. examples/template.toml describes each key."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator

from wordracer.game.rules import Activity

MAX_ROUNDS = 5_000

Text = Annotated[str, StringConstraints(min_length=1, max_length=500, pattern=r"^[^\x00-\x1f]*$")]
Name = Annotated[str, StringConstraints(max_length=60, pattern=r"^\w[\w .-]*$")]
Count = Annotated[int, Field(ge=1, le=MAX_ROUNDS)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


class Play(_Part):
    """A phase's settings outrank its condition's, and a condition's those under [play]."""

    model: Name = "adaptive"
    kernel: Name | None = None  # The name of a table of phoneme similarities.
    policy: Name | None = None  # None: the activity's usual one.
    scorer: Name = "local"
    dialect: str = ""
    pass_rule: Literal["lenient", "strict"] | float = "lenient"
    retries: int = Field(default=1, ge=0, le=5)
    corrects: bool = True
    feedback: Literal["points", "thanks"] = "points"
    robot_delay_s: float | None = Field(default=None, ge=0.5, le=30)
    robot_failure_pauses: bool = False
    audio_days: float = Field(default=0, ge=0, le=730)

    @field_validator("pass_rule", mode="before")
    @classmethod
    def _is_a_rule_or_a_mark(cls, rule: Any) -> Any:
        if rule in ("lenient", "strict") or (type(rule) in (int, float) and 0 < rule <= 1):
            return rule
        raise ValueError('Write "lenient", "strict", or a least mean score such as 0.65')


class Condition(Play):
    words: dict[str, str] = {}  # For a phase's name, the list to play in place of its own.


class Phase(Play):
    name: Name
    activity: Activity
    words: str
    attempts: Count | None = None
    rounds: Count | None = None
    minutes: float | None = Field(default=None, gt=0, le=120)
    robot_rounds: list[Count] = []
    adaptive: bool = False
    after_days: float = Field(default=0, ge=0, le=3650)
    held: bool = False  # Until the researcher starts it.
    rated: bool = False


class Analysis(_Part):
    outcome: str  # The phase to predict from those before it.
    models: list[Name] = Field(min_length=1, max_length=30)
    related_only: bool = False


class Design(_Part):
    name: Text
    seed: int = Field(ge=-(2**63), lt=2**63)
    start: Literal["fresh", "record"] = "fresh"
    usual_play: bool = False  # Whether a child who is waiting for a phase plays other games.
    written_words: bool = False
    differences: list[Text] = []
    lists: dict[Name, Annotated[list[Text], Field(min_length=1, max_length=MAX_ROUNDS)]]
    play: Play = Play()
    conditions: dict[Name, Condition] = Field(
        default={"all": Condition()}, min_length=1, max_length=24
    )
    phases: list[Phase] = Field(min_length=1, max_length=100)
    analysis: Analysis | None = None

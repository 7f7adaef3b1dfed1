"""What a tablet may say on its game's socket."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, TypeAdapter, model_validator

from wordracer.audio.endpoint import MOST_BEFORE_TAP_S

Number = Annotated[int, Field(ge=0, le=1_000_000)]


class Ring(BaseModel):
    type: Literal["ring"]
    round: Number


class Choose(BaseModel):
    type: Literal["choose"]
    round: Number
    word: str = Field(max_length=200)


class CueDone(BaseModel):
    type: Literal["cue_done"]
    cue: Number


class Listen(BaseModel):
    type: Literal["listen"]
    attempt: Number
    rate: int = Field(ge=8_000, le=192_000)
    room_samples: Number = 0
    lead_samples: Number = 0

    @model_validator(mode="after")
    def _has_little_before_the_tap(self) -> Self:
        if self.room_samples + self.lead_samples > MOST_BEFORE_TAP_S * self.rate:
            raise ValueError("too much sound from before the tap")
        return self


MESSAGE = TypeAdapter[Ring | Choose | CueDone | Listen](
    Annotated[Ring | Choose | CueDone | Listen, Field(discriminator="type")]
)

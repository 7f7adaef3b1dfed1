"""What every student model offers: a fold over evidence, and a belief read from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from wordracer.students.evidence import Evidence

Floats = NDArray[np.float64]
State = TypeVar("State")


@dataclass(frozen=True)
class Belief:
    """What a model holds of one child, as arrays in the order of `words`."""

    words: tuple[str, ...]
    mean: Floats  # The chance, or expected score, of saying the word well: 0 to 1.
    variance: Floats  # Never negative.
    # Whatever else a model knows of each word, for the policies and reports that can use it.
    extras: dict[str, Floats] = field(default_factory=dict)
    # The same two figures in the order of PHONEMES, from the models that follow sounds.
    phoneme_mean: Floats | None = None
    phoneme_variance: Floats | None = None


class StudentModel(Protocol[State]):
    """A model holds nothing of any child, and its fold is the same however it is split up."""

    @property
    def fingerprint(self) -> str:
        """Changes with the code or prior, so that a cached state is never misread."""

    def start(self, age_months: float | None = None) -> State: ...

    def update(self, state: State, evidence: Sequence[Evidence]) -> State:
        """The state after this further evidence, in order. `state` is left as it was."""

    def believe(self, state: State, words: Sequence[str], now_s: float = 0.0) -> Belief:
        """Time since the last evidence is applied here; an earlier `now_s` counts as none."""

    def dump(self, state: State) -> bytes: ...

    def load(self, dumped: bytes) -> State: ...

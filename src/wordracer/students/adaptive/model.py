"""The default student model. This package's docstring explains it."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from wordracer.lexicon.phonemes import PHONEMES
from wordracer.students.adaptive.belief import read_belief
from wordracer.students.adaptive.fold import Fold
from wordracer.students.adaptive.population import Population, read_population
from wordracer.students.adaptive.reading import UNDERSTANDING_LEAD
from wordracer.students.adaptive.state import COLUMNS, ChildState
from wordracer.students.adaptive.words import Words
from wordracer.students.evidence import Evidence
from wordracer.students.model import Belief

_LEAD_SD = 0.4


class Adaptive:
    """A Bayesian model of what a child can say and understand, from a population's prior."""

    def __init__(self, population: Population | str | Path | bytes | None = None) -> None:
        if not isinstance(population, Population):
            population = read_population(population)
        self.population = population
        self._words = Words(population)

    @cached_property
    def fingerprint(self) -> str:
        code = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
        digest = hashlib.sha256(b"".join([*code, self.population.to_bytes()]))
        return f"adaptive-{digest.hexdigest()[:16]}"

    def start(self, age_months: float | None = None) -> ChildState:
        age_months = None if age_months is None or np.isnan(age_months) else float(age_months)
        size = self.population.abilities + 1
        mean, sd = self.population.level.at(age_months)
        abilities = np.eye(size + 1, size)
        abilities[-1, 0], abilities[0, 0] = mean, sd**2
        abilities[-1, -1], abilities[-2, -1] = UNDERSTANDING_LEAD, _LEAD_SD**2
        sounds = np.zeros((2, len(PHONEMES)))
        return ChildState(age_months, 0.0, abilities, sounds, {}, np.empty((0, COLUMNS)))

    def update(self, state: ChildState, evidence: Sequence[Evidence]) -> ChildState:
        return Fold(state, self._words, self.population.change).run(evidence)

    def believe(self, state: ChildState, words: Sequence[str], now_s: float = 0.0) -> Belief:
        words = tuple(words)
        return read_belief(state, words, self._words.listed(words), self.population.change, now_s)

    def dump(self, state: ChildState) -> bytes:
        return state.to_bytes()

    def load(self, dumped: bytes) -> ChildState:
        return ChildState.from_bytes(dumped)

"""A student model turned to one question: does the child have the word, however it sounds?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

from wordracer.students.evidence import Evidence
from wordracer.students.model import Belief, State, StudentModel


@dataclass(frozen=True)
class Vocabulary(Generic[State]):
    """A game's model predicts saying a word well, so to it "wabbit" is a miss. Here it is not."""

    model: StudentModel[State]

    @property
    def fingerprint(self) -> str:
        return f"{self.model.fingerprint}-vocabulary"

    def start(self, age_months: float | None = None) -> State:
        return self.model.start(age_months)

    def update(self, state: State, evidence: Sequence[Evidence]) -> State:
        recalled = (each for each in evidence if not each.just_heard)
        return self.model.update(state, [_as_naming(each) for each in recalled])

    def believe(self, state: State, words: Sequence[str], now_s: float = 0.0) -> Belief:
        return self.model.believe(state, words, now_s)

    def dump(self, state: State) -> bytes:
        return self.model.dump(state)

    def load(self, dumped: bytes) -> State:
        return self.model.load(dumped)


def _as_naming(evidence: Evidence) -> Evidence:
    if evidence.sounds and not evidence.other_word:
        return Evidence(evidence.word, by_adult=evidence.by_adult, at_s=evidence.at_s)
    return evidence

"""All that the model keeps of one child."""

import json
from dataclasses import dataclass

import numpy as np

from wordracer.lexicon.phonemes import PHONEMES
from wordracer.students.model import Floats

# The columns of `records`. Given the abilities, a child's command of a word is normal with mean
# ease + LIFT + TIE * (loadings · abilities). Answers loosen the tie; it is 1 between sittings.
LIFT, TIE, VARIANCE, MET_AT_S, OBSERVED, TAUGHT, RECOGNISED = range(7)
COLUMNS = 7


@dataclass(frozen=True, eq=False)
class ChildState:
    age_months: float | None
    at_s: float  # Of the latest evidence; 0 while none has had a time.
    # The abilities' covariance, with their mean as a last row. The last ability is how far
    # understanding runs ahead of saying.
    abilities: Floats
    sounds: Floats  # For each phoneme: a row of recent tries, and a row of how many were right.
    rows: dict[str, int]  # Each word that the child has met, and its row in `records`.
    records: Floats

    def to_bytes(self) -> bytes:
        head = [self.age_months, self.at_s, self.abilities.shape[1], "\t".join(self.rows)]
        numbers = self.abilities, self.sounds, self.records
        return b"".join([json.dumps(head).encode(), b"\n", *(each.tobytes() for each in numbers)])

    @classmethod
    def from_bytes(cls, dumped: bytes) -> "ChildState":
        head, _, body = dumped.partition(b"\n")
        age_months, at_s, size, words = json.loads(head)
        numbers, sounds_from = np.frombuffer(body), size * (size + 1)
        records_from = sounds_from + 2 * len(PHONEMES)
        records = numbers[records_from:].reshape(-1, COLUMNS)
        return cls(
            age_months,
            at_s,
            numbers[:sounds_from].reshape(-1, size),
            numbers[sounds_from:records_from].reshape(2, -1),
            dict(zip(words.split("\t"), range(len(records)), strict=False)),
            records,
        )

"""Many children's answers, as columns for fitting and as each child's evidence."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordracer.students.evidence import Evidence, Kind, Sound
from wordracer.students.model import Floats

Key = TypeVar("Key", bound=Hashable)
Rows = NDArray[np.void]

KINDS: tuple[Kind, ...] = get_args(Kind)
# After `child` come the fields of `Evidence`, in its order. `child`, `word`, `kind` and `sounds`
# are positions in `Answers.children`, `Answers.words`, KINDS and `Answers.sounds`.
ROW = np.dtype(
    [
        ("child", "i4"),
        ("word", "i4"),
        ("kind", "u1"),
        ("score", "f8"),
        ("sounds", "i4"),
        ("choices", "u1"),
        ("just_heard", "?"),
        ("other_word", "?"),
        ("by_adult", "?"),
        ("at_s", "f8"),
    ]
)


class Numbering(dict[Key, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: Key) -> int:
        self[key] = len(self)
        return self[key]


@dataclass(frozen=True)
class Child:
    name: str
    age_months: float | None  # At the first evidence.
    evidence: Sequence[Evidence]


@dataclass(frozen=True, eq=False)
class Answers:
    """Iterate for each `Child`, or read columns such as `rows["score"]`."""

    children: tuple[str, ...]
    ages_months: Floats  # Of each child, at the earliest; NaN if unknown.
    words: tuple[str, ...]
    rows: Rows  # Of ROW, by child and then by time.
    sounds: tuple[tuple[Sound, ...], ...] = ((),)

    @classmethod
    def of(cls, children: Iterable[Child]) -> "Answers":
        """From evidence that is already in order, such as a database's."""
        words, sounds = Numbering[str](), Numbering[tuple[Sound, ...]]({(): 0})
        names, ages, blocks = [], [], [np.empty(0, ROW)]
        for number, child in enumerate(children):
            names.append(child.name)
            ages.append(child.age_months)
            rows = [
                (number, words[e.word], KINDS.index(e.kind), e.score, sounds[e.sounds],
                 e.choices, e.just_heard, e.other_word, e.by_adult, e.at_s)
                for e in child.evidence
            ]  # fmt: skip
            blocks.append(np.array(rows, ROW))
        return cls(
            tuple(names), np.array(ages, float), tuple(words), np.concatenate(blocks), tuple(sounds)
        )

    def __len__(self) -> int:
        return len(self.children)

    def __iter__(self) -> Iterator[Child]:
        for number, name in enumerate(self.children):
            age = float(self.ages_months[number])
            yield Child(name, None if np.isnan(age) else age, self.evidence(self.rows_of(number)))

    def rows_of(self, child: int) -> Rows:
        return self.rows[self._starts[child] : self._starts[child + 1]]

    def evidence(self, rows: Rows) -> list[Evidence]:
        return [
            Evidence(self.words[word], KINDS[kind], score, self.sounds[sounds], *rest)
            for _, word, kind, score, sounds, *rest in rows.tolist()
        ]

    def subset(self, children: ArrayLike) -> "Answers":
        """Only the children with these numbers, or in this mask. `words` stays as it is."""
        kept = np.zeros(len(self), bool)
        kept[np.asarray(children)] = True
        rows = self.rows[kept[self.rows["child"]]]
        rows["child"] = (np.cumsum(kept) - 1)[rows["child"]]
        names = tuple(name for name, keep in zip(self.children, kept, strict=True) if keep)
        return replace(self, children=names, ages_months=self.ages_months[kept], rows=rows)

    def without_ages(self) -> "Answers":
        return replace(self, ages_months=np.full(len(self), np.nan))

    @cached_property
    def _starts(self) -> NDArray[np.intp]:
        return np.searchsorted(self.rows["child"], np.arange(len(self) + 1))


def tests_word(rows: Rows) -> NDArray[np.bool_]:
    """Which rows show whether the child knew the word: not demonstrations, nor repetitions."""
    tested: NDArray[np.bool_] = (rows["kind"] != KINDS.index("shown")) & ~rows["just_heard"]
    return tested

"""Answers as the table that the factor model fits, and what its rows say of age and change."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordracer.students.adaptive.factors import Cells, Factors
from wordracer.students.adaptive.population import Change, Level
from wordracer.students.adaptive.probit import LUCK
from wordracer.students.adaptive.reading import read_answer
from wordracer.students.answer_tables import MONTH_S
from wordracer.students.answers import KINDS, Answers, tests_word
from wordracer.students.model import Floats

_VISIT_MONTHS = 2.0  # A child's answers within this long count as given at one level.
_ENOUGH_VISITS = 30  # To fit a line on age, or a rate of change.


@dataclass(frozen=True)
class Visits:
    words: tuple[str, ...]  # Those with answers, in the order of the cells' columns.
    cells: Cells
    child: NDArray[np.int32]  # Of each row.
    months: Floats  # Since the child's first answer.


def tabulate(answers: Answers) -> Visits:
    """Keeps a child's first answer to each word in a visit: later ones follow teaching."""
    rows = answers.rows
    # A story holds only words that the child knows, so it cannot tell how hard they are.
    at = np.flatnonzero(tests_word(rows) & (rows["kind"] != KINDS.index("used")))
    child, months = rows["child"][at], rows["at_s"][at] / MONTH_S
    months -= months[np.searchsorted(child, np.arange(len(answers))).clip(max=len(at) - 1)][child]
    begins = np.diff(child, prepend=-1).astype(bool)
    begins |= np.diff((months + 1e-6) // _VISIT_MONTHS, prepend=0).astype(bool)
    row = np.cumsum(begins, dtype=np.int32) - 1
    visit_child, visit_months = child[begins], np.bincount(row, months) / np.bincount(row)
    del child, months

    keys = row.astype(np.int64) * len(answers.words) + rows["word"][at]
    if not (np.diff(keys) > 0).all():
        first = np.unique(keys, return_index=True)[1]
        at, row = at[first], row[first]
    del keys
    answered = np.bincount(rows["word"][at], minlength=len(answers.words)) > 0
    column = (np.cumsum(answered, dtype=np.int32) - 1)[rows["word"][at]]
    words = tuple(word for word, used in zip(answers.words, answered, strict=True) if used)
    return Visits(words, Cells(row, column, *_read(answers, at)), visit_child, visit_months)


def _read(answers: Answers, at: NDArray[np.intp]) -> list[NDArray[Any]]:
    """The outcome of these rows, their chance of a guess, and whether they are choices."""
    rows = answers.rows
    outcome, guess = rows["score"][at].astype(np.float32), np.full(len(at), LUCK, np.float32)
    chose = rows["kind"][at] == KINDS.index("chose")
    choices = rows["choices"][at]
    np.divide(1, choices, out=guess, where=chose & (choices > 1), dtype=np.float32)
    heard = np.flatnonzero((rows["sounds"][at] > 0) | rows["other_word"][at])
    for part in np.array_split(heard, len(heard) // 50_000 + 1):
        read = np.reshape([*map(read_answer, answers.evidence(rows[at[part]]))], (-1, 3))
        outcome[part], guess[part] = read[:, 0], read[:, 1]
    return [outcome, guess, chose]


def fit_level(ages_months: Floats, factors: Factors) -> Level:
    """The line of general ability on each visit's age."""
    known = ~np.isnan(ages_months)
    ages, ability = ages_months[known], factors.abilities[known, 0]
    if len(ages) < _ENOUGH_VISITS:
        return Level()
    youngest, oldest = np.quantile(ages, [0.005, 0.995])
    if oldest - youngest < 3:
        return Level()
    line = np.polynomial.Polynomial.fit(ages, ability, 1)
    variance = np.var(ability - line(ages)) + factors.ability_variances[known, 0].mean()
    ends = float(line(youngest)), float(line(oldest))
    return Level(0.0, 1.0, float(youngest), float(oldest), *ends, float(np.sqrt(variance)))


def fit_change(visits: Visits, factors: Factors, otherwise: Change) -> Change:
    """From the children who came again, by the method of moments."""
    before = np.flatnonzero(np.diff(visits.child) == 0)
    if len(before) < _ENOUGH_VISITS:
        return otherwise
    after, months = before + 1, np.diff(visits.months)[before]
    reliability = np.maximum(1 - factors.ability_variances, 1e-3)
    # Each visit's own measure of the general ability, without the pull of the prior.
    ability, noise = factors.abilities[:, 0] / reliability[:, 0], 1 / reliability[:, 0] - 1
    error = noise[before] + noise[after]
    weights = 1 / (error + 0.2)
    gain = ability[after] - ability[before]
    midway = (factors.abilities[before, 0] + factors.abilities[after, 0]) / 2
    effort = months / (1 + np.maximum(midway, 0))
    growth = max((weights * gain) @ effort / ((weights * effort) @ effort), 0)
    drift = weights**2 @ ((gain - growth * effort) ** 2 - error) / (weights**2 @ months)

    fading = otherwise.fading
    shared = (reliability[before, 1:] * reliability[after, 1:]).sum()
    if shared >= _ENOUGH_VISITS:
        kept = (factors.abilities[before, 1:] * factors.abilities[after, 1:]).sum() / shared
        fading = -np.log(np.clip(kept, 0.05, 0.95)) / months.mean()
    return Change(float(growth), float(max(drift, 0.01)), float(fading))

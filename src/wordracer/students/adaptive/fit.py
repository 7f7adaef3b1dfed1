"""Learns a population's prior from many children's answers."""

from collections.abc import Sequence

import numpy as np

from wordracer.errors import WordRacerError
from wordracer.students.adaptive.factors import fit_factors
from wordracer.students.adaptive.features import CONSTANT, FEATURES, features
from wordracer.students.adaptive.population import Change, Population
from wordracer.students.adaptive.visits import fit_change, fit_level, tabulate
from wordracer.students.answers import KINDS, Answers, tests_word
from wordracer.students.model import Floats

ABILITIES = 12
_RIDGE = 0.8
_BASE_WEIGHT = 0.4  # Lets the answers stretch or flatten the base's scale of ease.


def fit_population(answers: Answers, base: Population | None = None) -> Population:
    """A prior of these children. `base` lends its order of words where their answers are few."""
    if not (tests_word(answers.rows) & (answers.rows["kind"] != KINDS.index("used"))).any():
        raise WordRacerError("No child was asked a word. Give answers that were right or wrong.")
    visits = tabulate(answers)
    regression = _Regression(visits.words, base)
    factors = fit_factors(visits.cells, ABILITIES, regression.of_the_others)
    weights, stretch = regression.solve(factors.curves)

    words, curves, doubts = visits.words, factors.curves, factors.ease_variance
    if base:
        lent = tuple(sorted(set(base.words) - set(words)))
        lent_curves = features(lent) @ weights + np.outer(base.describe(lent)[0][:, 0], stretch)
        words, curves = words + lent, np.vstack([curves, lent_curves])
        doubts = np.append(doubts, np.full(len(lent), factors.spread))
        weights = weights + np.outer(base.weights[:, 0], stretch)
    return Population(
        words,
        curves,
        doubts,
        weights,
        new_word_doubt=factors.spread,
        children=len(np.unique(visits.child)),
        level=fit_level(answers.ages_months[visits.child] + visits.months, factors),
        change=fit_change(visits, factors, base.change if base else Change()),
    )


class _Regression:
    """Ridge regression of the words' curves on their features and on their ease in the base."""

    def __init__(self, words: Sequence[str], base: Population | None) -> None:
        base_ease = base.describe(words)[0][:, 0] if base else np.zeros(len(words))
        self._inputs = np.column_stack([features(words), _BASE_WEIGHT * base_ease])
        self._usual = np.zeros((FEATURES + 1, ABILITIES + 1))
        self._usual[-1, 0] = 1 / _BASE_WEIGHT
        self._usual[0, 1] = 1 / CONSTANT
        gram = self._inputs.T @ self._inputs + _RIDGE * np.eye(FEATURES + 1)
        self._solver = np.linalg.solve(gram, self._inputs.T)
        self._own_share = np.einsum("wf,fw->w", self._inputs, self._solver)[:, None]

    def of_the_others(self, curves: Floats) -> Floats:
        """Each word's curve as predicted without that word."""
        fitted = self._inputs @ self._weights(curves)
        predicted: Floats = (fitted - self._own_share * curves) / (1 - self._own_share)
        return predicted

    def solve(self, curves: Floats) -> tuple[Floats, Floats]:
        """The weights of the features, and of the ease in the base."""
        weights = self._weights(curves)
        return weights[:-1], _BASE_WEIGHT * weights[-1]

    def _weights(self, curves: Floats) -> Floats:
        weights: Floats = self._usual + self._solver @ (curves - self._inputs @ self._usual)
        return weights

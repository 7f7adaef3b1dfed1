"""A probit factor model of many children's answers, fitted by expectation propagation and EM.

A child's command of a word is curve[word] · (1, abilities) plus standard normal noise. The first
ability is general; each further one shrinks to nothing unless the answers call for it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordracer.students.adaptive.probit import CEILING, normal_cdf, normal_density, surprise
from wordracer.students.adaptive.reading import CHOICE_NOISE, UNDERSTANDING_LEAD
from wordracer.students.model import Floats

_ROWS_AT_ONCE = 128  # Keeps the work in the processor's cache, and memory in step with answers.
_DAMPING = 0.7
_LEAST_BEND = 1e-3
_LEAST_LOADING = 0.15  # No word is easier for a weaker child.
# Imagined beside the real ones, to steady a very small table.
_STANDARD_ROWS = 5
_USUAL_WORDS = 5


@dataclass(frozen=True)
class Cells:
    """One answer to an element, sorted by row. A row is one child on one visit."""

    row: NDArray[np.int32]
    column: NDArray[np.int32]
    outcome: NDArray[np.float32]
    guess: NDArray[np.float32]
    chose: NDArray[np.bool_]


@dataclass(frozen=True)
class Factors:
    curves: Floats  # Words by (ease, a loading on each ability).
    ease_variance: Floats  # How unsure each word's ease is.
    spread: float  # The variance of the words' ease around what was expected of it.
    abilities: Floats  # Rows by abilities.
    ability_variances: Floats


class _Block:
    """Some rows, with the Gaussian that stands in for each of their answers."""

    def __init__(self, cells: Cells, first_row: int, size: int) -> None:
        span = slice(*np.searchsorted(cells.row, [first_row, first_row + _ROWS_AT_ONCE]))
        self.outcome, self.guess = cells.outcome[span], cells.guess[span]
        self.offset = cells.chose[span] * np.float32(UNDERSTANDING_LEAD)
        self.noise = 1 + cells.chose[span] * np.float32(CHOICE_NOISE)
        self.words, column = np.unique(cells.column[span], return_inverse=True)
        row = cells.row[span] - first_row
        self.shape = (int(row[-1]) + 1, len(self.words))
        self.places = np.ravel_multi_index((row, column), self.shape)
        self.precision = np.full(len(row), 0.3, np.float32)
        self.shift = (self.outcome - 0.5 - self.guess / 2) * 0.8 - 0.3 * self.offset
        self.mean = np.ones((self.shape[0], size), np.float32)
        self.variance = np.zeros_like(self.mean)
        self.moments = np.zeros((size, size))

    def sweep(
        self, curves: NDArray[Any], squares: NDArray[Any]
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        """Estimate the rows' abilities, and return the normal equations of their words' curves."""
        curves, squares = curves[self.words], squares[self.words]
        rows, size = self.mean.shape
        gram = (self._table(self.precision) @ squares).reshape(rows, size, size)
        pull = (self._table(self.shift) @ curves)[:, 1:] - gram[:, 1:, 0]
        covariance = np.zeros_like(gram)
        covariance[:, 1:, 1:] = np.linalg.inv(gram[:, 1:, 1:] + np.eye(size - 1, dtype=np.float32))
        self.mean[:, 1:] = np.einsum("rij,rj->ri", covariance[:, 1:, 1:], pull)
        self.variance = np.einsum("rii->ri", covariance).copy()
        self._refine(
            (self.mean @ curves.T).take(self.places),
            (covariance.reshape(rows, -1) @ _outer(curves).reshape(len(curves), -1).T).take(
                self.places
            ),
        )
        moments = covariance + _outer(self.mean)
        self.moments = moments.sum(axis=0, dtype=float)
        moments = moments.reshape(rows, -1)
        return self._table(self.precision).T @ moments, self._table(self.shift).T @ self.mean

    def _refine(self, mean: NDArray[Any], variance: NDArray[Any]) -> None:
        """Match each answer's Gaussian to it, given the row's other answers."""
        variance = variance / np.maximum(1 - self.precision * variance, 0.05)
        mean = mean + variance * (self.precision * mean - self.shift)
        scale = 1 / np.sqrt(self.noise + variance)
        margin, reach = (mean + self.offset) * scale, CEILING - self.guess
        chance = self.guess + reach * normal_cdf(margin)
        pull, bend = surprise(self.outcome, margin, chance, reach * normal_density(margin))
        bend = np.clip(bend, _LEAST_BEND, 1) * scale * scale
        rest = 1 / (1 - bend * variance)
        self.precision += _DAMPING * (bend * rest - self.precision)
        self.shift += _DAMPING * ((pull * scale + bend * mean) * rest - self.shift)

    def _table(self, values: NDArray[Any]) -> NDArray[np.float32]:
        table = np.zeros(self.shape, np.float32)
        table.ravel()[self.places] = values
        return table


def fit_factors(
    cells: Cells, abilities: int, expect: Callable[[Floats], Floats], sweeps: int = 20
) -> Factors:
    """`expect` gives what each word's curve should be, judging by the curves of the others."""
    words, size = int(cells.column.max()) + 1, abilities + 1
    blocks = [_Block(cells, row, size) for row in range(0, cells.row[-1] + 1, _ROWS_AT_ONCE)]
    curves = np.random.default_rng(0).normal(0, 0.1, (words, size))
    curves[:, :2] = 0, 1
    doubt = np.zeros((words, size, size))
    usual_spread = np.array([0.8, 0.1] + [0.002] * (abilities - 1))
    spread = np.array([4.0, 0.25] + [0.1] * (abilities - 1))
    for _ in range(sweeps):
        gram, pull = np.zeros((words, size * size)), np.zeros((words, size))
        squares = (_outer(curves) + doubt).reshape(words, -1).astype(np.float32)
        for block in blocks:
            block_gram, block_pull = block.sweep(curves.astype(np.float32), squares)
            gram[block.words] += block_gram
            pull[block.words] += block_pull
        # Rescaling the abilities to be standard normal speeds EM up (Liu, Rubin and Wu, 1998).
        moments = np.sum([block.moments for block in blocks], axis=0) + _STANDARD_ROWS * np.eye(
            size
        )
        standardise = np.linalg.inv(np.linalg.cholesky(moments / moments[0, 0]))
        gram = standardise @ gram.reshape(words, size, size) @ standardise.T
        pull = pull @ standardise.T
        expected = expect(curves)
        doubt = np.linalg.inv(gram + np.diag(1 / spread))
        curves = np.einsum("wij,wj->wi", doubt, pull + expected / spread)
        curves[:, 1] = np.maximum(curves[:, 1], _LEAST_LOADING)
        misses = (curves - expected) ** 2 + np.einsum("wii->wi", doubt)
        spread = (misses.sum(axis=0) + _USUAL_WORDS * usual_spread) / (words + _USUAL_WORDS)
    means = np.concatenate([block.mean[:, 1:] for block in blocks]).astype(float)
    variances = np.concatenate([block.variance[:, 1:] for block in blocks]).astype(float)
    return Factors(curves, doubt[:, 0, 0], float(spread[0]), means, variances)


def _outer(rows: NDArray[Any]) -> NDArray[Any]:
    outer: NDArray[Any] = rows[:, :, None] * rows[:, None, :]
    return outer

"""What a student model has to beat, beside the papers' own."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from wordracer.students.answers import Answers, tests_word
from wordracer.students.belief_propagation import chance
from wordracer.students.model import Belief, Floats
from wordracer.students.tally import SimpleModel, Tally, TallyModel, yes_or_no

_ABILITIES = np.linspace(-4, 4, 81)
_LOG_PRIOR = -(_ABILITIES**2) / 2
_DESIGN = np.array([np.ones_like(_ABILITIES), _ABILITIES])
_USUAL, _PRECISION = np.array([0.0, 1.0]), np.diag([1 / 9, 1 / 2])  # Of intercept and slope.
_MAX_ROUNDS = 200


class RunningMean(SimpleModel):
    """Every word gets the child's mean score, with one right and one wrong answer added."""

    def chances(self, scores: Mapping[str, float], words: Sequence[str]) -> Floats:
        return np.full(len(words), (sum(scores.values()) + 1) / (len(scores) + 2))


class TwoPl(TallyModel):
    """The two-parameter logistic item response model: logit(chance) = intercept + slope × ability.

    Fitted by marginal likelihood, after Bock and Aitkin (1981). `extras["information"]` is each
    word's expected Fisher information, by which an adaptive test chooses.
    """

    def __init__(self, lines: Mapping[str, Floats] | None = None) -> None:
        self._lines = dict(lines or {})
        self._average = np.mean(list(self._lines.values()) or [_USUAL], axis=0)
        self._curves = lru_cache(4)(self._make_curves)

    def fit(self, answers: Answers) -> "TwoPl":
        """A model of these children. Words that none of them answered get the average line."""
        asked, right = _counts(answers)
        lines = np.tile(_USUAL, (len(answers.words), 1))
        for _ in range(_MAX_ROUNDS):
            logits = lines @ _DESIGN
            belief = _normalised(right @ logits - asked @ np.logaddexp(0, logits))
            expected, fitted = asked.T @ belief, chance(logits)
            slope = (right.T @ belief - expected * fitted) @ _DESIGN.T
            slope -= (lines - _USUAL) @ _PRECISION
            weights = expected * fitted * (1 - fitted)
            curvature = np.einsum("wq,aq,bq->wab", weights, _DESIGN, _DESIGN) + _PRECISION
            step = np.linalg.solve(curvature, slope[..., None])[..., 0].clip(-1, 1)
            lines += step
            if np.abs(step).max(initial=0) < 0.005:
                break
        answered = np.flatnonzero(asked.sum(axis=0))
        return TwoPl({answers.words[word]: lines[word] for word in answered})

    def believe(self, state: Tally, words: Sequence[str], now_s: float = 0.0) -> Belief:
        counts, totals = np.array(list(state.values()), float).reshape(-1, 2).T
        logits = self._lines_of(list(state)) @ _DESIGN
        belief = _normalised(totals @ logits - counts @ np.logaddexp(0, logits))
        chances, information = self._curves(tuple(words)) @ belief
        return yes_or_no(words, chances, information=information)

    def _lines_of(self, words: Sequence[str]) -> Floats:
        return np.array([self._lines.get(word, self._average) for word in words]).reshape(-1, 2)

    def _make_curves(self, words: tuple[str, ...]) -> Floats:
        lines = self._lines_of(words)
        chances = chance(lines @ _DESIGN)
        return np.array([chances, lines[:, 1:] ** 2 * chances * (1 - chances)])


def _normalised(log_likelihood: Floats) -> Floats:
    log_belief = log_likelihood + _LOG_PRIOR
    belief: Floats = np.exp((log_belief - log_belief.max(axis=-1, keepdims=True)).clip(-200))
    belief /= belief.sum(axis=-1, keepdims=True)
    return belief


def _counts(answers: Answers) -> list[Any]:
    """How often each child was asked each word, and the sum of the scores."""
    from scipy.sparse import csr_array

    rows = answers.rows[tests_word(answers.rows)]
    places, shape = (rows["child"], rows["word"]), (len(answers), len(answers.words))
    tables = [csr_array((each, places), shape) for each in (np.ones(len(rows)), rows["score"])]
    full = len(rows) > 0.2 * shape[0] * shape[1]
    return [table.toarray() for table in tables] if full else tables


BASELINES = {"2pl": TwoPl, "running-mean": RunningMean}

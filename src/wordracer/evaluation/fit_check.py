"""Fit a prior, and measure it beside the current one on children whom the fit did not see."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordracer.evaluation.students import evaluate_students, first_answers
from wordracer.students.adaptive.fit import fit_population
from wordracer.students.adaptive.model import Adaptive
from wordracer.students.adaptive.population import Population, read_population
from wordracer.students.answer_tables import Tables, read_answers
from wordracer.students.answers import Answers
from wordracer.students.predict import name_unknown_words

LEAST_CHILDREN = 10  # To hold out one in five.
_MOST_HELD_OUT = 300
_MOST_SEEN = 20


@dataclass(frozen=True)
class HeldOut:
    """Mean Brier scores on the children's other words, after `seen` answers of each."""

    children: int
    seen: int
    brier: float
    current_brier: float


@dataclass(frozen=True)
class Fit:
    population: Population  # Of every child. `Adaptive` takes it, and `to_bytes()` is its file.
    held_out: HeldOut | None  # None: there were too few children.

    def __str__(self) -> str:
        fitted = f"Fitted to {self.population.children:,} children."
        if not (check := self.held_out):
            return f"{fitted} It takes {LEAST_CHILDREN} with answers to hold some out for a check."
        better = "new" if check.brier < check.current_brier else "current"
        return (
            f"{fitted} Brier score on {check.children} held out, with {check.seen} words seen:\n"
            f"  new prior      {check.brier:.4f}\n"
            f"  current prior  {check.current_brier:.4f}\n"
            f"Lower is better, so the {better} prior suits these children best."
        )


def fit(tables: Tables, current: str | Path | bytes | None = None, seed: int = 0) -> Fit:
    """Learn a prior from many children's answers, for `load_model(population=fit.population)`.

    `current` is the prior in use, by default the shipped. It fills in for unanswered words.
    """
    base, answers = read_population(current), read_answers(tables)
    population = fit_population(answers, base)
    return Fit(population, _check(answers, base, seed))


def _check(answers: Answers, base: Population, seed: int) -> HeldOut | None:
    counts = np.array([len(first_answers(answers.rows_of(each))) for each in range(len(answers))])
    asked = np.random.default_rng(seed).permutation(np.flatnonzero(counts))
    if len(asked) < LEAST_CHILDREN:
        name_unknown_words(answers.words)  # Otherwise the evaluation does.
        return None
    held_out, others = np.split(asked, [min(len(asked) // 5, _MOST_HELD_OUT)])
    seen = min(int(np.median(counts[held_out])) // 2, _MOST_SEEN)
    priors = {"new": fit_population(answers.subset(others), base), "current": base}
    models = {name: Adaptive(prior) for name, prior in priors.items()}
    evaluation = evaluate_students(
        answers.subset(held_out), models, seen=seen, folds=2, use_age=True, seed=seed
    )
    new, current = (evaluation.result(name, seen) for name in models)
    return HeldOut(new.children, seen, new.brier, current.brier)

"""Fits the shipped prior to Wordbank's checklists (CC BY 4.0), and to nothing else."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from wordracer.fitted import SHIPPED
from wordracer.lexicon.words import commonest, lemma
from wordracer.students.adaptive.features import features
from wordracer.students.adaptive.fit import fit_population
from wordracer.students.adaptive.population import Population
from wordracer.students.answer_tables import read_answers
from wordracer.students.answers import Answers

# The players are older than Wordbank's toddlers by an unknown amount, and some are new to English.
ABILITY_MEAN, ABILITY_SD = 1.3, 1.6
# If a word is listed when its ease, plus noise as large as the regression's, passes a threshold,
# then a unit of log odds of being listed is worth about this much ease.
EASE_PER_LOG_ODDS = 0.7
UNLISTED_EASE, UNLISTED_DOUBT = -0.5, 0.3


def shipped_prior(answers: Answers, common_words: int = 20_000) -> Population:
    population = fit_population(answers)
    weights = population.weights.copy()
    weights[:, 0] += _lateness(population.words, common_words)
    return replace(
        population,
        weights=weights,
        new_word_doubt=population.new_word_doubt + UNLISTED_DOUBT,
        level=replace(population.level, mean=ABILITY_MEAN, sd=ABILITY_SD),
    )


def _lateness(listed: tuple[str, ...], common_words: int) -> np.ndarray:
    """Weights that make a word harder the less it resembles those on the checklist.

    The checklist holds only early words, so a regression on it alone takes "mortgage" for one.
    """
    early = {*listed, *map(lemma, listed)}
    later = [word for word in commonest(common_words) if lemma(word) == word and word not in early]
    inputs = features([*listed, *later])
    inputs[:, 1:6] *= 3  # With this many words, frequency and length need no restraint.
    is_listed = np.arange(len(inputs)) < len(listed)
    weights = LogisticRegression(max_iter=500).fit(inputs, is_listed).coef_[0] * EASE_PER_LOG_ODDS
    weights[0] += (UNLISTED_EASE - np.mean(inputs[is_listed] @ weights)) / inputs[0, 0]
    weights[1:6] *= 3
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--out", type=Path, default=SHIPPED / "population.json")
    arguments = parser.parse_args()
    tables = sorted(arguments.corpora.glob("vocabulary/wordbank/marchman_*.csv"))
    population = shipped_prior(read_answers(tables))
    arguments.out.write_bytes(population.to_bytes())
    print(f"{population.children} children; {population.change}", file=sys.stderr)


if __name__ == "__main__":
    main()

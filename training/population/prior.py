"""Fits the shipped prior to Wordbank's checklists (CC BY 4.0).

The built-in curriculum's model-labelled levels set the scale of words that are off the checklist.
"""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from wordracer.fitted import SHIPPED
from wordracer.lexicon.curriculum import curriculum
from wordracer.lexicon.words import commonest, lemma
from wordracer.students.adaptive.features import CONSTANT, features
from wordracer.students.adaptive.fit import fit_population
from wordracer.students.adaptive.population import Population
from wordracer.students.answer_tables import read_answers
from wordracer.students.answers import Answers
from wordracer.students.model import Floats

# The players are older than Wordbank's toddlers by an unknown amount, and some are new to English.
ABILITY_MEAN, ABILITY_SD = 1.3, 1.6
COMMON_WORDS = 20_000
EASE_PER_LOG_ODDS = 2.0  # Where agreement with the curriculum's levels stops rising.
UNLISTED_DOUBT_FACTOR = 2.5  # A word off the checklist may be unlike any that was fitted.


def shipped_prior(answers: Answers) -> Population:
    population = fit_population(answers)
    weights = population.weights.copy()
    weights[:, 0] += EASE_PER_LOG_ODDS * earliness(population.words)
    slope, intercept = _scale_by_levels(replace(population, weights=weights))
    weights[:, 0] *= slope
    weights[0, 0] += intercept / CONSTANT
    return replace(
        population,
        weights=weights,
        new_word_doubt=population.new_word_doubt * UNLISTED_DOUBT_FACTOR,
        level=replace(population.level, mean=ABILITY_MEAN, sd=ABILITY_SD),
    )


def earliness(listed: Sequence[str]) -> Floats:
    """Weights for the log odds that a word would be on the checklist.

    A checklist holds only early words, so a regression on it alone takes "mortgage" for one.
    """
    early = {*listed, *map(lemma, listed)}
    later = [word for word in commonest(COMMON_WORDS) if lemma(word) == word and word not in early]
    inputs = features([*listed, *later])
    classifier = LogisticRegression(C=0.1, class_weight="balanced", max_iter=500)
    return classifier.fit(inputs, np.arange(len(inputs)) < len(listed)).coef_[0]


def _scale_by_levels(population: Population) -> tuple[float, float]:
    """The line that gives an unlisted word the ease of listed words of the level expected of it."""
    entries = curriculum()
    ease = population.describe(list(entries))[0][:, 0]
    levels = np.array([entry.level for entry in entries.values()])
    listed = np.isin(list(entries), population.words)
    listed_slope, listed_level = np.polyfit(ease[listed], levels[listed], 1)
    slope, level = np.polyfit(ease[~listed], levels[~listed], 1)
    return slope / listed_slope, (level - listed_level) / listed_slope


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

"""Miniatures of the prior's training and of the student model's table."""

import numpy as np

from benchmarks.students import accuracy, learning
from training.population.prior import shipped_prior
from wordracer.lexicon.curriculum import curriculum
from wordracer.students.adaptive.model import Adaptive
from wordracer.students.answer_tables import MONTH_S, read_answers
from wordracer.students.answers import Answers, Child
from wordracer.students.evidence import Evidence

LISTED = [entry for entry in list(curriculum().values())[::2] if entry.level < 3]


def checklists(children):
    random = np.random.default_rng(0)

    def visit(level, months):
        right = (random.normal(level, 0.6) > entry.level for entry in LISTED)
        return [
            Evidence(entry.word, score=float(score), at_s=months * MONTH_S)
            for entry, score in zip(LISTED, right, strict=True)
        ]

    levels = random.normal(1.8, 0.7, children)
    return Answers.of(
        Child(str(number), None, visit(level, 20) + visit(level + 0.5, 26))
        for number, level in enumerate(levels)
    )


def test_training_makes_a_wide_prior_in_which_adults_words_are_hard():
    population = shipped_prior(checklists(40))
    model = Adaptive(population.to_bytes())
    bunny, nevertheless = model.believe(model.start(), ["bunny", "nevertheless"]).mean
    assert bunny > nevertheless + 0.1
    assert population.level.sd > 1.5


def test_new_words_are_ordered_better_than_by_chance():
    assert accuracy.new_words(checklists(20), Adaptive().population) > 0.6


def test_the_learning_rows_compare_each_learner(monkeypatch):
    monkeypatch.setattr(learning, "GAMES", 1)
    rows = [row for row in learning.rows(children=3) if row.floor]
    assert len(rows) == 3 and all("the paper's" in row.figure for row in rows)


def test_the_shipped_prior_meets_its_floors_on_the_picture_test(corpora):
    pictures = accuracy.as_choices(read_answers(corpora / "vocabulary/pictures/garden.csv"))
    ours, running_mean = accuracy.unrefitted(pictures.without_ages())
    assert ours.brier < running_mean.brier and ours.calibration_error < 0.08

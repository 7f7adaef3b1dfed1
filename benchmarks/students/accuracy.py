"""The student model's rows that real children's vocabularies decide. No age is used."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.students.row import Row
from wordracer.evaluation.metrics import brier, roc_area
from wordracer.evaluation.students import (
    EVERY_MODEL,
    Model,
    chances_of,
    evaluate_students,
    first_answers,
)
from wordracer.evaluation.students_baselines import TwoPl
from wordracer.evaluation.students_results import ModelResult
from wordracer.selection.picture_check import PictureCheckPolicy, sure_enough
from wordracer.selection.plan import PlayedRound, Situation
from wordracer.students.adaptive.fit import fit_population
from wordracer.students.adaptive.model import Adaptive
from wordracer.students.adaptive.population import Population, read_population
from wordracer.students.answer_tables import read_answers
from wordracer.students.answers import KINDS, Answers, Rows

FOLDS = 5
SEEN = 20
TEST_LENGTH = 40


def rows(corpora: Path) -> Iterator[Row]:
    def read(*names: str) -> Answers:
        answers = read_answers([corpora / "vocabulary" / f"{name}.csv" for name in names])
        return answers.without_ages()

    norming, pictures = read("wordbank/marchman_norming"), as_choices(read("pictures/garden"))
    yield from random_words(norming)
    yield from chosen_words(norming)
    name = "Words nobody has answered, per-child ROC area"
    yield Row(f"{name}: Wordbank", f"{new_words(norming, None):.3f}", "0.68", "0.75")
    figure = f"{new_words(pictures, read_population()):.3f}"
    yield Row(f"{name}: pictures", figure, "0.63", "0.70")
    yield from shipped_prior(pictures)
    yield picture_check(pictures)
    others = read("wordbank/marchman_norming", "wordbank/marchman_wisconsin")
    yield later_visit(read("wordbank/marchman_dallas"), Adaptive(fit_population(others)))


def as_choices(answers: Answers) -> Answers:
    """The picture test's table does not say that each question had four pictures."""
    rows = answers.rows.copy()
    rows["kind"], rows["choices"] = KINDS.index("chose"), 4
    return replace(answers, rows=rows)


def random_words(answers: Answers) -> Iterator[Row]:
    evaluation = evaluate_students(answers, EVERY_MODEL, seen=SEEN, folds=FOLDS)
    briers = {name: evaluation.result(name).brier for name in EVERY_MODEL}
    ours, gpr, two_pl = (briers.pop(name) for name in ("adaptive", "word-gpr", "2pl"))
    yield Row(
        f"Wordbank norming set, {SEEN} random words seen: Brier score",
        f"{ours:.4f}; 2PL {two_pl:.4f}; `word-gpr` {gpr:.4f} ({1 - ours / gpr:.0%} below)",
        "below 2PL's, and 35% below `word-gpr`'s",
        "0.105",
    )
    yield Row("The same, other models", "; ".join(f"`{k}` {v:.3f}" for k, v in briers.items()))
    error = evaluation.result("adaptive").calibration_error
    yield Row("The same, calibration error (10 bins)", f"{error:.3f}", "0.03", "0.015")


def _folds(answers: Answers) -> Iterator[tuple[Answers, Answers]]:
    """The children to fit to, and those held out."""
    fold_of = np.random.default_rng(0).permutation(len(answers)) % FOLDS
    for fold in range(FOLDS):
        yield answers.subset(fold_of != fold), answers.subset(fold_of == fold)


def _each_child(answers: Answers) -> Iterator[Rows]:
    return (first_answers(answers.rows_of(child)) for child in range(len(answers)))


def chosen_words(answers: Answers) -> Iterator[Row]:
    """Judged on a fixed half of the words: on all unasked words, asking alone would lower it."""
    curves: dict[str, list[list[float]]] = {"adaptive": [], "2pl": []}
    random = np.random.default_rng(0)
    for others, held_out in _folds(answers):
        models = {"adaptive": Adaptive(fit_population(others)), "2pl": TwoPl().fit(others)}
        for rows in _each_child(held_out):
            askable = random.random(len(rows)) < 0.5
            for name, model in models.items():
                curves[name].append(_adaptive_test(model, held_out, rows[askable], rows[~askable]))
    ours, theirs = (np.mean(curves[name], axis=0) for name in curves)
    matched = np.flatnonzero(ours <= theirs[TEST_LENGTH])
    yield Row(
        f"Questions to match an adaptive 2PL test's Brier score at {TEST_LENGTH}",
        f"{matched[0] if len(matched) else 'over 40'} (to {theirs[TEST_LENGTH]:.4f})",
        "20",
        "10",
    )
    figures = (f"{ours[count]:.4f} (2PL {theirs[count]:.4f})" for count in (5, 10, 20, 40))
    yield Row("The same, Brier score after 5, 10, 20 and 40", "; ".join(figures))


def _adaptive_test(model: Model, answers: Answers, askable: Rows, judged: Rows) -> list[float]:
    """The Brier score after each number of questions, from none."""
    state, left, scores = model.start(), np.ones(len(askable), bool), []
    for _ in range(TEST_LENGTH + 1):
        belief = model.believe(state, answers.words)
        scores.append(brier(judged["score"], belief.mean[judged["word"]]))
        asked = np.where(left, belief.extras["information"][askable["word"]], -1).argmax()
        left[asked] = False
        state = model.update(state, answers.evidence(askable[[asked]]))
    return scores


def new_words(answers: Answers, base: Population | None) -> float:
    """Each fold holds out a fifth of the words too. Wordbank gets no base: the shipped knows it."""
    random, areas = np.random.default_rng(0), []
    fold_of = random.permutation(len(answers.words)) % FOLDS
    for fold, (others, held_out) in enumerate(_folds(answers)):
        old = fold_of != fold
        model = Adaptive(
            fit_population(replace(others, rows=others.rows[old[others.rows["word"]]]), base)
        )
        for rows in _each_child(held_out):
            seen, new = random.permutation(rows[old[rows["word"]]])[:SEEN], rows[~old[rows["word"]]]
            belief = model.believe(
                model.update(model.start(), answers.evidence(seen)), answers.words
            )
            areas.append(roc_area(new["score"], chances_of(belief, new)))
    return float(np.nanmean(areas))


def unrefitted(pictures: Answers) -> list[ModelResult]:
    names = ["adaptive", "running-mean"]
    evaluation = evaluate_students(pictures, names, seen=10, refit=False)
    return [evaluation.result(name, 10) for name in names]


def shipped_prior(pictures: Answers) -> Iterator[Row]:
    ours, mean = unrefitted(pictures)
    name = "The shipped prior, not refitted, on the picture test with 10 seen"
    figure = f"{ours.brier:.4f}; running mean {mean.brier:.4f}"
    yield Row(f"{name}: Brier score", figure, "below the running mean's")
    yield Row("The same, calibration error", f"{ours.calibration_error:.3f}", "0.08")
    yield Row("The same, per-child ROC area", f"{ours.roc_area:.3f}")


def picture_check(pictures: Answers) -> Row:
    model, policy, lengths, errors = Adaptive(), PictureCheckPolicy(), [], []
    for seed, rows in enumerate(_each_child(pictures)):
        answer = {each.word: each for each in pictures.evidence(rows)}
        state, situation = model.start(), Situation(seed)
        belief = model.believe(state, list(answer))
        while len(situation.played) < SEEN and not sure_enough(belief, situation):
            given = answer[policy.plan(belief, situation).word]
            played = PlayedRound(given.word, "right" if given.score else "missed")
            state, situation = (
                model.update(state, [given]),
                Situation(seed, (*situation.played, played)),
            )
            belief = model.believe(state, list(answer))
        lengths.append(len(situation.played))
        errors.append(0.25 + 0.75 * belief.extras["understand"].mean() - rows["score"].mean())
    return Row(
        "Picture check with the shipped prior: questions; RMS error of the child's share right",
        f"{np.mean(lengths):.1f}; {np.sqrt(np.mean(np.square(errors))):.3f}",
    )


def later_visit(answers: Answers, model: Model) -> Row:
    random, scores = np.random.default_rng(0), []
    for child in range(len(answers)):
        rows = answers.rows_of(child)
        if len(times := np.unique(rows["at_s"])) < 2:
            continue
        first = answers.evidence(rows[rows["at_s"] == times[0]])
        new, rest = np.split(random.permutation(rows[rows["at_s"] == times[1]]), [10])
        fresh, after_first = model.start(), model.update(model.start(), first)
        states = [model.update(each, answers.evidence(new)) for each in (after_first, fresh)]
        beliefs = (model.believe(each, answers.words, times[1]) for each in (*states, after_first))
        scores.append([brier(rest["score"], belief.mean[rest["word"]]) for belief in beliefs])
    both, new_alone, first_alone = np.mean(scores, axis=0)
    return Row(
        "A later visit (Dallas), from the first visit and 10 new answers: Brier score",
        f"{both:.4f}; first visit alone {first_alone:.4f}; new answers alone {new_alone:.4f}",
        "better than from either alone",
    )

"""Measure student models on children whom they were not fitted to."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from wordracer.errors import WordRacerError
from wordracer.evaluation.metrics import brier, calibration_bins, precision_recall_area, roc_area
from wordracer.evaluation.students_baselines import BASELINES
from wordracer.evaluation.students_results import ChildResult, StudentEvaluation
from wordracer.students.adaptive.fit import fit_population
from wordracer.students.adaptive.model import Adaptive
from wordracer.students.answer_tables import Tables, read_answers
from wordracer.students.answers import KINDS, Answers, Rows, tests_word
from wordracer.students.model import Belief, Floats, StudentModel
from wordracer.students.predict import checked, choosing, name_unknown_words
from wordracer.students.registry import MODELS, load_model, options_of
from wordracer.students.semantic_graph import SemanticGraphs

Model = StudentModel[Any]
Models = str | Model | Iterable[str | Model] | Mapping[str, str | Model]
Fitter = Callable[[Answers], Model]

EVERY_MODEL = (*BASELINES, *MODELS)

log = logging.getLogger(__name__)


def evaluate_students(
    tables: Tables,
    models: Models = EVERY_MODEL,
    *,
    seen: int | Sequence[int] = (0, 5, 10, 20, 40),
    folds: int = 5,
    children: int | None = None,
    refit: bool = True,
    use_age: bool = False,
    seed: int = 0,
    **options: Any,
) -> StudentEvaluation:
    """Show each model `seen` random words of a child, and judge it on the child's other words.

    Only a child's first answer to each word counts. A model with a method `fit(answers)`, which
    returns the fitted model, is fitted to the other folds' children. So is "adaptive", unless
    `refit` is false or a `population` is given. `children` limits how many are tested. `options`
    go to each model, given by name, that takes them.
    """
    sizes = sorted({seen} if isinstance(seen, int) else set(seen))
    if (
        not sizes
        or sizes[0] < 0
        or folds < 2
        or seed < 0
        or (children is not None and children < 1)
    ):
        raise WordRacerError(
            "Give at least 2 folds and 1 child, and no negative seed or number of words seen."
        )
    fitters = _fitters(models, refit, options)
    answers = read_answers(tables) if use_age else read_answers(tables).without_ages()
    if len(answers) < 2:
        raise WordRacerError("There is only one child, so none can be held out. Give more.")
    name_unknown_words(answers.words)
    trial = _Trial(answers, sizes, seed, SemanticGraphs(options.get("graph_words")))
    tested = np.random.default_rng(seed).permutation(len(answers))[:children]
    folds = min(folds, len(tested))
    for fold in range(folds):
        log.info("Fold %d of %d", fold + 1, folds)
        held_out = tested[fold::folds]
        others = answers.subset(np.setdiff1d(np.arange(len(answers)), held_out))
        fitted = {name: fitter(others) for name, fitter in fitters.items()}
        for child in held_out:
            trial.test(int(child), fitted)
    if not trial.results:
        raise WordRacerError(f"No child answered more than {sizes[0]} words. Let fewer be seen.")
    return StudentEvaluation(trial.results, trial.calibration)


def _fitters(models: Models, refit: bool, options: dict[str, Any]) -> dict[str, Fitter]:
    if not isinstance(models, Mapping):
        listed = [models] if isinstance(models, str) or not isinstance(models, Iterable) else models
        named: dict[str, str | Model] = {}
        for model in listed:
            name = model if isinstance(model, str) else type(model).__name__
            if named.setdefault(name, model) != model:
                raise WordRacerError(
                    f"Two models are named {name}. Give a dict of names to models."
                )
        models = named
    unused = {option for option, value in options.items() if value is not None} - {"graph_words"}
    fitters: dict[str, Fitter] = {}
    for name, model in models.items():
        if model == "adaptive" and refit and options.get("population") is None:
            fitters[name] = lambda answers: Adaptive(fit_population(answers))
            continue
        if isinstance(model, str) and model in BASELINES:
            model = BASELINES[model]()
        elif isinstance(model, str):
            taken = options_of(model) & options.keys()
            model, unused = (
                load_model(model, **{key: options[key] for key in taken}),
                unused - taken,
            )
        fitters[name] = _fitter(model)
    if unused:
        raise WordRacerError(f"None of these models takes {min(unused)}. Leave it out.")
    return fitters


def _fitter(model: Model) -> Fitter:
    fit = getattr(model, "fit", None)
    return lambda answers: (fit(answers) if fit else None) or model


class _Trial:
    def __init__(
        self, answers: Answers, sizes: Sequence[int], seed: int, graphs: SemanticGraphs
    ) -> None:
        self._answers, self._sizes, self._seed, self._graphs = answers, sizes, seed, graphs
        self.results: list[ChildResult] = []
        self.calibration: dict[tuple[str, int], Floats] = {}

    def test(self, child: int, models: Mapping[str, Model]) -> None:
        answers, words = self._answers, self._answers.words
        rows = first_answers(answers.rows_of(child))
        order = np.random.default_rng([self._seed, child]).permutation(len(rows))
        months = float(answers.ages_months[child])
        age = None if np.isnan(months) else months
        for size in (size for size in self._sizes if size < len(rows)):
            evidence, rest = answers.evidence(rows[np.sort(order[:size])]), rows[order[size:]]
            graph = self._graphs.observe({each.word: (1, each.score) for each in evidence}, words)
            connected, truth = graph.connected()[rest["word"]] > 0, rest["score"]
            for name, model in models.items():
                belief = model.believe(model.update(model.start(age), evidence), words)
                chances = chances_of(checked(belief, words), rest)
                self.results.append(
                    ChildResult(
                        name,
                        size,
                        answers.children[child],
                        brier=brier(truth, chances),
                        roc_area=roc_area(truth, chances),
                        pr_area=_pr_area(truth, chances),
                        pr_area_connected=_pr_area(truth[connected], chances[connected]),
                    )
                )
                binned = calibration_bins(truth, chances)
                self.calibration[name, size] = binned + self.calibration.get((name, size), 0)


def first_answers(rows: Rows) -> Rows:
    """One child's first answer to each word asked, in order: later ones follow teaching."""
    rows = rows[tests_word(rows) & (rows["kind"] != KINDS.index("used"))]
    firsts: Rows = rows[np.sort(np.unique(rows["word"], return_index=True)[1])]
    return firsts


def chances_of(belief: Belief, rows: Rows) -> Floats:
    """The chance of each answer's being right, from a belief about all of `Answers.words`."""
    chances: Floats = np.asarray(belief.mean)[rows["word"]]
    if "understand" not in belief.extras:
        return chances
    chosen = choosing(belief.extras["understand"][rows["word"]], rows["choices"])
    return np.where(rows["kind"] == KINDS.index("chose"), chosen, chances)


def _pr_area(truth: Floats, chances: Floats) -> float:
    """With no wrong answer among them every ranking is perfect, which says nothing."""
    return precision_recall_area(truth, chances) if (truth < 0.5).any() else np.nan

"""How well the scorer and each model predict a study's outcome, child by child."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import nan, sqrt
from statistics import fmean, stdev
from typing import Any, NamedTuple

from wordracer.errors import WordRacerError
from wordracer.evaluation.metrics import precision_recall_area
from wordracer.evaluation.studies.design import Analysis
from wordracer.evaluation.studies.ratings import ACCEPTABLE, Agreement, agreement, consensus
from wordracer.evaluation.studies.record import ChildRecord, EvidenceRow, StudyRecord, read_export
from wordracer.evaluation.studies.replay import believe
from wordracer.evaluation.studies.study import Study
from wordracer.students.model import StudentModel

SCORER, CHANCE = "scorer", "chance"
UNFINISHED = "did not finish the phases before the outcome"
NO_TRUTH = "no outcome that is rated and settled yet"
ALL_ALIKE = "every outcome right, or every one wrong"


class ChildArea(NamedTuple):
    child: str
    condition: str
    predictor: str
    answers: int
    area: float


class Bar(NamedTuple):
    condition: str
    predictor: str
    children: int
    area: float
    standard_error: float


@dataclass(frozen=True)
class StudyResults:
    name: str
    agreement: Agreement
    areas: list[ChildArea]
    left_out: Counter[str]  # Children, by the reason.

    @property
    def bars(self) -> list[Bar]:
        """The mean over children. That of `CHANCE` is their share of acceptable answers."""
        groups: dict[tuple[str, str], list[float]] = {}
        for each in sorted(self.areas, key=lambda each: each.condition):
            groups.setdefault((each.condition, each.predictor), []).append(each.area)
        return [
            Bar(
                *key,
                len(areas),
                fmean(areas),
                stdev(areas) / sqrt(len(areas)) if areas[1:] else nan,
            )
            for key, areas in groups.items()
        ]


def evaluate_study(
    export: StudyRecord | str | os.PathLike[str],
    models: Mapping[str, StudentModel[Any]] | None = None,
) -> StudyResults:
    """`models` are measured beside those that the study file lists, under their keys."""
    record = export if isinstance(export, StudyRecord) else read_export(export)
    study, analysis = record.study, record.study.design.analysis
    if not analysis:
        raise WordRacerError("The study names no outcome. Add [analysis] to its study.toml.")
    areas: list[ChildArea] = []
    left_out: Counter[str] = Counter()
    for child in record.children:
        found = _areas(study, analysis, child, models or {})
        if isinstance(found, str):
            left_out[found] += 1
        else:
            areas += found
    clips = (each for child in record.children for each in child.ratings_by_attempt().values())
    return StudyResults(study.design.name, agreement(clips), areas, left_out)


def _areas(
    study: Study, analysis: Analysis, record: ChildRecord, others: Mapping[str, StudentModel[Any]]
) -> list[ChildArea] | str:
    """Or the reason why the child is left out."""
    outcome, child = study.phase_named(analysis.outcome), record.child
    needed = {each.name for each in study.design.phases[:outcome] if each.activity != "practice"}
    if needed - {game.phase for game in record.games if game.completed}:
        return UNFINISHED
    games = {game.game: game for game in record.games if game.phase == analysis.outcome}
    answers = list(_judged(record, [row for row in record.evidence if row.game in games]))
    if not answers:
        return NO_TRUTH

    first = games[min(games)]
    before = [row.evidence for row in record.evidence if (row.game or 0) < first.game]
    words = study.words(child.condition, outcome)
    for word in {row.word for row, _ in answers}.difference(words):
        raise WordRacerError(
            f"{child.child} answered {word!r}, which study.toml does not list for "
            f"{analysis.outcome!r}. Put it back."
        )
    kernels = (study.settings(child.condition, phase).kernel for phase in range(outcome, -1, -1))
    kernel = next(filter(None, kernels), None)  # The latest that the child played with.

    def predicted(model: StudentModel[Any], extra: str = "") -> dict[str, float]:
        belief = believe(model, child.age_months, before, words, first.started_at_s)
        return dict(zip(words, belief.extras[extra] if extra else belief.mean, strict=True))

    if analysis.related_only:
        related = predicted(study.model("mrf", None), "connected")
        answers = [(row, right) for row, right in answers if related[row.word]]
    truth = [right for _, right in answers]
    if len(set(truth)) < 2:
        return ALL_ALIKE if truth else NO_TRUTH

    scores: dict[str, list[float]] = {}
    if study.design.phases[outcome].rated:
        scores[SCORER] = [row.score for row, _ in answers]
    for name, model in {**{n: study.model(n, kernel) for n in analysis.models}, **others}.items():
        chances = predicted(model)
        scores[name] = [chances[row.word] for row, _ in answers]
    scores[CHANCE] = [0.0] * len(truth)
    return [
        ChildArea(
            child.child, child.condition, name, len(truth), precision_recall_area(truth, each)
        )
        for name, each in scores.items()
    ]


def _judged(record: ChildRecord, rows: Sequence[EvidenceRow]) -> Iterator[tuple[EvidenceRow, bool]]:
    """A chosen picture is its own truth. A spoken word's is the raters'."""
    ratings = record.ratings_by_attempt()
    for row in rows:
        if row.kind == "chose":
            yield row, row.score == 1
        elif (final := consensus(ratings.get((row.game, row.attempt), []))) is not None:
            yield row, final >= ACCEPTABLE

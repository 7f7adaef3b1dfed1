"""The tables and figures of an evaluation of student models."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordracer.evaluation.metrics import binned_calibration_error
from wordracer.students.model import Floats
from wordracer.tables.write import write_csv

if TYPE_CHECKING:
    from matplotlib.figure import Figure

HEADLINE_SEEN = 20
_PAPERS_PAIR = ("mrf", "frequency")
_LABELS = {
    "brier": "Brier score",
    "roc_area": "ROC area",
    "pr_area": "Precision-recall area",
    "pr_area_connected": "Precision-recall area, connected words",
}


class ChildResult(NamedTuple):
    """An area is NaN if the child's other words were all right or all wrong."""

    model: str
    seen: int
    child: str
    brier: float
    roc_area: float
    pr_area: float
    pr_area_connected: float  # On the words with a path to one seen, in the semantic graph.


class ModelResult(NamedTuple):
    """Means over children, and their standard errors."""

    model: str
    seen: int
    children: int
    calibration_error: float
    brier: float
    roc_area: float
    pr_area: float
    pr_area_connected: float
    brier_se: float
    roc_area_se: float
    pr_area_se: float
    pr_area_connected_se: float


@dataclass(frozen=True, eq=False)
class StudentEvaluation:
    """`summary` and `children` are tables that `pandas.DataFrame` takes."""

    children: list[ChildResult]
    calibration: dict[tuple[str, int], Floats]  # `calibration_bins`, by model and words seen.

    @cached_property
    def summary(self) -> list[ModelResult]:
        """The rows "best of ..." take each child's best figure, so only hindsight reaches them."""
        figures: dict[int, dict[str, list[tuple[float, ...]]]] = defaultdict(dict)
        for row in self.children:
            figures[row.seen].setdefault(row.model, []).append(row[3:])
        rows = []
        for seen, by_model in sorted(figures.items()):
            for model, each in by_model.items():
                error = binned_calibration_error(self.calibration[model, seen])
                rows.append(_summarised(model, seen, error, np.array(each)))
            if len(by_model) > 2 and by_model.keys() >= {*_PAPERS_PAIR}:
                best = _best(np.array([by_model[model] for model in _PAPERS_PAIR]))
                rows.append(_summarised("best of mrf, frequency", seen, np.nan, best))
            if len(by_model) > 1:
                best = _best(np.array(list(by_model.values())))
                rows.append(_summarised("best of all", seen, np.nan, best))
        return rows

    def result(self, model: str, seen: int = HEADLINE_SEEN) -> ModelResult:
        return {(row.model, row.seen): row for row in self.summary}[model, seen]

    def __str__(self) -> str:
        width = max(len(row.model) for row in self.summary)
        lines = [f"{'model':{width}}  seen  children  calibr.   Brier     ROC      PR  PR conn."]
        for row in self.summary:
            cells = "".join(f"{'-':>8}" if np.isnan(x) else f"{x:8.3f}" for x in row[3:8])
            lines.append(f"{row.model:{width}}{row.seen:6}{row.children:10} {cells}")
        return "\n".join(lines)

    def figures(self) -> dict[str, "Figure"]:
        """Learning curves; and areas and calibration at the number of words seen nearest 20."""
        seen = min({row.seen for row in self.summary}, key=lambda n: abs(n - HEADLINE_SEEN))
        return {
            "learning_curves": self._learning_curves(),
            "precision_recall": self._precision_recall(seen),
            "calibration": self._calibration(seen),
        }

    def save(self, folder: str | Path) -> None:
        """Write both tables as CSV and each figure as PNG."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        tables = (
            ("summary", ModelResult._fields, self.summary),
            ("children", ChildResult._fields, self.children),
        )
        for name, header, rows in tables:
            with Path(folder, f"{name}.csv").open("wb") as out:
                write_csv(out, header, map(without_nan, rows))
        for name, figure in self.figures().items():
            figure.savefig(Path(folder, f"{name}.png"), dpi=120)

    def _learning_curves(self) -> "Figure":
        figure = _figure(12, 8)
        models = dict.fromkeys(model for model, _ in self.calibration)
        for axes, (name, label) in zip(figure.subplots(2, 2).flat, _LABELS.items(), strict=True):
            for number, model in enumerate(models):
                rows = [row._asdict() for row in self.summary if row.model == model]
                points = ([row[key] for row in rows] for key in ("seen", name, f"{name}_se"))
                axes.errorbar(*points, label=model, marker=_marker(number))
            axes.set(xlabel="Words seen", ylabel=label)
        figure.legend(*axes.get_legend_handles_labels(), loc="outside right upper")
        return figure

    def _precision_recall(self, seen: int) -> "Figure":
        figure = _figure(11, 5)
        rows = [row._asdict() for row in reversed(self.summary) if row.seen == seen]
        panels = figure.subplots(1, 2, sharey=True)
        for axes, name in zip(panels, ("pr_area", "pr_area_connected"), strict=True):
            models, means, errors = (
                [row[k] for row in rows] for k in ("model", name, f"{name}_se")
            )
            axes.barh(models, means, xerr=errors)
            axes.set(xlabel=_LABELS[name], xlim=(0, 1))
        figure.suptitle(f"Mean over children, {seen} words seen")
        return figure

    def _calibration(self, seen: int) -> "Figure":
        figure = _figure(8, 6)
        axes = figure.subplots()
        axes.plot([0, 1], [0, 1], color="grey", linestyle=":")
        tables = {model: bins for (model, n), bins in self.calibration.items() if n == seen}
        for number, (model, bins) in enumerate(tables.items()):
            counts, outcomes, predictions = bins[:, bins[0] > 0]
            axes.plot(predictions / counts, outcomes / counts, label=model, marker=_marker(number))
        axes.set(xlabel="Predicted", ylabel="Observed", title=f"Calibration, {seen} words seen")
        figure.legend(loc="outside right upper")
        return figure


def without_nan(row: Iterable[object]) -> list[object]:
    """For CSV and JSON, where a figure that is undefined is empty or null."""
    return [None if isinstance(cell, float) and np.isnan(cell) else cell for cell in row]


def _best(figures: Floats) -> Floats:
    """From models by children by figures; the first figure is an error, and the rest areas."""
    return np.column_stack([figures[..., 0].min(axis=0), figures[..., 1:].max(axis=0)])


def _summarised(model: str, seen: int, calibration: float, figures: Floats) -> ModelResult:
    columns = [column[~np.isnan(column)] for column in figures.T]
    means = [float(each.mean()) if len(each) else np.nan for each in columns]
    errors = [
        float(each.std(ddof=1) / np.sqrt(len(each))) if len(each) > 1 else np.nan
        for each in columns
    ]
    return ModelResult(model, seen, len(figures), calibration, *means, *errors)


def _marker(number: int) -> str:
    return "osD"[number // 10 % 3]  # The colours repeat after ten.


def _figure(width: float, height: float) -> "Figure":
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")

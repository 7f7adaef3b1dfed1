"""A scorer's figures, with intervals that resample speakers rather than clips."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from wordracer.evaluation.metrics import calibration_error, pearson, roc_area
from wordracer.students.model import Floats

Statistic = Literal["Pearson", "AUC", "share", "calibration error"]
_STATISTICS: dict[Statistic, Callable[[Floats, Floats], float]] = {
    "Pearson": pearson,
    "AUC": roc_area,
    "share": lambda _, values: float(values.mean()),
    "calibration error": calibration_error,
}
EVERYONE = "all"
_RESAMPLES = 200


class Measure(NamedTuple):
    name: str
    statistic: Statistic


class Speaker(NamedTuple):
    name: str
    age: float | None = None  # In years.

    @property
    def groups(self) -> tuple[str, ...]:
        if self.age is None:
            return (EVERYONE,)
        age = "8 or less" if self.age < 9 else "9 to 17" if self.age < 18 else "18 or more"
        return (EVERYONE, f"aged {age}")


class Figure(NamedTuple):
    measure: str
    statistic: str
    group: str
    value: float
    low: float  # The 95% interval.
    high: float
    cases: int
    speakers: int


@dataclass
class Tally:
    """(truth, value) for each measure, group and speaker. A share has only values."""

    pairs: dict[tuple[Measure, str], dict[str, list[tuple[float, float]]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(list))
    )

    def add(
        self, measure: Measure, speaker: Speaker, value: float, truth: float = 1, *groups: str
    ) -> None:
        for group in (*speaker.groups, *groups):
            self.pairs[measure, group][speaker.name].append((truth, value))

    def columns(self, measure: Measure, group: str = EVERYONE) -> Floats:
        """All the truths, then all the values."""
        rows = [pair for pairs in self.pairs.get((measure, group), {}).values() for pair in pairs]
        return np.array(rows, float).reshape(-1, 2).T

    def figures(self) -> list[Figure]:
        order = list(dict.fromkeys(measure for measure, _ in self.pairs))
        keys = sorted(self.pairs, key=lambda k: (order.index(k[0]), k[1] != EVERYONE, k[1]))
        return [self._figure(*key) for key in keys]

    def _figure(self, measure: Measure, group: str) -> Figure:
        speakers = [np.array(pairs, float) for pairs in self.pairs[measure, group].values()]
        statistic = _STATISTICS[measure.statistic]
        draws = np.random.default_rng(0).integers(len(speakers), size=(_RESAMPLES, len(speakers)))
        values = np.array([statistic(*np.concatenate([speakers[i] for i in d]).T) for d in draws])
        values = values[np.isfinite(values)]
        known = len(speakers) > 1 and len(values) > _RESAMPLES / 2
        low, high = np.percentile(values, [2.5, 97.5]).tolist() if known else (np.nan, np.nan)
        truths, scores = self.columns(measure, group)
        value = statistic(truths, scores)
        return Figure(*measure, group, value, low, high, len(truths), len(speakers))


def as_text(figures: list[Figure]) -> str:
    """Every figure but those for single phonemes, which are too many to read here."""
    lines = []
    for figure in figures:
        if not figure.group.startswith("phoneme"):
            whole = figure.group == EVERYONE
            label = f"{figure.measure} ({figure.statistic})" if whole else f"    {figure.group}"
            interval = f"{figure.low:.3f} to {figure.high:.3f}" if figure.low >= -1 else ""
            value = "-" if np.isnan(figure.value) else f"{figure.value:.3f}"
            lines.append(f"{label:68} {value:>6}  {interval:16} n={figure.cases}")
    return "\n".join(lines)

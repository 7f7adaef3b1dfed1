"""A scorer's figures as a table and as plots of agreement, calibration and each phoneme."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Plot

from wordracer.evaluation.metrics import calibration_bins
from wordracer.evaluation.scoring_figures import EVERYONE, Figure, Measure, Tally
from wordracer.evaluation.students_results import without_nan
from wordracer.tables.write import write_csv

_LEAST_CASES = 10


def save(tally: Tally, figures: list[Figure], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "figures.csv").open("wb") as out:
        write_csv(out, Figure._fields, map(without_nan, figures))
    measures = [m for m, group in tally.pairs if m.statistic == "Pearson" and group == EVERYONE]
    for name, draw in (("agreement", _agreement), ("calibration", _calibration)):
        plot = Plot((4.5 * len(measures), 4.5), layout="constrained")
        for axes, measure in zip(
            plot.subplots(1, len(measures), squeeze=False)[0], measures, strict=True
        ):
            draw(axes, tally, measure)
            axes.plot([0, 1], [0, 1], ":", color="grey")
            axes.set_title(measure.name, fontsize=9)
        plot.savefig(folder / f"{name}.png", dpi=120)
    if by_phoneme := [figure for figure in figures if figure.group.startswith("phoneme")]:
        _phonemes(by_phoneme).savefig(folder / "phonemes.png", dpi=120)


def _agreement(axes: Axes, tally: Tally, measure: Measure) -> None:
    truths, scores = tally.columns(measure)
    counts = axes.hist2d(truths, scores, 11, range=[(-0.05, 1.05)] * 2, norm="log", cmap="Blues")[3]
    axes.figure.colorbar(counts, label="Cases")
    axes.set(xlabel="Raters", ylabel="Scorer")


def _calibration(axes: Axes, tally: Tally, measure: Measure) -> None:
    bins = calibration_bins(*tally.columns(measure))
    counts, truths, scores = bins[:, bins[0] > 0]
    axes.plot(scores / counts, truths / counts, "o-")
    axes.set(xlabel="Scorer's mean in each tenth", ylabel="Raters' mean")


def _phonemes(figures: list[Figure]) -> Plot:
    measures = list(dict.fromkeys(figure.measure for figure in figures))
    plot = Plot((12, 4 * len(measures)), layout="constrained")
    for axes, measure in zip(
        plot.subplots(len(measures), squeeze=False)[:, 0], measures, strict=True
    ):
        rows = [f for f in figures if f.measure == measure and f.cases >= _LEAST_CASES]
        names = [row.group.split()[1] for row in rows]
        axes.plot(names, [row.value for row in rows], "o")
        axes.vlines(range(len(rows)), [row.low for row in rows], [row.high for row in rows])
        axes.set(title=measure, ylabel="Pearson, with its 95% interval")
    return plot

"""A study's results as tables, and as Figure 4 of Spaulding et al. (2018)."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from wordracer.evaluation.students_results import without_nan
from wordracer.evaluation.studies.results import CHANCE, Bar, ChildArea, StudyResults
from wordracer.tables.write import write_csv


def draw(results: StudyResults) -> Figure:
    by_condition: dict[str, list[Bar]] = {}
    for bar in results.bars:
        by_condition.setdefault(bar.condition, []).append(bar)
    figure = Figure((max(7, 3 + 0.55 * len(results.bars)), 4.5), layout="constrained")
    axes = figure.subplots()
    for place, (*bars, chance) in enumerate(by_condition.values()):
        width, first = 0.8 / len(bars), place == 0
        for index, bar in enumerate(bars):
            drawn = axes.bar(
                place - 0.4 + width * (index + 0.5),
                bar.area,
                0.92 * width,
                yerr=np.nan_to_num(bar.standard_error),
                capsize=3,
                color=f"C{index}",
                label=bar.predictor if first else None,
            )
            axes.bar_label(drawn, fmt="%.2f", padding=2, fontsize=8)
        label = CHANCE if first else ""
        axes.hlines(chance.area, place - 0.44, place + 0.44, "black", "dashed", label=label)
    labels = [f"{name} (n = {bars[0].children})" for name, bars in by_condition.items()]
    axes.set_xticks(range(len(labels)), labels)
    axes.set(ylim=(0, 1.1), ylabel="Precision-recall area, mean ± standard error")
    axes.set_title(results.name, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False)
    return figure


def save(results: StudyResults, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "areas.csv").open("wb") as out:
        write_csv(out, Bar._fields, map(without_nan, results.bars))
    with (folder / "areas-by-child.csv").open("wb") as out:
        write_csv(out, ChildArea._fields, results.areas)
    if results.areas:
        figure = draw(results)
        for suffix in ("png", "pdf"):
            figure.savefig(folder / f"figure.{suffix}", dpi=150)

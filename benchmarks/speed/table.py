"""Sets each feature's cost at the usual size beside its cost at ten times that.

Times are medians by the wall clock. Growth is flagged only if CPU time bears it out, so that other
work on the computer raises few false flags.
"""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from benchmarks.speed.clock import Cost

GROWTH = 10
NOISE = 1.25  # Timings, and a processor's caches, may add this much without a flag.
HEADER = (
    "Feature", "Interface", "Size at 1x", "Time, 1x", "Time, 10x", "Growth", "CPU growth",
    "Peak MB, 1x", "Peak MB, 10x", "Flags",
)  # fmt: skip


class Timing(NamedTuple):
    feature: str
    interface: str
    size: str  # Empty where the job has none.
    cost: Cost
    limit_s: float | None = None  # For the 95th percentile, at either size.


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ("| " + " | ".join(row) + " |" for row in (header, ["---"] * len(header), *rows))
    return "\n".join(lines) + "\n"


def shown(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{1000 * seconds:.{0 if seconds >= 0.01 else 1 if seconds >= 0.001 else 3}f} ms"


def growth_table(usual: Sequence[Timing], larger: Sequence[Timing] = ()) -> str:
    twins = {timing[:2]: timing for timing in larger}
    return markdown(HEADER, (_row(timing, twins.get(timing[:2])) for timing in usual))


def _row(usual: Timing, larger: Timing | None) -> list[str]:
    both = [each.cost for each in (usual, larger) if each]
    pairs = (
        [shown(median(cost.times_s)) for cost in both],
        [f"{ratio:.1f}" for ratio in _growth(usual, larger)],
        [f"{cost.peak_mb:.0f}" for cost in both],
    )
    cells = [cell for pair in pairs for cell in [*pair, "", ""][:2]]
    return [usual.feature, usual.interface, usual.size, *cells, "; ".join(_flags(usual, larger))]


def _growth(usual: Timing, larger: Timing | None) -> Iterator[float]:
    if larger:
        yield median(larger.cost.times_s) / median(usual.cost.times_s)
    if larger and usual.cost.cpu_s:
        yield larger.cost.cpu_s / usual.cost.cpu_s


def _flags(usual: Timing, larger: Timing | None) -> Iterator[str]:
    if min(_growth(usual, larger), default=0) > GROWTH * NOISE:
        yield "**time grows faster than the job**"
    if larger and larger.cost.peak_mb > GROWTH * usual.cost.peak_mb:
        yield "**memory grows faster than the job**"
    slow_s = max(np.percentile(each.cost.times_s, 95) for each in (usual, larger) if each)
    if usual.limit_s and slow_s > usual.limit_s:
        yield f"**{shown(slow_s)} at the 95th percentile, over {shown(usual.limit_s)}**"


def require_all(kind: str, wanted: Iterable[str], timed: Iterable[str]) -> None:
    if missed := sorted(set(wanted) - set(timed)):
        raise RuntimeError(f"The benchmark misses these {kind}: {', '.join(missed)}. Add them.")

"""Sets each feature's cost at the usual size beside its cost at ten times that."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from benchmarks.speed.clock import Cost

GROWTH = 10
NOISE = 1.25  # Timings, and a processor's caches, may add this much without a flag.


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
    header = ("Feature", "Interface", "Size", "1x", "10x", "Growth", "MB, 1x", "MB, 10x", "Flags")
    twins = {timing[:2]: timing for timing in larger}
    return markdown(header, (_row(timing, twins.get(timing[:2])) for timing in usual))


def _row(usual: Timing, larger: Timing | None) -> list[str]:
    took_s = median(usual.cost.times_s)
    size, time, growth, memory = usual.size, "", "", ""
    if larger:
        larger_s = median(larger.cost.times_s)
        time, growth = shown(larger_s), f"{larger_s / took_s:.1f}"
        memory = f"{larger.cost.peak_mb:.0f}"
    times, memories = (shown(took_s), time, growth), (f"{usual.cost.peak_mb:.0f}", memory)
    return [*usual[:2], size, *times, *memories, "; ".join(_flags(usual, larger))]


def _flags(usual: Timing, larger: Timing | None) -> Iterator[str]:
    if larger and median(larger.cost.times_s) > GROWTH * NOISE * median(usual.cost.times_s):
        yield "**time grows faster than the job**"
    if larger and larger.cost.peak_mb > GROWTH * usual.cost.peak_mb:
        yield "**memory grows faster than the job**"
    slow_s = max(np.percentile(each.cost.times_s, 95) for each in (usual, larger) if each)
    if usual.limit_s and slow_s > usual.limit_s:
        yield f"**{shown(slow_s)} at the 95th percentile, over {shown(usual.limit_s)}**"


def require_all(kind: str, wanted: Iterable[str], timed: Iterable[str]) -> None:
    if missed := sorted(set(wanted) - set(timed)):
        raise RuntimeError(f"The benchmark misses these {kind}: {', '.join(missed)}. Add them.")

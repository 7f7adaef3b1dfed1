"""A miniature of `make benchmark`, which itself fails on a missed name, command or route."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.speed.clock import Cost
from benchmarks.speed.floors import Floor
from benchmarks.speed.table import Timing, growth_table, require_all
from tests.support.routes import EXPECTED


def rows_of(parts):
    command = [sys.executable, "-m", "benchmarks", "--miniature", "--seed", "3", *parts.split()]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    # On a busy machine a floor may be missed, which is the benchmark's business and not a test's.
    assert done.returncode == 0 or "Floors missed" in done.stderr, done.stderr
    return [line.strip("| ").split(" | ") for line in done.stdout.splitlines() if line]


def test_the_miniature_times_every_interface_and_route():
    with ThreadPoolExecutor() as threads:
        parts = threads.map(rows_of, ["cli", "library site", "floors game peers"])
        rows = [row for part in parts for row in part]
    features = " ".join(row[0] for row in rows)
    assert {"library", "CLI", "API", "page", "WebSocket", "Chromium"} <= {row[1] for row in rows}
    assert [route for route in EXPECTED if f"`{route}`" not in features] == []
    assert sum(row[-1] in ("met", "aim missed", "**floor missed**") for row in rows) == 7
    assert {"pocketsphinx", "scikit-learn"} <= {row[2] for row in rows}


@pytest.mark.parametrize(
    ("larger", "flags"),
    [
        (Cost([0.1], 100, 0.1), ""),
        (Cost([0.2], 100, 0.1), ""),
        (Cost([0.2], 100, 0.2), "**time grows faster than the job**"),
        (Cost([0.1], 600, 0.1), "**memory grows faster than the job**"),
        (Cost([0.1] * 18 + [0.4] * 2, 100, 0.1), "**400 ms at the 95th percentile, over 300 ms**"),
    ],
)
def test_a_feature_is_flagged_when_it_outgrows_its_job_or_its_limit(larger, flags):
    usual = Timing("`fit`", "CLI", "30 children", Cost([0.01], 50, 0.01), limit_s=0.3)
    table = growth_table([usual], [usual._replace(cost=larger)])
    assert table.endswith(f" | 50 | {larger.peak_mb} | {flags} |\n")


def test_a_figure_is_held_to_its_floor_and_then_its_aim():
    results = [Floor("score", figure, "x", 12, 6).result for figure in (6, 7, 13)]
    assert results == ["met", "aim missed", "**floor missed**"]


def test_a_missed_route_is_an_error():
    with pytest.raises(RuntimeError, match="misses these routes: GET /new"):
        require_all("routes", ["GET /", "GET /new"], ["GET /"])

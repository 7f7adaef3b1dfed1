"""A miniature of `make bench-faults`: one of each sort of fault, on one replica of each service."""

import tempfile
from pathlib import Path

from benchmarks import faults
from wordracer_services.loadtest.clips import Clips

KINDS = (
    "deliver twice and late",
    "kill game-controller",
    "flush Redis",
    "restart PostgreSQL",
    "drop tablets mid-word",
    "restart NATS",
    "fail writes",
    "roll a service",
)


async def test_after_faults_verdicts_are_stored_once_models_match_and_games_go_on():
    with tempfile.TemporaryDirectory() as folder:  # PostgreSQL's user cannot reach `tmp_path`.
        found = await faults.run(Path(folder), Clips(None, 5), 5, KINDS, replicas=1, nats_servers=1)
    assert found.is_safe, found
    assert found.verdicts_shown >= 10
    assert found.models_compared > 0

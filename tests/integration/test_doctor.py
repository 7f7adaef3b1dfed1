import json
import shutil
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from tests.support import servers
from tests.support.commands import address, wordracer
from wordracer_services.cli import checks
from wordracer_services.cli.main import app
from wordracer_services.runtime.certificates import SERVER_DAYS, Authority


@pytest.fixture
def doctor(tmp_path):
    def findings(*options):
        arguments = ["doctor", "--json", "--data-dir", tmp_path / "data", *options]
        done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        found = {f["check"]: f"{f['result']}: {f['detail']}" for f in json.loads(done.stdout)}
        assert done.exit_code == any(line.startswith("failed") for line in found.values())
        return found

    return findings


def test_a_new_installation_is_well_and_nothing_is_made(tmp_path):
    lines = wordracer("doctor", "--data-dir", tmp_path / "data").splitlines()
    assert [line.split()[1] for line in lines] == list(checks.CHECKS)
    assert lines[1].startswith("ok      models")
    assert not any(tmp_path.iterdir())


def test_a_migrated_database_is_well_and_tells_of_its_backups(doctor, database, tmp_path):
    option = ("--database", address(database))
    assert doctor(*option)["database"].endswith("never backed up.")
    wordracer("backup", tmp_path, *option)
    assert "last backed up" in doctor(*option)["database"]


def test_a_database_without_tables_is_told_to_migrate(doctor, postgres_url):
    found = doctor("--database", servers.new_database(postgres_url))
    assert found["database"].endswith("Run `wordracer migrate`.")


def test_each_server_that_is_down_is_named_and_no_password_is_shown(doctor):
    place = f"me:hunter2@127.0.0.1:{servers.free_port()}"
    found = doctor(
        *("--nats", f"nats://{place}", "--redis", f"redis://{place}"),
        *("--database", f"postgresql://{place}/wordracer"),
    )
    for server in ("nats", "redis", "database"):
        assert found[server].startswith("failed")
        assert f"--{server}" in found[server]
    assert "hunter2" not in str(found)


def test_a_damaged_model_fails_alone(doctor, tmp_path, monkeypatch):
    monkeypatch.setenv("WORDRACER_MODELS", str(tmp_path))
    (tmp_path / "scorer_encoder.onnx").write_text("cut short")
    assert [name for name, line in doctor().items() if line.startswith("failed")] == ["models"]


@pytest.mark.parametrize("days_left, result", [(90, "ok"), (5, "warning"), (-5, "failed")])
def test_a_certificate_is_judged_by_its_last_day(doctor, tmp_path, days_left, result):
    issued = datetime.now(UTC) + timedelta(days_left - SERVER_DAYS)
    authority = Authority(tmp_path / "school", issued)
    authority.certify(["school.local"], issued)
    assert doctor("--certificate", authority.server_file)["certificate"].startswith(result)


@pytest.mark.parametrize("free, result", [(5e9, "ok"), (5e8, "warning"), (5e6, "failed")])
def test_a_disk_is_judged_by_its_room(doctor, monkeypatch, free, result):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
    assert doctor()["disk"].startswith(result)

"""Two releases run side by side while services are replaced, so each must read the other's data."""

import json
import shutil
import warnings
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command
from pydantic import TypeAdapter

from tests.deploy.tools import ROOT, attempt, run
from wordracer.game.state import Game
from wordracer_services.store import schema

CONTRACTS = "wordracer_services/contracts"


@pytest.mark.parametrize("before", ["the previous commit", "the last release"])
def test_the_events_stay_readable_by(before, tmp_path):
    tag = attempt("git", "describe", "--tags", "--abbrev=0").stdout.strip()
    revision = tag if before == "the last release" and tag else "HEAD^"
    if attempt("git", "rev-parse", "--verify", f"{revision}:proto").returncode:
        warnings.warn("The history is short: only uncommitted changes are checked.", stacklevel=1)
        revision = "HEAD"
    run("git", "archive", "--output", tmp_path / "old.tar", f"{revision}:proto")
    run("buf", "breaking", "proto", "--against", tmp_path / "old.tar")


def test_a_renumbered_field_would_be_caught(tmp_path):
    file = shutil.copytree(ROOT / "proto", tmp_path / "proto") / CONTRACTS / "speech.proto"
    file.write_text(file.read_text().replace("bytes pcm = 2;", "bytes pcm = 99;"))
    done = attempt("buf", "breaking", tmp_path / "proto", "--against", "proto")
    assert done.returncode and "pcm" in done.stdout


def test_the_events_pass_lint_and_their_python_is_what_they_generate(tmp_path):
    run("buf", "lint", "proto")
    outputs = (f"--python_out={tmp_path}", f"--pyi_out={tmp_path}")
    sources = (ROOT / "proto" / CONTRACTS).glob("*.proto")
    run("python", "-m", "grpc_tools.protoc", f"-I{ROOT}/proto", *outputs, *sources)

    def generated(folder):
        return {file.name: file.read_text() for file in (folder / CONTRACTS).glob("*_pb2.py*")}

    assert generated(ROOT / "services") == generated(tmp_path), "run `make proto`"


def columns(connection):
    found = sa.inspect(connection).get_multi_columns()
    return {(table, each["name"]): each for (_, table), listed in found.items() for each in listed}


def breaks(before, after):
    """The columns whose change would fail a query of the release before."""
    old_tables = {table for table, _ in before}

    def shape(column):
        required = not column["nullable"] and column["default"] is None
        return str(column["type"]), required

    changed = {key for key in before if key not in after or shape(after[key]) != shape(before[key])}
    added = after.keys() - before.keys()
    return changed | {key for key in added if key[0] in old_tables and shape(after[key])[1]}


def test_a_migration_only_adds_what_the_release_before_can_ignore():
    with sa.create_engine("sqlite://").begin() as connection:
        for revision in range(1, schema.NEEDED + 1):
            before = columns(connection)
            command.upgrade(schema.alembic_config(connection), "+1")
            assert not breaks(before, columns(connection)), revision

        before = columns(connection)
        for planted in ("ADD harmless TEXT", "ADD needed TEXT NOT NULL", "DROP detail"):
            connection.execute(sa.text(f"ALTER TABLE audit {planted}"))
        assert breaks(before, columns(connection)) == {("audit", "needed"), ("audit", "detail")}
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
        assert schema.is_current(connection)


def paths(value, path=""):
    if not isinstance(value, dict):
        return {path}
    return set().union(*(paths(each, f"{path}.{key}") for key, each in value.items()))


def test_a_game_saved_by_the_release_before_loads_and_keeps_its_fields():
    """Save the file again at each release."""
    saved = json.loads(Path(__file__).with_name("saved_game.json").read_text())
    adapter = TypeAdapter(Game)
    game = adapter.validate_json(json.dumps(saved))
    assert (game.phase, game.child_points) == ("verdict", 1)
    assert paths(saved) <= paths(adapter.dump_python(game, mode="json"))

    for part in (saved, saved["rules"], saved["round"]):
        part["from_a_later_release"] = True
    assert adapter.validate_json(json.dumps(saved)) == game

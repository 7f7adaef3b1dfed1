"""What school IT can mistype, or find broken, is one line and never a traceback."""

import asyncio
import os
import socket
import subprocess
import sys
from dataclasses import replace

import psycopg
import pytest
import sqlalchemy as sa

from tests.support import records
from tests.support.commands import wordracer
from tests.support.servers import free_port
from wordracer.errors import WordRacerError
from wordracer_services.cli.hosting import host
from wordracer_services.runtime.settings import Settings
from wordracer_services.runtime.tasks import Tasks
from wordracer_services.store import children
from wordracer_services.store.database import Database


async def start(settings):
    async with host(settings, ["gateway", "game-controller"]):
        pass


@pytest.mark.parametrize(
    ("option", "address"),
    [
        ("nats", "http://127.0.0.1:1"),
        ("nats", "nats://user:hidden@127.0.0.1:port"),
        ("redis", "127.0.0.1:1"),
        ("redis", "redis://:hidden@127.0.0.1:port"),
    ],
)
async def test_a_malformed_address_names_its_option_but_no_password(tmp_path, option, address):
    with pytest.raises(WordRacerError, match=f"--{option}") as raised:
        await start(replace(Settings(tmp_path, port=0), **{option: address}))
    assert "hidden" not in str(raised.value)


async def test_a_nats_server_that_does_not_answer_is_named_while_it_is_waited_for(tmp_path, caplog):
    address = f"127.0.0.1:{free_port()}"
    settings = Settings(tmp_path, port=0, nats=f"nats://user:hidden@{address}")
    async with Tasks() as tasks, asyncio.timeout(30):
        tasks.start(start(settings))
        while not caplog.text:
            await asyncio.sleep(0.05)
    assert f"Waiting for the NATS server at nats://{address} (connection refused)" in caplog.text
    assert "hidden" not in caplog.text


async def test_a_busy_port_names_its_option(tmp_path):
    taken = socket.create_server(("127.0.0.1", 0))
    with taken, pytest.raises(WordRacerError, match="--port"):
        await start(Settings(tmp_path, port=taken.getsockname()[1]))


def test_a_data_folder_that_cannot_be_made_names_its_option(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(WordRacerError, match="--data-dir"):
        wordracer("migrate", "--data-dir", tmp_path / "file")


def test_the_record_and_its_backup_lie_in_their_folder_whatever_its_name(tmp_path):
    folder = tmp_path / "100%41 ready?"
    wordracer("migrate", "--data-dir", folder)
    wordracer("backup", folder / "monday.backup", "--data-dir", folder)
    assert list(tmp_path.iterdir()) == [folder]
    assert (folder / "wordracer.db").stat().st_size
    assert (folder / "monday.backup").stat().st_size


def test_a_database_that_fails_during_a_backup_leaves_a_message_and_no_file(tmp_path):
    wordracer("migrate", "--data-dir", tmp_path)
    with Database(Settings(tmp_path).database_url) as record, record.engine.begin() as connection:
        connection.execute(sa.text("DROP TABLE stories"))
    with pytest.raises(WordRacerError, match="database failed: no such table"):
        wordracer("backup", tmp_path / "monday.backup", "--data-dir", tmp_path)
    assert not (tmp_path / "monday.backup").exists()


def test_a_reader_that_has_gone_is_no_error_to_print(tmp_path):
    wordracer("migrate", "--data-dir", tmp_path)
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as closed:
        ended = subprocess.run(
            [sys.executable, "-m", "wordracer_services.cli", "migrate", "--data-dir", tmp_path],
            stdout=closed,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": ""},
        )
    assert ended.stderr == b""


def test_a_password_with_an_at_sign_is_not_shown():
    with pytest.raises(WordRacerError, match="%40") as raised:
        Database("postgresql://user:half@hidden@127.0.0.1:1/name")
    assert "hidden" not in str(raised.value)


def test_a_database_in_postgresqls_old_encoding_keeps_a_name_whole(postgres_url):
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute("CREATE DATABASE old ENCODING SQL_ASCII LOCALE 'C' TEMPLATE template0")
    wordracer("migrate", "--database", f"{postgres_url}/old")
    with Database(f"{postgres_url}/old") as database, database.engine.begin() as connection:
        assert children.get(connection, records.add_child(connection, "Zoë")).name == "Zoë"


def test_a_command_that_makes_a_new_database_says_where(tmp_path):
    command = [sys.executable, "-m", "wordracer_services.cli", "migrate", "--data-dir", tmp_path]
    first, second = (subprocess.run(command, capture_output=True, text=True) for _ in range(2))
    assert f"new database at {tmp_path}" in first.stderr and not second.stderr

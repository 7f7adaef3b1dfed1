"""Uses the WordRacer that is installed in a home folder: `python -m tests.install.offline HOME`."""

import asyncio
import csv
import fcntl
import os
import re
import shutil
import socket
import struct
import sys
from pathlib import Path
from unittest.mock import patch
from urllib.request import urlopen

from tests.install.installing import run
from tests.support.deployment import deployed
from tests.support.tablet import playing
from wordracer.lexicon.assets import voice

SIOCSIFFLAGS, IFF_UP = 0x8914, 1
RECORDING = "kæt ŋ.mp3"


def raise_loopback():
    """A new network namespace has it down."""
    with socket.socket() as control:
        fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))


def score(program):
    shutil.copyfile(voice("cat"), RECORDING)
    assert run(program, "score", "cat", RECORDING).startswith(f"{RECORDING}: accepted")
    assert run(program, "score", "fish", RECORDING).startswith(f"{RECORDING}: not accepted")


def predict(program):
    answers = "child,cat,dog,fish,cow\nŁucja,1,1,1,1\nBo,0,0,0,0\n"
    Path("answers.csv").write_text(answers, encoding="utf-8")
    Path("words.txt").write_text("horse\n")
    table = run(program, "predict", "answers.csv", "--words", "words.txt").splitlines()
    chance = {row["child"]: float(row["probability"]) for row in csv.DictReader(table)}
    assert 0 < chance["Bo"] < chance["Łucja"] < 1, table


async def play_a_round(server):
    async with playing(server, {}, words=["cat"]) as tablet:
        card = (await tablet.until("asking"))["card"]
        await tablet.ring()
        result = await tablet.say("cat")
    assert result["outcome"] == "correct", result
    return card


def serve(program):
    with patch("tests.support.deployment.WORDRACER", program), deployed(Path.cwd()) as server:
        card = asyncio.run(play_a_round(server))
        (welcome,) = re.findall(r"/welcome/\S+", server.logs)  # It is kept in the migrated tables.
        pages = server.get("/try", "") + server.get(welcome, "")
        assert "Ring in" in pages and 'type="password"' in pages
        linked = re.findall(r'"(/(?:static|assets)/[^"]+)"', pages)
        assert any(path.endswith(".js") for path in linked), linked
        for path in (*linked, card["picture"], card["voice"]):
            with urlopen(server.url + path) as reply:
                assert reply.read(), path
        assert server.stop() == [0] and "Traceback" not in server.logs, server.logs


if __name__ == "__main__":
    home = Path(sys.argv[1])
    if "--cut-off" in sys.argv:
        raise_loopback()
    os.chdir(home)
    os.environ.clear()
    os.environ.update(HOME=str(home), PYTHONIOENCODING="cp1252")  # As in a pipe on Windows.
    for use in (score, predict, serve):
        use(str(home / "bin/wordracer"))

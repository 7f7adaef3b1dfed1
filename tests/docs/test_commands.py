"""Runs the manual's commands as they are written, page by page and in order."""

import os
import re
import signal
import subprocess
import sys
import urllib.request
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.docs.manual import PAGES, ROOT, blocks, commands
from tests.support.servers import eventually, free_port

BIN = Path(sys.executable).parent
NEEDS_AN_ENGINE_OR_A_ROBOT = re.compile(r"\b(docker|kubectl|ROBOT)\b")
ON_THE_ROBOTS_COMPUTER = "systemctl"  # `make test-edge` runs that block's installer.
RUN_BY_OTHER_TESTS = re.compile(r"uv tool install|^make test$")  # tests/install, and this run.
SERVES = re.compile(r"^(wordracer serve|make run)\b")

# curl fails on an error's status, and make uses this environment instead of installing again.
PRELUDE = f"""set -euo pipefail
curl() {{ command curl --fail-with-body --silent --noproxy '*' "$@"; }}
make() {{ exec make --silent -C '{ROOT}' --old-file=.venv/run.done BIN='{BIN}' "$@"; }}
wordracer() {{ exec wordracer "$@"; }}
"""


def runnable(block):
    if ON_THE_ROBOTS_COMPUTER in block:
        return []
    left_out = (NEEDS_AN_ENGINE_OR_A_ROBOT, RUN_BY_OTHER_TESTS)
    return [line for line in commands(block) if not any(each.search(line) for each in left_out)]


@contextmanager
def serving(command, environment):
    """Until Ctrl-C, which must stop it cleanly."""
    script = ["bash", "-c", PRELUDE + command.removesuffix("&")]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(script, env=environment, start_new_session=True, **pipes) as server:

        def is_ready():
            assert server.poll() is None, server.stdout.read()
            address = f"http://127.0.0.1:{environment['WORDRACER_PORT']}/readyz"
            with urllib.request.urlopen(address) as reply:
                return reply.status == 200

        try:
            eventually(is_ready, 120)
            yield
        finally:
            if server.poll() is None:
                os.killpg(server.pid, signal.SIGINT)
        printed = server.communicate(timeout=60)[0]
    assert "WordRacer is at" in printed and '"stopped"' in printed, printed


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")])
def test_every_command_works(page, school):
    port = str(free_port())
    environment = {
        **{name: value for name, value in os.environ.items() if not name.startswith("WORDRACER_")},
        **school,
        "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
        "WORDRACER_PORT": port,
        "WORDRACER_HTTPS_PORT": "0",
        "WORDRACER_PASSWORD": "a long enough password",
    }
    to_run = [runnable(block) for block in blocks(page, "sh")]
    assert any(to_run)
    for block in to_run:
        with ExitStack() as in_the_background:
            for command in block:
                if SERVES.match(command):
                    in_the_background.enter_context(serving(command, environment))
                    continue
                script = ["bash", "-c", PRELUDE + command.replace(":8000", f":{port}")]
                done = subprocess.run(script, env=environment, capture_output=True, text=True)
                assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
                assert "Traceback" not in done.stderr, command

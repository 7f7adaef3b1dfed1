"""Runs the programs that install-tools.sh installs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support import servers

ROOT = Path(__file__).parents[2]
OWN = (f"{sys.prefix}/deploy-tools/bin", f"{sys.prefix}/bin", str(ROOT / "deploy"))


def tool(name):
    return shutil.which(name, path=os.pathsep.join(OWN)) or servers.program(name)


def attempt(name, *arguments, **options):
    command = [tool(name), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **{"cwd": ROOT} | options)


def run(name, *arguments, **options):
    done = attempt(name, *arguments, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def read_secrets(file):
    return dict(line.split("=") for line in file.read_text().splitlines())

"""Runs uv, and finds the Pythons that WordRacer supports."""

import platform
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PYTHONS = [each.split()[-1] for each in PROJECT["classifiers"] if ":: Python :: " in each]
# It is the same for every system, after the part that fetches uv.
(TEACHERS_LINE,) = set(re.findall('uv"? (tool install .*)', (ROOT / "README.md").read_text()))
(TEACHERS_PYTHON,) = re.findall(r"--python (\S+)", TEACHERS_LINE)


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def uv(*arguments, **options):
    return run(sys.executable, "-m", "uv", *arguments, **options)


def python(version):
    """This one, or conda-forge's. Without micromamba, uv is left to find or fetch it."""
    if platform.python_version().startswith(f"{version}."):
        return sys.executable
    if not shutil.which("micromamba"):
        return version
    folder = Path(sys.prefix, "pythons", version)
    if not (folder / "bin/python").exists():
        run("micromamba", "create", "-yq", "-p", folder, "-c", "conda-forge", f"python={version}")
    return folder / "bin/python"

"""Installs WordRacer as its users do: unpinned, and away from the checkout.

The wheel is built from the files as they are; the git URL and the zip hold the last commit.
"""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.install.installing import PYTHONS, ROOT, TEACHERS_LINE, TEACHERS_PYTHON, python, run, uv

NO_NETWORK = ("unshare", "--net", "--map-root-user")
OLDEST, NEWEST = PYTHONS[0], PYTHONS[-1]

pytestmark = pytest.mark.timeout(900)  # The first run downloads a Python and every dependency.


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    uv("build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture
def home(tmp_path):
    folder = tmp_path / "Zoë O’Neil, 100% #1"
    folder.mkdir()
    yield folder
    shutil.rmtree(folder)  # 700 MB, which pytest would keep.


def install_and_use_offline(home, *arguments):
    places = {"UV_TOOL_DIR": str(home / "tools"), "UV_TOOL_BIN_DIR": str(home / "bin")}
    uv(*arguments, cwd=home.parent, env=os.environ | places)
    use = (sys.executable, "-m", "tests.install.offline", home)
    if not shutil.which("unshare") or subprocess.call([*NO_NETWORK, "true"]):
        run(*use, cwd=ROOT)
        pytest.skip("it worked, but WITH A NETWORK: this machine allows no network namespace")
    run(*NO_NETWORK, *use, "--cut-off", cwd=ROOT)


def test_the_wheel_holds_every_file_of_both_packages(wheel):
    tracked = run("git", "ls-files", "src", "services", cwd=ROOT).splitlines()
    with zipfile.ZipFile(wheel) as archive:
        assert not {path.partition("/")[2] for path in tracked} - set(archive.namelist())


@pytest.mark.parametrize("version", [NEWEST, pytest.param(OLDEST, marks=pytest.mark.thorough)])
def test_the_wheel_serves_scores_and_predicts_with_no_network(home, wheel, version):
    install_and_use_offline(home, "tool", "install", "--python", python(version), wheel)


@pytest.mark.parametrize("version", [OLDEST, pytest.param(NEWEST, marks=pytest.mark.thorough)])
def test_a_git_url_serves_scores_and_predicts_with_no_network(home, version):
    url = f"git+{ROOT.as_uri()}"
    install_and_use_offline(home, "tool", "install", "--python", python(version), url)


def test_the_readmes_line_installs_an_unzipped_folder(home, tmp_path):
    run("git", "archive", "--output", tmp_path / "download.zip", "HEAD", cwd=ROOT)
    shutil.unpack_archive(tmp_path / "download.zip", tmp_path / "Word Racer")
    line = [python(each) if each == TEACHERS_PYTHON else each for each in TEACHERS_LINE.split()]
    install_and_use_offline(home, "--directory", "Word Racer", *line)

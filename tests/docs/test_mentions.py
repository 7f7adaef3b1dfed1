"""What the manual names in passing exists: links, files, options and `make` targets."""

import re
import subprocess

import pytest
import typer

from tests.docs.manual import PAGES, ROOT, prose
from wordracer_services.cli.main import app

FOLDERS = [ROOT, ROOT / "src/wordracer", ROOT / "services/wordracer_services"]
OTHER_PROGRAMS_OPTIONS = {"--reinstall", "--scale", "--strict"}

pytestmark = pytest.mark.parametrize("page", PAGES)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def options(command):
    own = {name for parameter in command.params for name in parameter.opts}
    return own.union(*map(options, getattr(command, "commands", {}).values()))


def in_code(page):
    return " ".join(re.findall(r"`[^`]+`", prose(page)))


def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose(page)):
        target = (PAGES[page].parent / file).resolve() if file else PAGES[page]
        assert target.exists(), file
        assert not anchor or anchor in anchors(target.stem), anchor


def test_every_source_file_exists(page):
    named = re.findall(r"`([\w/.-]+/[\w.-]+\.(?:py|js|mk|toml|yml))`", in_code(page))
    assert [name for name in named if not any((at / name).exists() for at in FOLDERS)] == []


def test_every_option_exists(page):
    known = options(typer.main.get_command(app)) | OTHER_PROGRAMS_OPTIONS | {"--help"}
    assert set(re.findall(r"--[a-z-]+", in_code(page))) <= known


def test_every_make_target_exists(page):
    named = re.findall(r"(?:^|`)make ([a-z-]+)", PAGES[page].read_text("utf-8"), re.MULTILINE)
    listed = subprocess.check_output(["make", "-s", "help"], cwd=ROOT, text=True)
    assert set(named) <= set(re.findall(r"^([a-z-]+):", listed, re.MULTILINE))

"""No laptop needs a compiler."""

import os
import sys

import pytest
from packaging.specifiers import SpecifierSet

from tests.install.installing import PROJECT, PYTHONS, ROOT, TEACHERS_PYTHON, uv

EVERY_MAC = PYTHONS[: PYTHONS.index(TEACHERS_PYTHON) + 1]
LAPTOPS = [
    *(("x86_64-pc-windows-msvc", "", python) for python in PYTHONS),
    *(("aarch64-apple-darwin", "14.0", python) for python in PYTHONS),
    *(("aarch64-apple-darwin", "13.0", python) for python in EVERY_MAC),
    *(("x86_64-apple-darwin", "13.0", python) for python in EVERY_MAC),
]


@pytest.mark.parametrize(("system", "macos", "python"), LAPTOPS)
def test_every_dependency_has_a_wheel(system, macos, python):
    target = ("--python", sys.executable, "--python-platform", system, "--python-version", python)
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": macos}
    pins = uv("pip", "compile", "--no-build", *target, "pyproject.toml", cwd=ROOT, env=environment)
    assert "\nonnxruntime==" in pins


def test_the_pythons_that_are_checked_are_all_that_are_allowed():
    allowed = SpecifierSet(PROJECT["requires-python"]).filter(f"3.{minor}" for minor in range(30))
    assert list(allowed) == PYTHONS

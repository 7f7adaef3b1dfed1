import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.support.fixtures", "tests.support.site", "tests.support.browser"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    """The folder of recordings and answers, which is not part of the project."""
    folder = os.environ.get("WORDRACER_CORPORA")
    if not folder:
        pytest.skip("set WORDRACER_CORPORA to the folder of corpora (docs/architecture.md)")
    assert Path(folder, "speech").is_dir(), f"WORDRACER_CORPORA={folder} has no speech folder"
    return Path(folder).resolve()

"""Fixtures that give each test both the embedded form and the real servers."""

import pytest

from tests.support import servers


@pytest.fixture(scope="session")
def postgres_url():
    with servers.postgres() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    from wordracer_services.store import schema
    from wordracer_services.store.database import Database

    if request.param == "sqlite":
        url = f"sqlite:///{tmp_path}/data/wordracer.db"
    else:
        url = servers.new_database(request.getfixturevalue("postgres_url"))
    with Database(url) as opened:
        schema.migrate(opened.engine)
        yield opened


@pytest.fixture(scope="session", params=["embedded", "separate"])
def deployment(request, tmp_path_factory):
    """Shared by all tests, so each makes its own children."""
    from tests.support.deployment import deployed

    postgres = request.getfixturevalue("postgres_url") if request.param == "separate" else None
    with deployed(tmp_path_factory.mktemp(request.param), postgres) as running:
        yield running

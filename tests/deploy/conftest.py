import pytest

from tests.deploy.tools import read_secrets, run


@pytest.fixture(scope="session")
def secrets_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("secrets") / ".env"
    run("make-secrets", file)
    return file


@pytest.fixture(scope="session")
def secrets(secrets_file):
    return read_secrets(secrets_file)

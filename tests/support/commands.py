"""Runs a `wordracer` command in the test's own process."""

from typer.testing import CliRunner

from wordracer_services.cli.main import app


def wordracer(*arguments):
    """What it printed. A user's error is raised."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def address(database):
    return database.engine.url.render_as_string(hide_password=False).replace("+psycopg", "")

"""The commands of `wordracer`, and how an error reaches the user."""

import io
import os
import sys
from typing import Annotated, cast

import typer

from wordracer.errors import WordRacerError
from wordracer_services.cli import (
    data,
    doctor,
    evaluate,
    fit,
    loadtest,
    predict,
    robot,
    score,
    serve,
    simulate,
    staff,
    study,
    words,
)

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(evaluate.app, name="evaluate")
app.add_typer(robot.app, name="robot")
app.add_typer(staff.app, name="staff")
app.add_typer(study.app, name="study")

app.command()(serve.serve)
app.command()(score.score)
app.command()(serve.service)
app.command()(data.migrate)
app.command()(doctor.doctor)
app.command()(data.export)
app.command()(data.backup)
app.command()(data.restore)
app.command()(words.words)
app.command()(fit.fit)
app.command()(predict.predict)
app.command()(simulate.simulate)
app.command()(loadtest.loadtest)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("wordracer", version("wordracer"))
        raise typer.Exit


@app.callback()
def _wordracer(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    """A word game that listens. Every option is also a WORDRACER_* variable."""
    context.call_on_close(sys.stdout.flush)  # At exit, a closed pipe would print an exception.


def main() -> None:
    # The matrices are too small for threads, which on a busy computer spin while they wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Into a file or a pipe, Windows would write its own code page, which lacks most letters.
    cast(io.TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app()
    except WordRacerError as error:
        sys.exit(f"wordracer: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"wordracer: {place}{error.strerror or error}")

"""Options that several commands share."""

import os
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer

# On Windows a roaming folder may lie on a file server, where SQLite cannot lock safely.
DATA_DIR = Path(typer.get_app_dir("wordracer", roaming=False))


def option(name: str, help: str, **details: Any) -> Any:
    """The option `--name`, which the variable `WORDRACER_NAME` sets too."""
    variable = "WORDRACER_" + name.upper().replace("-", "_")
    return typer.Option(f"--{name}", help=help, envvar=variable, **details)


def taking(shared: Callable[..., object]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Gives a command the options of `shared`, whose result becomes its first argument."""
    common = signature(shared).parameters

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(command)
        def run(**given: object) -> object:
            return command(shared(**{name: given.pop(name) for name in common}), **given)

        _, *own = signature(command).parameters.values()
        every = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in (*own, *common.values())]
        run.__signature__ = Signature(every)  # type: ignore[attr-defined]
        return run

    return decorate


def _use_models(folder: Path | None) -> Path | None:
    if folder:  # Through the environment, so that worker processes find them too.
        os.environ["WORDRACER_MODELS"] = str(folder)
    return folder


Models = Annotated[
    Path | None,
    option("models", "A folder of fitted files that replace the shipped.", callback=_use_models),
]
Json = Annotated[bool, option("json", "Print JSON.")]
DataDir = Annotated[Path, option("data-dir", "Where the embedded database is kept.")]
Database = Annotated[str | None, option("database", "postgresql://USER:PASSWORD@HOST/NAME.")]
Dialect = Annotated[
    str, option("dialect", "Also accept african-american, spanish-influenced or non-rhotic.")
]
Tables = Annotated[list[Path], typer.Argument(help="Answers, long or wide: CSV, TSV or xlsx.")]
Population = Annotated[Path | None, option("population", "A prior made by `wordracer fit`.")]
Similarity = Annotated[Path | None, option("similarity", "Phoneme similarities, for the GPRs.")]
GraphWords = Annotated[Path | None, option("graph-words", "The semantic graph's base word list.")]

"""Options that several commands share."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer


def option(name: str, help: str, **details: Any) -> Any:
    """The option `--name`, which the variable `WORDRACER_NAME` sets too."""
    variable = "WORDRACER_" + name.upper().replace("-", "_")
    return typer.Option(f"--{name}", help=help, envvar=variable, **details)


def _use_models(folder: Path | None) -> Path | None:
    if folder:  # Through the environment, so that worker processes find them too.
        os.environ["WORDRACER_MODELS"] = str(folder)
    return folder


Models = Annotated[
    Path | None,
    option("models", "A folder of fitted files that replace the shipped.", callback=_use_models),
]
Json = Annotated[bool, option("json", "Print JSON.")]

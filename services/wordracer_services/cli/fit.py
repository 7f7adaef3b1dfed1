"""`wordracer fit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wordracer.errors import WordRacerError
from wordracer_services.cli.options import Models, option
from wordracer_services.cli.predict import Tables

if TYPE_CHECKING:
    from wordracer.students.answers import Answers


def fit(
    tables: Tables,
    out: Annotated[Path, option("out", "The file to write the prior to.")],
    population: Annotated[
        Path | None, option("population", "The prior now in use, if not the shipped one.")
    ] = None,
    models: Models = None,
) -> None:
    """Fit a population prior to many children's answers, and check it on some held out."""
    from wordracer.students.answer_tables import read_answers

    if not out.parent.is_dir() or out.is_dir():
        raise WordRacerError(f"{out} cannot be written. Give --out a file in a folder that exists.")
    if out.exists() and any(out.samefile(table) for table in tables):
        raise WordRacerError(f"{out} is one of the tables. Give --out another name.")
    _fit_and_write(read_answers(tables), population, out)


def _fit_and_write(answers: "Answers", current: Path | bytes | None, out: Path) -> None:
    from wordracer.evaluation import fit_check

    fitted = fit_check.fit(answers, current)
    partial = out.with_name(f"{out.name}.partial")  # A failure leaves an earlier prior whole.
    partial.write_bytes(fitted.population.to_bytes())
    partial.replace(out)
    print(fitted)

"""`wordracer fit`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from wordracer.errors import WordRacerError
from wordracer_services.cli.data import opened
from wordracer_services.cli.options import DATA_DIR, Database, DataDir, Models, option

if TYPE_CHECKING:
    from wordracer.students.answers import Answers


def fit(
    out: Annotated[Path, option("out", "The file to write the prior to.")],
    tables: Annotated[
        list[Path] | None, typer.Argument(help="Answers, long or wide: CSV, TSV or xlsx.")
    ] = None,
    from_games: Annotated[bool, option("from-games", "Use the school's own database.")] = False,
    data_dir: DataDir = DATA_DIR,
    database: Database = None,
    population: Annotated[
        Path | None, option("population", "The prior now in use, if not the shipped one.")
    ] = None,
    models: Models = None,
) -> None:
    """Fit a population prior to many children's answers, and check it on some held out."""
    from wordracer.students.answer_tables import read_answers

    tables = tables or []
    if not (tables or from_games):
        raise WordRacerError("There are no answers to fit. Give tables, or --from-games.")
    if not out.parent.is_dir() or out.is_dir():
        raise WordRacerError(f"{out} cannot be written. Give --out a file in a folder that exists.")
    if out.exists() and any(out.samefile(table) for table in tables):
        raise WordRacerError(f"{out} is one of the tables. Give --out another name.")
    if out.exists() and out.suffix.lower() in (".csv", ".tsv", ".txt", ".xlsx"):
        raise WordRacerError(f"{out} looks like a table. Give --out a name such as prior.json.")
    with TemporaryDirectory(dir=out.parent) as folder:
        installed = None
        if from_games:
            tables.append(Path(folder, "games.csv"))
            installed = _export_games(data_dir, database, tables[-1])
        answers = read_answers(tables)
    _fit_and_write(answers, population or installed, out)


def _export_games(data_dir: Path, database: str | None, table: Path) -> bytes | None:
    """Write every child's evidence to the table, and give the prior that is installed."""
    import sqlalchemy as sa

    from wordracer_services.store import exports, priors
    from wordracer_services.store.tables.play import evidence

    with opened(data_dir, database) as record, table.open("wb") as file:
        chunks = exports.evidence_csv(record.engine, sa.true(), "pseudonyms")
        file.writelines(chunk.encode() for chunk in chunks)
        with record.engine.connect() as connection:
            if not connection.scalar(sa.select(sa.exists().where(evidence.c.current))):
                raise WordRacerError("No child has answered a word yet. Fit once they have played.")
            prior_id = priors.latest_id(connection)
            return priors.body(connection, prior_id) if prior_id else None


def _fit_and_write(answers: "Answers", current: Path | bytes | None, out: Path) -> None:
    from wordracer.evaluation import fit_check

    fitted = fit_check.fit(answers, current)
    partial = out.with_name(f"{out.name}.partial")  # A failure leaves an earlier prior whole.
    partial.write_bytes(fitted.population.to_bytes())
    partial.replace(out)
    print(fitted)

"""`wordracer study`: begin a study file, check it, and export a study."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from wordracer.errors import WordRacerError
from wordracer_services.cli.data import one_named, opened
from wordracer_services.cli.options import DATA_DIR, Database, DataDir

app = typer.Typer(no_args_is_help=True, help="Write, check and export studies.")


@app.command()
def example(
    name: Annotated[str, typer.Argument(help="template, pronunciation or vocabulary.")],
) -> None:
    """Print a study file: one that explains every key, or a published study's."""
    from wordracer.evaluation.studies.reading import examples

    if name not in examples():
        raise WordRacerError(f"There is no example {name!r}. Choose {' or '.join(examples())}.")
    sys.stdout.buffer.write(examples()[name].read_bytes())


@app.command()
def check(
    file: Annotated[Path, typer.Argument(help="A study file.")],
    kernels: Annotated[list[Path] | None, typer.Argument(help="The kernels it names.")] = None,
) -> None:
    """Find any mistake in a study file, and print each condition's phases."""
    from wordracer.evaluation.studies.reading import read_study, rehearse
    from wordracer_services.runtime.scorers import SCORERS

    files = {path.name: path.read_bytes() for path in kernels or ()}
    study = read_study(file.read_bytes(), files, str(file))
    rehearse(study, SCORERS, str(file))
    for condition in study.design.conditions:
        for number, phase in enumerate(study.design.phases):
            words = len(study.words(condition, number))
            print(f"{condition}, {phase.name}: {phase.activity} on {words} words")


@app.command()
def export(
    name: Annotated[str, typer.Argument(help="The study's name or id.")],
    file: Annotated[Path, typer.Argument(help="A new zip file.")],
    data_dir: DataDir = DATA_DIR,
    database: Database = None,
) -> None:
    """Save a study's games, evidence and ratings under pseudonyms."""
    from wordracer.evaluation.studies.record import zip_record
    from wordracer_services.store import studies, study_records

    if file.exists():
        raise WordRacerError(f"{file} exists already. Give the export a new name.")
    with opened(data_dir, database) as record:
        with record.engine.execution_options(reading=True).connect() as connection:
            listed = ((each.id, each.name) for each in studies.listed(connection))
            study_id = one_named("study", name, listed)
            zipped = zip_record(study_records.export(connection, study_id))
        with file.open("xb") as out, record.engine.begin() as connection:
            study_records.note_export(connection, None, study_id)
            out.write(zipped)
    print(file)

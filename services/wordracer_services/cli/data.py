"""`wordracer export`, `backup`, `restore` and `migrate`."""

import os
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wordracer.errors import WordRacerError
from wordracer_services.cli.options import DATA_DIR, Database, DataDir, option
from wordracer_services.runtime.settings import Settings

if TYPE_CHECKING:
    from wordracer_services.store import database as store


def export(
    school_class: Annotated[str, option("class", "Only the class with this name or id.")] = "",
    names: Annotated[bool, option("names", "Add each child's name and class.")] = False,
    research: Annotated[bool, option("research", "Only children with consent for it.")] = False,
    data_dir: DataDir = DATA_DIR,
    database: Database = None,
) -> None:
    """Print every child's evidence as CSV, under pseudonyms. `fit` and `predict` read it."""
    import sqlalchemy as sa

    from wordracer_services.store import audit, exports
    from wordracer_services.store.tables.people import children, classes

    if names and research:
        raise WordRacerError("An export for research has no names. Leave out one of the options.")
    naming: exports.Naming = "names" if names else "research" if research else "pseudonyms"
    with opened(data_dir, database) as record:
        whose: sa.ColumnElement[bool] = sa.true()
        with record.engine.begin() as connection:
            if school_class:
                listed = connection.execute(sa.select(classes.c.id, classes.c.name)).all()
                whose = children.c.class_id == one_named("class", school_class, listed)
            audit.note(connection, None, "exported", None, f"{school_class or 'All'}: {naming}")
        chunks = exports.evidence_csv(record.engine, whose, naming, bom=names)
        sys.stdout.buffer.writelines(chunk.encode() for chunk in chunks)


def backup(
    to: Annotated[str, typer.Argument(help="A new file, or a folder for a dated one.")],
    data_dir: DataDir = DATA_DIR,
    database: Database = None,
) -> None:
    """Copy the record, but for kept recordings, to one file. Games can go on meanwhile."""
    from wordracer_services.store import audit
    from wordracer_services.store.backup import back_up

    file = Path(to)
    if file.is_dir() or to.endswith(("/", os.sep)):
        file /= _dated("wordracer")
    if not file.parent.is_dir():
        raise WordRacerError(f"The folder {file.parent} does not exist. Make it first.")
    with opened(data_dir, database) as record:
        back_up(record.engine, file)
        with record.engine.begin() as connection:
            audit.note(connection, None, audit.BACKED_UP)
    print(file)


def restore(
    file: Annotated[Path, typer.Argument(help="A file that `wordracer backup` made.")],
    replace: Annotated[bool, option("replace", "Even if the database holds data.")] = False,
    data_dir: DataDir = DATA_DIR,
    database: Database = None,
) -> None:
    """Make the database what a backup holds. Erased children stay erased."""
    from wordracer_services.store import backup, erasure

    file.stat()  # A mistyped name is reported before any database is made.
    with opened(data_dir, database, may_be_new=True) as record:
        with record.engine.connect() as connection:
            occupied, played_s = backup.holds_data(connection), backup.last_played_s(connection)
        if occupied and not replace:
            last = f", with a game of {time.ctime(played_s)}" if played_s else ""
            raise WordRacerError(
                f"The database holds data{last}. Restore into an empty one, or give --replace, "
                "which first backs it up beside the file and then deletes its recordings."
            )
        if occupied:
            backup.back_up(record.engine, kept := file.with_name(_dated("before-restore")))
            print(f"What the database held is in {kept}.")
        erased = backup.restore(record.engine, file)
        erasure.scrub_files(record.engine, rebuild=True)
    print(f"Restored {file}. Children erased since it was made, and left out: {erased}.")


def migrate(data_dir: DataDir = DATA_DIR, database: Database = None) -> None:
    """Bring the database's tables up to this release."""
    from wordracer_services.store import schema

    with opened(data_dir, database, may_be_new=True):
        print(f"The database is at revision {schema.NEEDED}.")


@contextmanager
def opened(
    data_dir: Path, database: str | None, *, may_be_new: bool = False
) -> Iterator["store.Database"]:
    from sqlalchemy.exc import DBAPIError

    from wordracer_services.store import database as store
    from wordracer_services.store import schema

    settings = Settings(data_dir, database=database)
    file = settings.database_url.removeprefix("sqlite:///")
    if file != settings.database_url and not Path(file).exists():
        if not may_be_new:
            raise WordRacerError(f"There is no database at {file}. Check --data-dir or --database.")
        print(f"Making a new database at {file}. For another, give --data-dir.", file=sys.stderr)
    with store.Database(settings.database_url) as record:
        schema.migrate(record.engine)
        try:
            yield record
        except DBAPIError as error:
            cause = str(error.orig).splitlines()[0]
            raise WordRacerError(
                f"The database failed: {cause}. Check it with `wordracer doctor`, and try again."
            ) from error


def one_named(kind: str, name: str, listed: Iterable[Sequence[str]]) -> str:
    """The id of the one that has this id or name."""
    rows = list(listed)
    found = [key for key, each in rows if name in (key, each)]
    if not found:
        known = ", ".join(sorted(repr(each) for _, each in rows)) or "none"
        raise WordRacerError(f"There is no {kind} {name!r}. There are: {known}.")
    if len(found) > 1:
        raise WordRacerError(
            f"More than one {kind} is called {name!r}. Give the id from the address of its page."
        )
    return found[0]


def _dated(stem: str) -> str:
    return time.strftime(f"{stem}-%Y-%m-%d-%H%M%S.backup")

"""Brings a database to the tables that this release needs."""

from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa

from wordracer.errors import WordRacerError

if TYPE_CHECKING:
    from alembic.config import Config

MIGRATIONS = Path(__file__).parent / "migrations"
# Revisions are numbers that rise, so a database can be checked without loading Alembic.
NEEDED = max(int(file.name[:4]) for file in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def revision(connection: sa.Connection) -> int:
    if not sa.inspect(connection).has_table("alembic_version"):
        return 0
    return int(connection.scalar(sa.text("SELECT version_num FROM alembic_version")) or 0)


def is_current(connection: sa.Connection) -> bool:
    """A later release's tables serve too, since a migration only adds to the release before."""
    return revision(connection) >= NEEDED


def migrate(engine: sa.Engine) -> None:
    try:
        with engine.begin() as connection:
            if not is_current(connection):
                from alembic import command

                command.upgrade(alembic_config(connection), "head")
    except sa.exc.DBAPIError as error:
        cause = str(error.orig).splitlines()[0]
        raise WordRacerError(
            f"The database cannot be used: {cause}. Check --database or --data-dir."
        ) from error


def alembic_config(connection: sa.Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config

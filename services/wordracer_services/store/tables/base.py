"""What all tables share. Times are seconds since 1970, and ids are opaque."""

import secrets

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

# Named constraints can be altered by a later migration.
metadata = sa.MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


def new_id() -> str:
    return secrets.token_hex(12)


def owned_by(column: str) -> sa.ForeignKey:
    """The row goes when its owner does, so that erasing a child leaves nothing."""
    return sa.ForeignKey(column, ondelete="CASCADE")


def insert_if_new(connection: sa.Connection, table: sa.Table, /, **row: object) -> None:
    dialect = sqlite if connection.dialect.name == "sqlite" else postgresql
    connection.execute(dialect.insert(table).on_conflict_do_nothing(), row)

"""Who plays."""

from sqlalchemy import Column, Double, Integer, Table, Text

from wordracer_services.store.tables.base import metadata

children = Table(
    "children",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("birth_month", Text),  # Such as "2022-03".
    Column("created_at_s", Double, nullable=False),
    Column("evidence_count", Integer, nullable=False, server_default="0"),
    # Rises whenever past evidence or the child's age changes, so that their model is rebuilt.
    Column("revision", Integer, nullable=False, server_default="0"),
)

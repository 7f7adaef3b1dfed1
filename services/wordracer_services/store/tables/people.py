"""Who plays, and in which class."""

from sqlalchemy import Column, Double, ForeignKey, Integer, Table, Text

from wordracer_services.store.tables.base import metadata

classes = Table(
    "classes",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("created_at_s", Double, nullable=False),
    Column("dialect", Text, nullable=False, server_default=""),
    Column("allowed_errors", Text, nullable=False, server_default=""),  # With spaces between.
    Column("turn_minutes", Integer, nullable=False, server_default="5"),
)

children = Table(
    "children",
    metadata,
    Column("id", Text, primary_key=True),
    Column("class_id", Text, ForeignKey("classes.id"), nullable=False, index=True),
    Column("school_id", Text, index=True),  # What the school's own records call the child.
    Column("name", Text, nullable=False),
    Column("birth_month", Text),  # Such as "2022-03".
    Column("picture", Text, nullable=False),  # The name of an avatar.
    Column("created_at_s", Double, nullable=False),
    # Where one of these three is null, the class's holds.
    Column("dialect", Text),
    Column("allowed_errors", Text),
    Column("turn_minutes", Integer),
    Column("evidence_count", Integer, nullable=False, server_default="0"),
    # Rises whenever past evidence or the child's age changes, so that their model is rebuilt.
    Column("revision", Integer, nullable=False, server_default="0"),
)

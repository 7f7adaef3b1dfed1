"""Consent, what is kept under it, and who did what."""

from sqlalchemy import (
    Column,
    Double,
    ForeignKeyConstraint,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from wordracer_services.store.tables.base import metadata, owned_by

# A row is a consent. Without one there is none.
consents = Table(
    "consents",
    metadata,
    Column("child_id", Text, owned_by("children.id"), primary_key=True),
    Column("purpose", Text, primary_key=True),
    Column("recorded_at_s", Double, nullable=False),
    Column("recorded_by", Text, nullable=False),
)

# A recording hangs from its consent, so the database itself lets none exist without one.
recordings = Table(
    "recordings",
    metadata,
    Column("id", Text, primary_key=True),
    Column("child_id", Text, nullable=False, index=True),
    Column("purpose", Text, nullable=False, server_default="audio"),
    Column("game_id", Text, owned_by("games.id"), nullable=False),
    Column("attempt", Integer, nullable=False),
    Column("word", Text, nullable=False),
    Column("at_s", Double, nullable=False, index=True),
    Column("expires_at_s", Double, index=True),  # Where a game asks for less than the school's.
    Column("wav", LargeBinary, nullable=False),
    ForeignKeyConstraint(
        ["child_id", "purpose"], ["consents.child_id", "consents.purpose"], ondelete="CASCADE"
    ),
    UniqueConstraint("game_id", "attempt"),
)

# It outlives children and staff. `child` is a digest of the id, which names nobody once erased.
audit = Table(
    "audit",
    metadata,
    Column("id", Text, primary_key=True),
    Column("at_s", Double, nullable=False, index=True),
    Column("who", Text, nullable=False),
    Column("action", Text, nullable=False, index=True),
    Column("child", Text, index=True),
    Column("detail", Text, nullable=False),
)

# One row, once an administrator has changed anything.
school = Table(
    "school",
    metadata,
    Column("audio_days", Integer, nullable=False),
)

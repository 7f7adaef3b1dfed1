"""A class's robots, and the game that each is playing."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Integer, Table, Text, false

from wordracer_services.store.tables.base import metadata, owned_by

robots = Table(
    "robots",
    metadata,
    Column("id", Text, primary_key=True),
    Column("class_id", Text, owned_by("classes.id"), nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("created_at_s", Double, nullable=False),
    Column("tablet_id", Text, ForeignKey("tablets.id", ondelete="SET NULL"), unique=True),
    Column("code_digest", Text, unique=True),
    Column("code_expires_at_s", Double),
    Column("token_digest", Text, unique=True),
    Column("links", Integer, nullable=False, server_default="0"),  # Only the latest is served.
    # What its bridge last reported.
    Column("seen_at_s", Double),
    Column("profile", Text, nullable=False, server_default=""),
    Column("ready", Boolean, nullable=False, server_default=false()),
    Column("problem", Text, nullable=False, server_default=""),
)

robot_claims = Table(
    "robot_claims",
    metadata,
    Column("robot_id", Text, primary_key=True),  # A bench robot has no row in `robots`.
    Column("game_id", Text, owned_by("games.id"), nullable=False, index=True),
    Column("seat", Integer, nullable=False),
)

"""Games, and what they showed."""

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    true,
)

from wordracer_services.store.tables.base import metadata, owned_by

# The cards of a game as they stood when it began. Games with the same cards share a row.
decks = Table(
    "decks",
    metadata,
    Column("id", Text, primary_key=True),
    Column("cards", Text, nullable=False),
)

games = Table(
    "games",
    metadata,
    Column("id", Text, primary_key=True),
    Column("child_id", Text, owned_by("children.id")),  # None for a guest.
    Column("open_for", Text, unique=True),  # The child's id until the game finishes.
    Column("deck_id", Text, ForeignKey("decks.id"), nullable=False, index=True),
    Column("activity", Text, nullable=False),
    Column("started_at_s", Double, nullable=False),
    Column("seats", Integer, nullable=False, server_default="0"),
    Column("deadline_s", Double, index=True),
    Column("state", Text, nullable=False),
    Column("enrolment_id", Text, index=True),  # Of a study's game, which outlives the enrolment.
    Index(None, "child_id", "started_at_s"),
)

rounds = Table(
    "rounds",
    metadata,
    Column("game_id", Text, owned_by("games.id"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("word", Text, nullable=False),
    Column("robot_rings", Boolean, nullable=False),
    Column("reason", Text, nullable=False),
    Column("evidence_count", Integer),  # Behind the plan; None for a script or a stand-in.
    Column("player", Text, nullable=False),
    Column("robot_id", Text, nullable=False, server_default=""),  # Empty for the screen's.
    Column("turn", Text, nullable=False),
    Column("outcomes", Text, nullable=False),  # Of each attempt, with spaces between.
    Column("choices", Text, nullable=False),  # A picture check's, with "|" between.
    Column("chosen", Text),
    Column("began_at_s", Double, nullable=False),
    Column("reaction_s", Double),
    Column("ended_at_s", Double, nullable=False),
)

# Append-only, but for `current`: a correction is a new row in the position of the one it replaces.
evidence = Table(
    "evidence",
    metadata,
    Column("child_id", Text, owned_by("children.id"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("current", Boolean, nullable=False, server_default=true()),
    Column("game_id", Text, index=True),
    Column("round", Integer),
    Column("attempt", Integer),
    Column("activity", Text, nullable=False),
    Column("word", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("outcome", Text),
    Column("score", Double, nullable=False),
    # One item for each expected sound, with spaces between; "-" is heard for one left out.
    Column("phones", Text, nullable=False),
    Column("phoneme_scores", Text, nullable=False),
    Column("heard", Text, nullable=False),
    Column("choices", Integer, nullable=False),
    Column("just_heard", Boolean, nullable=False),
    Column("other_word", Boolean, nullable=False),
    Column("by_adult", Boolean, nullable=False),
    Column("scorer_version", Text, nullable=False),
    Column("at_s", Double, nullable=False),
)

# Population priors that an administrator installed. The latest is used.
priors = Table(
    "priors",
    metadata,
    Column("id", Text, primary_key=True),
    Column("installed_at_s", Double, nullable=False),
    Column("body", LargeBinary, nullable=False),
)

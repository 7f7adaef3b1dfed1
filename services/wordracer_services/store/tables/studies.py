"""Studies, the children in them, and what raters made of their words."""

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

# A study's file never changes once stored.
studies = Table(
    "studies",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("file", Text, nullable=False),
    Column("created_at_s", Double, nullable=False),
    Column("enrolled", Integer, nullable=False, server_default="0"),  # Ever, so no number recurs.
)

study_kernels = Table(
    "study_kernels",
    metadata,
    Column("study_id", Text, owned_by("studies.id"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("body", LargeBinary, nullable=False),
)

# An enrolment hangs from each consent that its study needs, so a withdrawal takes the child out.
_PURPOSES = ("research", "audio", "outside")
enrolments = Table(
    "enrolments",
    metadata,
    Column("id", Text, primary_key=True),
    Column("study_id", Text, owned_by("studies.id"), nullable=False),
    Column("child_id", Text, owned_by("children.id"), nullable=False, index=True),
    Column("number", Integer, nullable=False),
    Column("condition", Text, nullable=False),
    Column("age_months", Integer),
    Column("enrolled_at_s", Double, nullable=False),
    # Phases count from 0. Those below `skipped_to` are over, and those below `released_to` wait
    # for nothing.
    Column("skipped_to", Integer, nullable=False, server_default="0"),
    Column("released_to", Integer, nullable=False, server_default="0"),
    Column("record", Text, nullable=False),  # The evidence that the model starts from, as JSON.
    *(Column(purpose, Text) for purpose in _PURPOSES),  # Its own name, where it is needed.
    *(
        ForeignKeyConstraint(
            ["child_id", purpose],
            ["consents.child_id", "consents.purpose"],
            name=f"fk_enrolments_{purpose}",
            ondelete="CASCADE",
        )
        for purpose in _PURPOSES
    ),
    UniqueConstraint("study_id", "child_id"),
)

# An attempt to be rated. Its recording expires and is in no backup, so the clip does not name it.
clips = Table(
    "clips",
    metadata,
    Column("id", Text, primary_key=True),
    Column("child_id", Text, owned_by("children.id"), nullable=False, index=True),
    Column("enrolment_id", Text, owned_by("enrolments.id"), nullable=False, index=True),
    Column("game_id", Text, owned_by("games.id"), nullable=False),
    Column("attempt", Integer, nullable=False),
    Column("word", Text, nullable=False),
    UniqueConstraint("game_id", "attempt"),
)

ratings = Table(
    "ratings",
    metadata,
    Column("clip_id", Text, owned_by("clips.id"), primary_key=True),
    Column("rater", Text, primary_key=True),  # "staff ID" or "crowd NAME".
    Column("child_id", Text, owned_by("children.id"), nullable=False, index=True),
    Column("rating", Integer),  # None while the clip is in the rater's batch.
    Column("place", Integer),  # Among the clip's ratings, from 0.
    Column("at_s", Double, nullable=False),
)

# What raters hear first: a clip, or an upload.
reference_clips = Table(
    "reference_clips",
    metadata,
    Column("id", Text, primary_key=True),
    Column("study_id", Text, owned_by("studies.id"), nullable=False, index=True),
    Column("word", Text, nullable=False),
    Column("rating", Integer, nullable=False),
    Column("clip_id", Text, owned_by("clips.id"), unique=True),
    Column("wav", LargeBinary),
)

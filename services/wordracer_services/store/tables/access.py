"""Who may come in, and what they reach. Of a secret, only a digest is kept."""

from sqlalchemy import Column, Double, Table, Text

from wordracer_services.store.tables.base import metadata, owned_by

staff = Table(
    "staff",
    metadata,
    Column("id", Text, primary_key=True),
    Column("username", Text, nullable=False, unique=True),
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("password_hash", Text),  # None until they have chosen one.
    Column("created_at_s", Double, nullable=False),
)

teaching = Table(
    "teaching",
    metadata,
    Column("staff_id", Text, owned_by("staff.id"), primary_key=True),
    Column("class_id", Text, owned_by("classes.id"), primary_key=True, index=True),
)

# Single children, from any class, who were given to a therapist.
caseloads = Table(
    "caseloads",
    metadata,
    Column("staff_id", Text, owned_by("staff.id"), primary_key=True),
    Column("child_id", Text, owned_by("children.id"), primary_key=True, index=True),
)

tablets = Table(
    "tablets",
    metadata,
    Column("id", Text, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    Column("class_id", Text, owned_by("classes.id"), nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("joined_at_s", Double, nullable=False),
    Column("seen_at_s", Double, nullable=False),
)

# Sessions, API tokens, and the links that set up a school, a password or a tablet.
passes = Table(
    "passes",
    metadata,
    Column("id", Text, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("staff_id", Text, owned_by("staff.id"), index=True),
    Column("class_id", Text, owned_by("classes.id"), index=True),
    Column("label", Text, nullable=False),
    Column("created_at_s", Double, nullable=False),
    Column("expires_at_s", Double, index=True),
)

# Recent tries at a password. They are kept here so that every replica counts them together.
sign_in_tries = Table(
    "sign_in_tries",
    metadata,
    Column("id", Text, primary_key=True),
    Column("account", Text, nullable=False, index=True),
    Column("source", Text, nullable=False, index=True),
    Column("at_s", Double, nullable=False, index=True),
)

"""What teachers assign, their own words, and the words of children's stories."""

from sqlalchemy import Boolean, Column, Double, Integer, LargeBinary, Table, Text, UniqueConstraint

from wordracer_services.store.tables.base import metadata, owned_by

# A row of these two belongs to a class or to a child, never to both.
assignments = Table(
    "assignments",
    metadata,
    Column("id", Text, primary_key=True),
    Column("class_id", Text, owned_by("classes.id"), index=True),
    Column("child_id", Text, owned_by("children.id"), index=True),
    Column("once", Boolean, nullable=False),
    Column("body", Text, nullable=False),
    Column("assigned_at_s", Double, nullable=False),
)

targets = Table(
    "targets",
    metadata,
    Column("id", Text, primary_key=True),
    Column("class_id", Text, owned_by("classes.id"), unique=True),
    Column("child_id", Text, owned_by("children.id"), unique=True),
    Column("body", Text, nullable=False),
)

# Who has played a one-off assignment to its end.
completions = Table(
    "completions",
    metadata,
    Column("child_id", Text, owned_by("children.id"), primary_key=True),
    Column("assignment_id", Text, primary_key=True, index=True),
)

wordbooks = Table(
    "wordbooks",
    metadata,
    Column("class_id", Text, owned_by("classes.id"), primary_key=True),
    Column("revision", Text, nullable=False),  # New with each change of the next two tables.
)

word_lists = Table(
    "word_lists",
    metadata,
    Column("id", Text, primary_key=True),
    Column("class_id", Text, owned_by("classes.id"), nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("words", Text, nullable=False),  # One a line.
)

own_words = Table(
    "own_words",
    metadata,
    Column("id", Text, primary_key=True),
    Column("class_id", Text, owned_by("classes.id"), nullable=False),
    Column("word", Text, nullable=False),
    Column("phones", Text),
    Column("picture", LargeBinary),  # WebP.
    Column("voice", LargeBinary),  # WAV.
    UniqueConstraint("class_id", "word"),
)

# A story's text is never kept.
stories = Table(
    "stories",
    metadata,
    Column("child_id", Text, owned_by("children.id"), primary_key=True),
    Column("id", Text, primary_key=True),  # The same whenever the same story is added.
    Column("lemmas", Text, nullable=False),  # One a line, in alphabetical order.
    Column("last_evidence", Integer, nullable=False),  # The number of the last lemma's.
    Column("added_at_s", Double, nullable=False),
)

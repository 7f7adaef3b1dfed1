"""Alembic runs this file, on the connection that `schema.alembic_config` gives it."""

from alembic import context

from wordracer_services.store.tables import metadata

context.configure(context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()

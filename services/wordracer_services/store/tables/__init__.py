"""Every table. Importing this package fills `metadata`."""

from wordracer_services.store.tables import people, play
from wordracer_services.store.tables.base import metadata

__all__ = ["metadata", "people", "play"]

"""Every table. Importing this package fills `metadata`."""

from wordracer_services.store.tables import access, people, play, privacy, robots
from wordracer_services.store.tables.base import metadata

__all__ = ["access", "metadata", "people", "play", "privacy", "robots"]

"""Every table. Importing this package fills `metadata`."""

from wordracer_services.store.tables import (
    access,
    curriculum,
    people,
    play,
    privacy,
    reports,
    robots,
    studies,
)
from wordracer_services.store.tables.base import metadata

__all__ = [
    "access",
    "curriculum",
    "metadata",
    "people",
    "play",
    "privacy",
    "reports",
    "robots",
    "studies",
]

"""WordRacer's library. Names load on first use, so that importing the package is instant."""

from importlib import import_module

_HOMES = {
    "WordRacerError": "wordracer.errors",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'wordracer' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)

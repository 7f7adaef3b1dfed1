"""Find a model, policy, scorer or robot adapter by name: the built-in, or an installed one."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

from wordracer.errors import WordRacerError


def load_plugin(group: str, name: str, built_in: Mapping[str, str]) -> Any:
    """Import what `name` stands for in `built_in` ("module:attribute") or the entry-point group."""
    if name in built_in:
        return resolve_name(built_in[name])
    from importlib.metadata import entry_points  # Slow, and built-in names do without it.

    installed = entry_points(group=group)
    if name not in installed.names:
        names = ", ".join([*built_in, *sorted(installed.names - set(built_in))])
        kind = group.removeprefix("wordracer.")
        raise WordRacerError(f"{name!r} is not among the {kind}. Choose one of: {names}.")
    try:
        loaded = installed[name].load()
    except (ImportError, AttributeError) as error:
        raise WordRacerError(
            f"The plug-in {name!r} cannot be loaded ({error}). Install its package again."
        ) from error
    if not callable(loaded):
        raise WordRacerError(f"The plug-in {name!r} names an object. Have it name the class.")
    return loaded

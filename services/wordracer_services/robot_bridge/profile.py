"""A profile: the data file that maps the game's intentions to one kind of robot."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from wordracer.errors import WordRacerError
from wordracer.game.intentions import INTENTIONS

PROFILES = Path(__file__).parent / "profiles"

T = TypeVar("T")
Command = dict[str, Any]
"""One message to a robot, in its adapter's own terms."""

_KINDS = {
    str: "text",
    dict: "a table",
    list: "a list",
    float: "a number",
    int: "a whole number",
}


class ProfileMistakeError(Exception):
    """Says what is wrong. Whoever catches it says in which file."""


@dataclass(frozen=True)
class Step:
    command: Command
    pause_s: float


Move = tuple[Step, ...]


@dataclass(frozen=True)
class Profile:
    name: str
    adapter: str
    options: dict[str, Any]
    """The table that has the adapter's name."""
    moves: dict[str, Move]
    intentions: dict[str, list[list[str]]]
    """The ways to show each intention. A way names moves, which run side by side."""
    lines: dict[str, list[str]]
    """In place of the game's own, for a robot with text-to-speech."""

    def commands(self) -> Iterator[Command]:
        return (step.command for move in self.moves.values() for step in move)


def built_in() -> list[str]:
    return sorted(path.stem for path in PROFILES.glob("*.toml"))


def load(name: str) -> Profile:
    """A built-in profile by its name, or any by its path."""
    path = PROFILES / f"{name.lower()}.toml" if name.lower() in built_in() else Path(name)
    if not path.is_file():
        raise WordRacerError(
            f"There is no robot profile {name!r}. "
            f"Give the path of a TOML file, or one of: {', '.join(built_in())}."
        )
    try:
        return _parse(path.stem, tomllib.loads(path.read_text("utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ProfileMistakeError(f"it is not TOML in UTF-8: {error}") from error


def setting(table: dict[str, Any], key: str, kind: type[T], default: T | None = None) -> T:
    """Without a default, the key is required."""
    value = table.get(key, default)
    if value is None:
        raise ProfileMistakeError(f"`{key}` is missing")
    if kind is float and isinstance(value, int):
        value = float(value)
    if not isinstance(value, kind):
        raise ProfileMistakeError(f"`{key}` must be {_KINDS[kind]}")
    return value


def refuse_other_keys(table: dict[str, Any], *known: str) -> None:
    if unknown := [key for key in table if key not in known]:
        raise ProfileMistakeError(f"`{unknown[0]}` is not one of {', '.join(known)}")


def _parse(name: str, table: dict[str, Any]) -> Profile:
    adapter = setting(table, "adapter", str)
    refuse_other_keys(table, "adapter", adapter, "moves", "intentions", "lines")
    moves = {key: _move(key, steps) for key, steps in setting(table, "moves", dict, {}).items()}
    intentions, lines = setting(table, "intentions", dict, {}), setting(table, "lines", dict, {})
    refuse_other_keys(intentions | lines, *INTENTIONS)
    for intention in intentions:
        for way in setting(intentions, intention, list):
            if not _is_list_of(str, way):
                raise ProfileMistakeError(f'`{intention}` must look like [["nod", "smile"], ...]')
            if unknown := [move for move in way if move not in moves]:
                raise ProfileMistakeError(f"the move `{unknown[0]}` is not under [moves]")
    for intention, texts in lines.items():
        if not _is_list_of(str, texts):
            raise ProfileMistakeError(f"the lines of `{intention}` must be a list of texts")
    return Profile(name, adapter, setting(table, adapter, dict, {}), moves, intentions, lines)


def _move(name: str, steps: Any) -> Move:
    listed = steps if isinstance(steps, list) else [steps]
    if not _is_list_of(dict, listed):
        raise ProfileMistakeError(f"the move `{name}` must be a table, or a list of tables")
    return tuple(
        Step(
            {key: value for key, value in step.items() if key != "pause_s"},
            setting(step, "pause_s", float, 0.0),
        )
        for step in listed
    )


def _is_list_of(kind: type, value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, kind) for each in value)

"""Where the built-in pictures, spoken words, robot's lines and children's avatars are."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ASSETS = Path(__file__).parent.parent / "assets"


@dataclass(frozen=True)
class Phrase:
    file: str
    """Relative to `ASSETS`, as in "phrases/cheer_1.mp3"."""
    text: str


def picture(word: str) -> Path | None:
    """The SVG picture of a built-in word."""
    return _files("pictures").get(word)


def voice(word: str) -> Path | None:
    """The MP3 of the robot saying a built-in word."""
    return _files("voices").get(word)


def avatars() -> dict[str, Path]:
    """The SVG pictures by which children find themselves, by name."""
    return dict(_files("avatars"))


def phrases() -> dict[str, tuple[Phrase, ...]]:
    """The robot's lines for each intention, and for each moment of a page."""
    listed = json.loads((ASSETS / "phrases.json").read_bytes())
    return {name: tuple(Phrase(**line) for line in lines) for name, lines in listed.items()}


@cache
def _files(folder: str) -> dict[str, Path]:
    # A listing, so that a user's word never becomes part of a path.
    return {path.stem: path for path in sorted((ASSETS / folder).iterdir())}

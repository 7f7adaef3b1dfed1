"""A prior learned from many children, and its file. The file is JSON: it can hold no code."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from wordracer.errors import WordRacerError
from wordracer.fitted import fitted_file
from wordracer.students.adaptive.features import FEATURES, features
from wordracer.students.model import Floats

FORMAT = "wordracer-population-1"
MAX_BYTES = 16 * 2**20  # About 100,000 words.
MAX_ABILITIES = 32
_LARGEST_NUMBER = 100.0  # A fit gives under 10; far more would swamp the arithmetic.
_OLDEST_MONTHS = 2000.0
_DECIMALS = 4


@dataclass(frozen=True)
class Level:
    """Where a child's general ability starts, in the population's standard deviations."""

    mean: float = 0.0
    sd: float = 1.0
    # Its line on age, which holds only between the youngest and the oldest children seen.
    youngest_months: float = 0.0
    oldest_months: float = 0.0
    at_youngest: float = 0.0
    at_oldest: float = 0.0
    sd_at_age: float = 1.0

    def at(self, age_months: float | None) -> tuple[float, float]:
        """The mean and standard deviation. Past the data, the age is never extrapolated."""
        if age_months is None or self.oldest_months <= self.youngest_months:
            return self.mean, self.sd
        ages = self.youngest_months, self.oldest_months
        mean = float(np.interp(age_months, ages, (self.at_youngest, self.at_oldest)))
        months_outside = max(ages[0] - age_months, age_months - ages[1], 0)
        return mean, float(np.interp(months_outside, (0, 12), (self.sd_at_age, max(self.sd, 1.5))))


@dataclass(frozen=True)
class Change:
    """What one month does to a child."""

    growth: float = 0.1  # Of the general ability, for a child at or below the mean.
    drift: float = 0.1  # The variance that it gains.
    fading: float = 0.1  # The rate at which the other abilities and single words are redrawn.


@dataclass(frozen=True, eq=False)
class Population:
    words: tuple[str, ...]
    curves: Floats  # For each word its ease, then its loading on each ability.
    doubts: Floats  # The variance of each word's ease.
    weights: Floats  # From the features of any other word to its curve.
    new_word_doubt: float
    children: int
    level: Level = field(default_factory=Level)
    change: Change = field(default_factory=Change)

    @property
    def abilities(self) -> int:
        return int(self.weights.shape[1]) - 1

    def describe(self, words: Sequence[str]) -> tuple[Floats, Floats]:
        """The curves and doubts of any words, in normal spelling."""
        rows = np.array([self._rows.get(word, -1) for word in words], dtype=int)
        curves = np.empty((len(rows), self.abilities + 1))
        doubts, listed = np.full(len(rows), self.new_word_doubt), rows >= 0
        curves[listed], doubts[listed] = self.curves[rows[listed]], self.doubts[rows[listed]]
        if len(new := np.flatnonzero(~listed)):
            # Unlike a matrix product, einsum gives a word the same digits in any company.
            described = features([words[index] for index in new.tolist()])
            curves[new] = np.einsum("wf,fc->wc", described, self.weights)
        return curves, doubts

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def to_bytes(self) -> bytes:
        content = {"format": FORMAT} | asdict(self)
        return json.dumps(
            content, separators=(",", ":"), default=lambda array: array.round(_DECIMALS).tolist()
        ).encode()


def read_population(source: str | Path | bytes | None = None) -> Population:
    """The prior in this file or these bytes, by default the shipped one."""
    if isinstance(source, bytes):
        name, content = "This population", source
    else:
        path = fitted_file("population.json") if source is None else Path(source)
        with path.open("rb") as file:
            name, content = str(path), file.read(MAX_BYTES + 1)
    try:
        if len(content) > MAX_BYTES:
            raise WordRacerError(f"it is larger than {MAX_BYTES // 2**20} MB")
        if content.count(b"[") + content.count(b"{") > MAX_BYTES // 32:  # Each costs memory.
            raise WordRacerError("it holds too many lists")
        return _checked(json.loads(content))
    except WordRacerError as error:
        cause = str(error)
    except (ValueError, RecursionError):
        cause = "it is not JSON"
    raise WordRacerError(f"{name} cannot be used: {cause}. Make one with `wordracer fit`.")


def _checked(content: Any) -> Population:
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise WordRacerError(f"it is not in the format {FORMAT}")
    words = content.get("words")
    if not (isinstance(words, list) and words and all(isinstance(word, str) for word in words)):
        raise WordRacerError("'words' is not a list of words")
    weights = _numbers(content, "weights", None)
    if weights.shape not in [(FEATURES, 2 + extra) for extra in range(MAX_ABILITIES)]:
        raise WordRacerError("'weights' has the wrong shape")
    return Population(
        tuple(words),
        _numbers(content, "curves", (len(words), weights.shape[1])),
        _numbers(content, "doubts", (len(words),), least=0),
        weights,
        float(_numbers(content, "new_word_doubt", (), least=0)),
        int(_numbers(content, "children", (), least=0, most=1e9)),
        Level(**_settings(content, "level", Level)),
        Change(**_settings(content, "change", Change)),
    )


def _settings(content: dict[str, Any], name: str, kind: type) -> dict[str, float]:
    settings = content.get(name)
    if not isinstance(settings, dict):
        raise WordRacerError(f"{name!r} is missing")
    checked = {}
    for each in fields(kind):
        least = -_LARGEST_NUMBER if each.name in ("mean", "at_youngest", "at_oldest") else 0
        most = _OLDEST_MONTHS if each.name.endswith("_months") else _LARGEST_NUMBER
        checked[each.name] = float(_numbers(settings, each.name, (), least, most))
    return checked


def _numbers(
    content: dict[str, Any],
    name: str,
    shape: tuple[int, ...] | None,
    least: float = -_LARGEST_NUMBER,
    most: float = _LARGEST_NUMBER,
) -> Floats:
    try:
        numbers = np.array(content[name], dtype=float)
    except (KeyError, TypeError, ValueError, OverflowError):
        raise WordRacerError(f"{name!r} is missing or not made of numbers") from None
    if shape is not None and numbers.shape != shape:
        raise WordRacerError(f"{name!r} has the wrong shape")
    if not ((numbers >= least) & (numbers <= most)).all():
        raise WordRacerError(f"{name!r} is not between {least:g} and {most:g}")
    return numbers

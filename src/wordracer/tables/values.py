"""Yes and no, numbers and dates, as people type them. `Row.parse` adds the place to an error."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import product
from typing import TypeVar

from wordracer.errors import WordRacerError

Value = TypeVar("Value")
Nothing = TypeVar("Nothing")

_YES = ("1", "1.0", "yes", "y", "true", "t", "correct", "right", "✓", "✔")
_NO = ("0", "0.0", "no", "n", "false", "f", "incorrect", "wrong", "✗", "✘")
_YES_NO = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—"}
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d{1,2})?", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")

SPREADSHEET_DAYS = (20_000, 80_000)  # 1954 to 2119.
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_DAY_AND_MONTH = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2(\d{4}|\d{2})\b(.*)")
_DATES = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_LAYOUTS = (*map("".join, product(_DATES, _CLOCKS)), "%Y %m", "%m %Y", "%b %Y", "%B %Y")


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().lower()


def _shown(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:40] + "…")


def is_missing(text: str) -> bool:
    """Whether a cell meant for a number says that there is none, as R's NA does."""
    return _plain(text) in _MISSING


def optional(parse: Callable[[str], Value], missing: Nothing) -> Callable[[str], Value | Nothing]:
    return lambda text: missing if is_missing(text) else parse(text)


def is_number(text: str) -> bool:
    return len(text) < 100 and bool(_NUMBER.fullmatch(_plain(text).removesuffix("%").rstrip()))


def is_yes_no(text: str) -> bool:
    return _plain(text).removesuffix(".") in _YES_NO


def parse_yes_no(text: str) -> bool:
    if is_yes_no(text):
        return _YES_NO[_plain(text).removesuffix(".")]
    if is_number(text) and parse_number(text) in (0, 1):
        return parse_number(text) == 1
    raise WordRacerError(f"{_shown(text)} is not yes or no. Write yes/no, true/false or 1/0.")


def parse_number(text: str, low: float = -1e18, high: float = 1e18) -> float:
    """A finite number from `low` to `high`, with a decimal point or comma; 85% is 0.85."""
    plain = _plain(text)
    if not is_number(plain):
        raise WordRacerError(f"{_shown(text)} is not a number. Write one, or leave it empty.")
    if _THOUSANDS.fullmatch(plain):
        raise WordRacerError(f"The comma in {_shown(text)} is ambiguous. Write it without one.")
    number = float(plain.removesuffix("%").replace(",", ".")) / (100 if "%" in plain else 1)
    if not low <= number <= high:
        raise WordRacerError(
            f"{_shown(text)} is out of range. Write a number from {low:g} to {high:g}."
        )
    return number


def parse_whole_number(text: str, low: int, high: int) -> int:
    number = parse_number(text, low, high)
    if not number.is_integer():
        raise WordRacerError(f"{_shown(text)} has a fraction. Write a whole number.")
    return int(number)


def parse_score(text: str) -> float:
    """Yes, no, or a number from 0 to 1."""
    if is_yes_no(text):
        return float(parse_yes_no(text))
    if not is_number(text):
        raise WordRacerError(
            f"{_shown(text)} is not an answer. Write yes/no, true/false or a number from 0 to 1."
        )
    return parse_number(text, 0, 1)


def day_comes_first(dates: Iterable[str]) -> bool | None:
    """What a whole column, with a date like 31/01/2024 or 1/31/2024, shows of its order."""
    shown = set()
    for text in dates:
        if match := _DAY_AND_MONTH.fullmatch(_plain(text)):
            first, second = int(match[1]), int(match[3])
            if (first > 12) != (second > 12):
                shown.add(first > 12)
    return shown.pop() if len(shown) == 1 else None


def parse_time(text: str, day_first: bool | None = None) -> datetime:
    """A month, a date or a moment; UTC unless it names a zone. See `day_comes_first`."""
    plain = _plain(text)[:100]
    if is_number(plain) and (moment := _counted_time(parse_number(plain))):
        return moment
    with suppress(ValueError):
        moment = datetime.fromisoformat(plain.upper().removesuffix(" UTC"))
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    if match := _DAY_AND_MONTH.fullmatch(plain):
        plain = _year_first(match, day_first)
    spaced = re.sub(r"[\s/.,-]+|(?<=\d)(t(?=\d)|(?=[ap]m))", " ", plain).strip()
    for layout in _LAYOUTS:
        with suppress(ValueError):
            return datetime.strptime(spaced, layout).replace(tzinfo=UTC)
    raise WordRacerError(f"{_shown(text)} is not a date. Write it like 2024-01-31 14:30.")


def _counted_time(count: float) -> datetime | None:
    """A spreadsheet's days, or seconds or milliseconds since 1970: their ranges lie far apart."""
    if SPREADSHEET_DAYS[0] <= count <= SPREADSHEET_DAYS[1]:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(count * 86_400))
    for per_second in (1, 1000):
        if 1e8 <= count / per_second <= 5e9:
            return datetime.fromtimestamp(count / per_second, UTC)
    return None


def _year_first(match: re.Match[str], day_first: bool | None) -> str:
    first, separator, second, year, clock = match.groups()
    if day_first is None:
        day_first = day_comes_first([match[0]])
    if day_first is None and separator == ".":  # Nobody writes the month first with dots.
        day_first = True
    if day_first is None and int(first) != int(second):
        raise WordRacerError(
            f"{_shown(match[0])} could have the day or the month first. Write it like 2024-01-31."
        )
    day, month = (first, second) if day_first else (second, first)
    return f"{year if len(year) == 4 else '20' + year} {month} {day}{clock}"

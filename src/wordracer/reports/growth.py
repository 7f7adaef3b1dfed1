"""A child's record by day, week or month. Answers come in order of time."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from wordracer.reports.answers import Answer
from wordracer.reports.sounds import Inventory, inventory
from wordracer.reports.words import Observed

MOST_PERIODS = 12

_FIRST_DAY: dict[str, Callable[[date], date]] = {
    "day": lambda day: day,
    "week": lambda day: day - timedelta(days=day.weekday()),
    "month": lambda day: day.replace(day=1),
    "quarter": lambda day: date(day.year, day.month - (day.month - 1) % 3, 1),
}


class Period(NamedTuple):
    unit: str
    first_day: date
    answers: list[Answer]

    @property
    def label(self) -> str:
        day = self.first_day
        return f"{day.day} {day:%b}" if self.unit in ("day", "week") else f"{day:%b %Y}"


class WordsSoFar(NamedTuple):
    period: Period
    named: int
    learned: int


def periods(answers: Sequence[Answer]) -> list[Period]:
    """Those with answers, in the shortest unit that needs no more than MOST_PERIODS."""
    days: defaultdict[date, list[Answer]] = defaultdict(list)
    for answer in answers:
        days[date.fromtimestamp(answer.at_s)].append(answer)
    fitting = (u for u, first in _FIRST_DAY.items() if len(set(map(first, days))) <= MOST_PERIODS)
    unit = next(fitting, "quarter")
    grouped: defaultdict[date, list[Answer]] = defaultdict(list)
    for day in sorted(days):
        grouped[_FIRST_DAY[unit](day)] += days[day]
    return [Period(unit, *each) for each in grouped.items()]


def sounds_by_date(answers: Sequence[Answer]) -> dict[bool, list[tuple[Period, Inventory]]]:
    """The scorer's periods under False, and the adults' under True."""

    def judged(by_adult: bool) -> list[tuple[Period, Inventory]]:
        spans = periods([each for each in answers if each.saying and each.by_adult == by_adult])
        counted = ((span, inventory(span.answers, by_adult=by_adult)) for span in spans)
        return [(span, each) for span, each in counted if each.sounds]

    return {by_adult: judged(by_adult) for by_adult in (False, True)}


def words_by_date(answers: Sequence[Answer], observed: Mapping[str, Observed]) -> list[WordsSoFar]:
    """How many different words had been named, and learned, by the end of each period."""
    named = sorted(e.first_named_s for e in observed.values() if e.first_named_s is not None)
    taught = sorted(e.learned_s for e in observed.values() if e.learned_s is not None)
    ends = ((span, span.answers[-1].at_s) for span in periods(answers))
    return [WordsSoFar(span, bisect(named, end), bisect(taught, end)) for span, end in ends]


def learned(observed: Mapping[str, Observed]) -> list[str]:
    """Words that the robot taught and the child first named after that, the latest first."""
    times = {word: each.learned_s for word, each in observed.items() if each.learned_s is not None}
    return sorted(times, key=times.__getitem__, reverse=True)

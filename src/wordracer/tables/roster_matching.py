"""Which children of a roster are here already, so that importing it again adds nobody twice.

An id decides where there is one, but never alone: teachers number their lists from 1, and a wrong
match would give one child another's record. Otherwise the second Ada of a class's list is the
second Ada of the class.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Literal

from wordracer.errors import WordRacerError
from wordracer.tables.roster import Pupil, name_key

# "elsewhere": in a class out of the importer's reach. "repeat": on an earlier row too.
Kind = Literal["new", "same", "changed", "elsewhere", "repeat"]

SAME_SPELLING = 0.8


@dataclass(frozen=True)
class Enrolled:
    id: str
    pupil: Pupil
    in_listed_class: bool = True
    in_reach: bool = True


@dataclass(frozen=True)
class Step:
    kind: Kind
    pupil: Pupil  # As they will be.
    was: Enrolled | None = None


@dataclass(frozen=True)
class Rule:
    """Pairs pupils who have an id, or those who have none, with children of the same key."""

    has_id: bool
    takes_child: Callable[[Enrolled], bool]
    key: Callable[[Pupil], Hashable]
    fits: Callable[[Pupil, Pupil], bool] = lambda pupil, known: True


def match(pupils: Sequence[Pupil], enrolled: Sequence[Enrolled]) -> list[Step]:
    """One step for each pupil, in order."""
    steps = {place: Step("repeat", pupils[place]) for place in _repeats(pupils)}
    free = {child.id: child for child in enrolled}
    listed = {_in_class_by_name(pupil) for pupil in pupils}
    for rule in _RULES:
        waiting: dict[Hashable, list[Enrolled]] = defaultdict(list)
        for child in free.values():
            if rule.takes_child(child):
                waiting[rule.key(child.pupil)].append(child)
        for place, pupil in enumerate(pupils):
            if place in steps or bool(pupil.school_id) != rule.has_id:
                continue
            queue = waiting.get(rule.key(pupil), [])
            if found := next((each for each in queue if rule.fits(pupil, each.pupil)), None):
                _check_same_child(pupil, found.pupil, listed)
                queue.remove(free.pop(found.id))
                steps[place] = _step(pupil, found)
    return [steps.get(place) or Step("new", pupil) for place, pupil in enumerate(pupils)]


def _repeats(pupils: Sequence[Pupil]) -> list[int]:
    """A school's export lists a child once for each lesson. The first row counts."""
    repeats = []
    in_class: dict[tuple[str, str], Pupil] = {}
    named: dict[tuple[str, str], Pupil] = {}
    for place, pupil in enumerate(pupils):
        if pupil.school_id:
            first = in_class.setdefault(_in_class_by_id(pupil), pupil)
            if name_key(first.name) != name_key(pupil.name):
                raise WordRacerError(
                    f"Rows {first.row} and {pupil.row} give the ID {pupil.school_id} to different "
                    "children. Correct one, or leave the ID column out."
                )
            first = named.setdefault(_by_id_and_name(pupil), pupil)
            if first is not pupil and _is_namesake(first, pupil):
                repeats.append(place)
    return repeats


def _check_same_child(pupil: Pupil, known: Pupil, listed: set[tuple[str, str]]) -> None:
    new, old = name_key(pupil.name), name_key(known.name)
    if new == old:
        return
    respelled = (
        set(new.split()) <= set(old.split())
        or new.split()[0] == old.split()[0]
        or SequenceMatcher(None, new, old).ratio() >= SAME_SPELLING
    )
    if not respelled or _in_class_by_name(known) in listed:
        raise WordRacerError(
            f"Row {pupil.row} gives the ID {pupil.school_id} to {pupil.name}, but here it belongs "
            f"to {known.name}. Correct the list, rename the child, or leave the ID column out."
        )


def _step(pupil: Pupil, child: Enrolled) -> Step:
    if not child.in_reach:
        return Step("elsewhere", pupil)
    known, stays = child.pupil, _in_class_of(pupil, child)
    merged = replace(
        pupil,
        name=known.name if name_key(known.name) == name_key(pupil.name) else pupil.name,
        school_id=known.school_id or pupil.school_id,
        class_name=known.class_name if stays else pupil.class_name,
        birth_month=pupil.birth_month or known.birth_month,
    )
    return Step("same" if stays and merged == known else "changed", merged, child)


def _is_namesake(one: Pupil, other: Pupil) -> bool:
    births = {one.birth_month, other.birth_month} - {None}
    return name_key(one.name) == name_key(other.name) and len(births) < 2


def _in_class_of(pupil: Pupil, child: Enrolled) -> bool:
    return child.in_listed_class and _class_key(child.pupil) == _class_key(pupil)


def _class_key(pupil: Pupil) -> str:
    return name_key(pupil.class_name)


def _id_key(pupil: Pupil) -> str:
    """A spreadsheet drops leading zeros."""
    return (pupil.school_id.casefold().lstrip("0") or "0") if pupil.school_id else ""


def _in_class_by_id(pupil: Pupil) -> tuple[str, str]:
    return _class_key(pupil), _id_key(pupil)


def _in_class_by_name(pupil: Pupil) -> tuple[str, str]:
    return _class_key(pupil), name_key(pupil.name)


def _in_class_by_name_and_birth(pupil: Pupil) -> Hashable:
    return _in_class_by_name(pupil), pupil.birth_month


def _by_id_and_name(pupil: Pupil) -> tuple[str, str]:
    return _id_key(pupil), name_key(pupil.name)


def _is_listed(child: Enrolled) -> bool:
    return child.in_listed_class


def _lacks_id(child: Enrolled) -> bool:
    return child.in_listed_class and not child.pupil.school_id


# The surest first.
_RULES = (
    Rule(True, _is_listed, _in_class_by_id),
    Rule(True, lambda child: True, _by_id_and_name, _is_namesake),
    Rule(True, _lacks_id, _in_class_by_name_and_birth),
    Rule(False, _is_listed, _in_class_by_name_and_birth),
    Rule(True, _lacks_id, _in_class_by_name),
    Rule(False, _is_listed, _in_class_by_name),
)

"""What a teacher asks a class or a child to play, and the rules and cards that follow from it."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import ceil
from typing import Literal

from wordracer.game import rules as presets
from wordracer.game.deck import Card, Deck
from wordracer.game.rules import Rules
from wordracer.game.wordbook import Wordbook, WordChoice
from wordracer.lexicon.curriculum import PRACTICE_WORDS

Kind = Literal["race", "practice", "list", "drill", "check", "fixed_check"]
Lack = Literal["pronunciation", "picture", "voice", "probe"]

DRILL_TRIALS = 50
WHOLE_UP_TO = 1000  # A model weighs every card in every round,
HAND = 500  # so a longer list is dealt into hands of this size.


@dataclass(frozen=True)
class Assignment:
    kind: Kind = "race"
    words: WordChoice = WordChoice()  # noqa: RUF009 (it is frozen)
    minutes: int | None = None
    rounds: int | None = None
    attempts: int | None = None
    corrects: bool = True
    as_text: bool = False  # Whether a word with no picture is asked, for a child who reads.
    newcomers_only: bool = False

    @property
    def is_check(self) -> bool:
        return self.kind in ("check", "fixed_check")

    @property
    def has_own_limits(self) -> bool:
        return self.kind != "practice" and any((self.minutes, self.rounds, self.attempts))


@dataclass(frozen=True)
class Targets:
    """A therapist's aims, which hold in every activity."""

    sounds: frozenset[str] = frozenset()  # Judged strictly.
    probes: frozenset[str] = frozenset()  # Asked, but never said to the child.

    def __or__(self, other: "Targets") -> "Targets":
        return Targets(self.sounds | other.sounds, self.probes | other.probes)


@dataclass(frozen=True)
class Dealt:
    hands: tuple[Deck, ...]  # None of them is empty.
    left_out: dict[Lack, list[str]]

    @property
    def count(self) -> int:
        return sum(map(len, self.hands))


@lru_cache(maxsize=64)
def deal(assignment: Assignment, book: Wordbook, probes: frozenset[str]) -> Dealt:
    """The words that can fairly be asked, and why the others cannot."""
    words = PRACTICE_WORDS if assignment.kind == "practice" else book.words(assignment.words)
    cards = {word: book.card(word) for word in words}
    cards |= {word: replace(cards[word], probe=True) for word in probes if word in cards}
    left_out: dict[Lack, list[str]] = {}
    for word in words:
        if lack := _lack(cards[word], assignment):
            left_out.setdefault(lack, []).append(word)
            del cards[word]
    if assignment.words.source == "pairs" and assignment.kind != "practice":
        whole = (pair for pair in book.pairs(assignment.words) if cards.keys() >= set(pair))
        cards = {word: cards[word] for pair in whole for word in pair}
    return Dealt(_hands(list(cards.values()), assignment), left_out)


def rules_of(assignment: Assignment, usual: Rules, targets: Targets, cards: int) -> Rules:
    """`usual` are the child's rules for a race, and `cards` is the size of the deck."""
    rules = _preset(assignment, usual, cards)
    if assignment.has_own_limits:
        rules = replace(
            rules,
            max_seconds=60.0 * assignment.minutes if assignment.minutes else None,
            max_rounds=_max_rounds(assignment, cards),
            max_attempts=assignment.attempts,
        )
    return replace(
        rules,
        dialect=usual.dialect,
        leniency=replace(usual.leniency, target_sounds=targets.sounds | assignment.words.sounds),
        corrects=rules.corrects and assignment.corrects,
    )


def _hands(cards: list[Card], assignment: Assignment) -> tuple[Deck, ...]:
    if not cards:
        return ()
    questions = assignment.rounds or presets.CHECK_QUESTIONS
    if assignment.kind == "fixed_check" and len(cards) > questions:  # Not just the easiest.
        cards = [cards[number * len(cards) // questions] for number in range(questions)]
    too_many = assignment.kind in ("race", "check") and len(cards) > WHOLE_UP_TO
    count = ceil(len(cards) / HAND) if too_many else 1
    return tuple({card.word: card for card in cards[first::count]} for first in range(count))


def _max_rounds(assignment: Assignment, cards: int) -> int | None:
    if assignment.kind in ("list", "fixed_check"):  # Neither asks a word twice.
        return min(assignment.rounds or cards, cards)
    if assignment.kind == "check":
        return assignment.rounds or presets.CHECK_QUESTIONS
    return assignment.rounds


def _preset(assignment: Assignment, usual: Rules, cards: int) -> Rules:
    match assignment.kind:
        case "race":
            return usual
        case "practice":
            return presets.PRACTICE
        case "list":
            return presets.solo(cards)
        case "drill":
            return replace(presets.solo(DRILL_TRIALS), replays=True)
        case "check":
            return presets.PICTURE_CHECK
        case "fixed_check":
            return presets.fixed_form(cards)


def _lack(card: Card, assignment: Assignment) -> Lack | None:
    if not card.pronunciations:
        return "pronunciation"
    if not card.picture and (assignment.is_check or not assignment.as_text):
        return "picture"
    if assignment.is_check and not card.voice:  # A tablet may have no voice of its own.
        return "voice"
    return "probe" if assignment.is_check and card.probe else None  # A check says its words.

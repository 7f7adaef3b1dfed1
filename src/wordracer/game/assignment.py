"""What a teacher asks a class or a child to play, and the rules and cards that follow from it."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from wordracer.game import rules as presets
from wordracer.game.deck import Card, Deck
from wordracer.game.rules import Rules
from wordracer.game.wordbook import Wordbook, WordChoice
from wordracer.lexicon.curriculum import PRACTICE_WORDS

Kind = Literal["race", "practice", "list", "drill", "check", "fixed_check"]
Lack = Literal["pronunciation", "picture", "voice", "probe"]

DRILL_TRIALS = 50
# A model weighs every card in every round, so a longer list is dealt into hands of this size.
HAND = 500
WHOLE_UP_TO = 1000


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
            left_out.setdefault(lack, []).append(cards.pop(word).word)
    if assignment.words.source == "pairs" and assignment.kind != "practice":
        whole = (pair for pair in book.pairs(assignment.words) if cards.keys() >= set(pair))
        cards = {word: cards[word] for pair in whole for word in pair}
    kept = list(cards.values())
    questions = assignment.rounds or presets.CHECK_QUESTIONS
    if assignment.kind == "fixed_check" and len(kept) > questions:  # Not just the easiest.
        kept = [kept[number * len(kept) // questions] for number in range(questions)]
    count = min(len(kept), 1)
    if assignment.kind in ("race", "check") and len(kept) > WHOLE_UP_TO:
        count = -(-len(kept) // HAND)
    hands = ({card.word: card for card in kept[first::count]} for first in range(count))
    return Dealt(tuple(hands), left_out)


def rules_of(assignment: Assignment, usual: Rules, targets: Targets, cards: int) -> Rules:
    """`usual` are the child's rules for a race, and `cards` is the size of the deck."""
    rules = _preset(assignment, usual, cards)
    if assignment.kind != "practice" and (
        assignment.minutes or assignment.rounds or assignment.attempts
    ):
        rounds = assignment.rounds
        if assignment.kind in ("list", "fixed_check"):  # Neither asks a word twice.
            rounds = min(rounds or cards, cards)
        elif assignment.kind == "check":
            rounds = rounds or presets.CHECK_QUESTIONS
        seconds = assignment.minutes and 60.0 * assignment.minutes
        rules = replace(
            rules, max_seconds=seconds, max_rounds=rounds, max_attempts=assignment.attempts
        )
    return replace(
        rules,
        dialect=usual.dialect,
        leniency=replace(usual.leniency, target_sounds=targets.sounds | assignment.words.sounds),
        corrects=rules.corrects and assignment.corrects,
    )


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

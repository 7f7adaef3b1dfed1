"""Consonants right out of those tried. An adult's marks are never pooled with the scorer's.

A repeated word counts, and another word ("puppy" for dog) does not. A feature of the child's
dialect is right. An allowed error wins the point in a game, but is wrong here.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wordracer.lexicon.norms import MASTERY_YEAR
from wordracer.lexicon.phonemes import IPA
from wordracer.lexicon.positions import POSITIONS, Position
from wordracer.reports.answers import Answer, Saying, Tally
from wordracer.scoring.verdict import GONE_BY_MONTHS

RECENT_WORDS = 200  # What to teach is read from this many of a child's latest spoken words.


class Consonant(NamedTuple):
    phoneme: str
    letters: str
    example: str

    @property
    def ipa(self) -> str:
        return IPA[self.phoneme]

    @property
    def usual_by_years(self) -> int:
        """The birthday by which nine children in ten have it."""
        return MASTERY_YEAR[self.phoneme] + 1

    def is_due(self, age_months: int | None) -> bool | None:
        return None if age_months is None else age_months >= 12 * self.usual_by_years


_SPELLINGS = {
    "B": "b ball", "N": "n nose", "M": "m moon", "P": "p pig", "HH": "h hat", "W": "w web",
    "D": "d dog", "G": "g goat", "K": "k key", "F": "f fish", "T": "t toe", "NG": "ng ring",
    "Y": "y yes", "V": "v van", "JH": "j jam", "S": "s sun", "CH": "ch chair", "L": "l lion",
    "SH": "sh sheep", "Z": "z zoo", "R": "r rabbit", "DH": "th mother", "ZH": "zh treasure",
    "TH": "th thumb",
}  # fmt: skip
# In the order in which children master them.
CONSONANTS = {each: Consonant(each, *_SPELLINGS[each].split()) for each in MASTERY_YEAR}
# For those who read neither IPA nor ARPAbet.
EXAMPLES = {phoneme: consonant.example for phoneme, consonant in CONSONANTS.items()} | {
    "AA": "hot", "AE": "cat", "AH": "cup", "AO": "saw", "AW": "cow", "AY": "pie", "EH": "bed",
    "ER": "bird", "EY": "day", "IH": "sit", "IY": "bee", "OW": "go", "OY": "boy", "UH": "book",
    "UW": "moon",
}  # fmt: skip


@dataclass
class SoundCount(Tally):
    at: dict[Position, Tally] = field(default_factory=lambda: {at: Tally() for at in POSITIONS})
    instead: Counter[str | None] = field(default_factory=Counter)  # None: left out.

    @property
    def usual_errors(self) -> list[str | None]:
        """What is heard in at least half of the misses: one thing, or nothing."""
        misses = self.tries - self.right
        return [heard for heard, times in self.instead.most_common(1) if 2 * times >= misses]


class PatternCount(NamedTuple):
    pattern: str
    words: int
    possible: int  # Words in which it could have shown.

    @property
    def gone_by_years(self) -> int:
        return GONE_BY_MONTHS[self.pattern] // 12


@dataclass(frozen=True)
class Inventory:
    """What one judge, the scorer or the adults, made of a child's consonants."""

    by_adult: bool
    words: int
    sounds: dict[str, SoundCount]  # Only those tried.
    patterns: list[PatternCount]  # Only those seen, the most regular first.

    @property
    def consonants(self) -> Tally:
        """Its share is the percentage of consonants correct (Shriberg and Kwiatkowski, 1982).

        Their severity bands were set on conversation, so single words get none.
        """
        counts = self.sounds.values()
        return Tally(sum(each.right for each in counts), sum(each.tries for each in counts))


def inventory(answers: Iterable[Answer], *, by_adult: bool) -> Inventory:
    sayings = Counter(each.saying for each in answers if each.saying and each.by_adult == by_adult)
    sounds: defaultdict[str, SoundCount] = defaultdict(SoundCount)
    for saying, times in sayings.items():
        for phoneme, position, right, heard in saying.marks:
            if phoneme in CONSONANTS:
                count = sounds[phoneme]
                count.add(right, times)
                count.at[position].add(right, times)
                if heard != phoneme:
                    count.instead[heard] += times
    return Inventory(by_adult, sayings.total(), dict(sounds), _patterns(sayings))


def inventories(answers: Sequence[Answer]) -> list[Inventory]:
    """The scorer's and then the adults', leaving out one who has judged nothing."""
    both = (inventory(answers, by_adult=by_adult) for by_adult in (False, True))
    return [each for each in both if each.sounds]


def _patterns(sayings: Counter[Saying]) -> list[PatternCount]:
    seen: Counter[str] = Counter()
    for saying, times in sayings.items():
        for pattern in saying.patterns:
            seen[pattern] += times
    counts = [
        PatternCount(
            pattern,
            words,
            sum(times for saying, times in sayings.items() if pattern in saying.possible_patterns),
        )
        for pattern, words in seen.items()
    ]
    return sorted(counts, key=lambda each: (-each.words / each.possible, each.pattern))

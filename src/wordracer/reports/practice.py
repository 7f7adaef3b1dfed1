"""What one child should practise next, and why.

A sound is to be practised if it is "weak" (see `level`) in the child's latest spoken words. Before
the age at which most children have it, it is only still developing.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Literal, NamedTuple

from wordracer.lexicon.curriculum import curriculum
from wordracer.lexicon.drills import words_with_sound
from wordracer.lexicon.positions import Position
from wordracer.reports.answers import Tally
from wordracer.reports.sounds import CONSONANTS, Consonant, Inventory, SoundCount
from wordracer.reports.words import Inferred, Observed

WEAK_SHARE, STRONG_SHARE = 0.6, 0.85
FEWEST_MISSES = 3  # One or two could be slips, or the scorer's own errors.
ENOUGH_TRIES = 4
EASIEST_FIRST: tuple[Position, ...] = ("initial", "final", "medial")


class SoundNeed(NamedTuple):
    consonant: Consonant
    tally: SoundCount
    by_adult: bool
    due: bool | None  # Whether most children of this age have it; None if the age is not known.

    @property
    def position(self) -> Position:
        """Where to begin: the easiest place in a word at which it goes wrong."""
        return next(at for at in EASIEST_FIRST if self.tally.at[at].right < self.tally.at[at].tries)

    @property
    def words(self) -> tuple[str, ...]:
        return practice_words(self.consonant.phoneme, self.position)


class WordNeed(NamedTuple):
    word: str
    reason: str


def sound_needs(judged: Sequence[Inventory], age_months: int | None) -> list[SoundNeed]:
    """The consonants that are often wrong, in the order in which children master them."""
    return [
        SoundNeed(consonant, count, by_adult, consonant.is_due(age_months))
        for consonant, count, by_adult in _deciding(judged)
        if level(count) == "weak"
    ]


def sounds_mastered(judged: Sequence[Inventory]) -> list[Consonant]:
    return [consonant for consonant, count, _ in _deciding(judged) if level(count) == "strong"]


def _deciding(judged: Sequence[Inventory]) -> Iterator[tuple[Consonant, SoundCount, bool]]:
    """Each consonant tried, with the adults' count if it has enough tries and else the scorer's."""
    for phoneme, consonant in CONSONANTS.items():
        counts = {each.by_adult: each.sounds[phoneme] for each in judged if phoneme in each.sounds}
        if counts:
            by_adult = False not in counts or counts.get(True, SoundCount()).tries >= ENOUGH_TRIES
            yield consonant, counts[by_adult], by_adult


@cache
def practice_words(phoneme: str, at: Position | None = None) -> tuple[str, ...]:
    """The easiest first. Where no word has the sound in that position, any position will do."""
    entries = curriculum().values()
    return tuple(words_with_sound(entries, phoneme, at) or words_with_sound(entries, phoneme))


def word_for_each_consonant() -> tuple[str, ...]:
    """A short list for an adult to listen to."""
    easiest = (word for each in CONSONANTS for word in practice_words(each, "initial")[:1])
    return tuple(dict.fromkeys(easiest))


def word_needs(
    observed: Mapping[str, Observed], inferred: Mapping[str, Inferred], count: int
) -> list[WordNeed]:
    """Words within reach: the missed, then others met in play. With no model, only the missed."""

    def order(word: str) -> tuple[bool, bool, bool, float]:
        seen, guess = observed.get(word, Observed()), inferred.get(word)
        far = guess is not None and guess.standing == "unknown"
        from_even = abs(guess.chance - 0.5) if guess else 0.0
        return far, seen.latest_right is None, word not in observed, from_even

    missed = {word for word, seen in observed.items() if seen.latest_right is False}
    named = {word for word, seen in observed.items() if seen.latest_right}
    known = {word for word, guess in inferred.items() if guess.standing == "known"}
    wanted = sorted(sorted((missed | inferred.keys()) - named - known), key=order)[:count]
    return [WordNeed(word, _reason(observed.get(word, Observed()))) for word in wanted]


def _reason(seen: Observed) -> str:
    if seen.latest_right is False:
        if seen.chosen.right:
            return "Points to it, but did not name it"
        return "Named it before, but not last time" if seen.first_named_s else "Missed when asked"
    if seen.chosen.tries:
        return "Points to it; not asked to name it" if seen.chosen.right else "Did not point to it"
    return "Taught by the robot; not asked since" if seen.taught else "Not asked; likely in reach"


def level(count: Tally) -> Literal["few", "weak", "mixed", "strong"]:
    """How a heat map shades a sound."""
    if count.share < WEAK_SHARE and count.tries - count.right >= FEWEST_MISSES:
        return "weak"
    if count.tries < ENOUGH_TRIES:
        return "few"
    return "strong" if count.share >= STRONG_SHARE else "mixed"

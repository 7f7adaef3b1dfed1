"""The words of one game, each with all that is needed to ask it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from wordracer.errors import WordRacerError
from wordracer.lexicon.curriculum import curriculum
from wordracer.lexicon.phonemes import Pronunciation
from wordracer.lexicon.pronunciations import pronunciations
from wordracer.scoring.result import ExpectedWord


@dataclass(frozen=True)
class Card:
    word: str
    pronunciations: tuple[Pronunciation, ...]
    alternatives: tuple[ExpectedWord, ...] = ()  # Fair names for the same picture.
    picture: str | None = None  # Addresses, which only the tablet reads.
    voice: str | None = None
    probe: bool = False  # Asked but never taught, to see whether a sound carries over.

    @property
    def expected(self) -> ExpectedWord:
        fair = (phones for other in self.alternatives for phones in other.pronunciations)
        return ExpectedWord(self.word, self.pronunciations, tuple(fair))

    def word_said(self, phones: Pronunciation) -> str:
        """The card's own word, unless these phones are only those of a fair alternative."""
        names = (ExpectedWord(self.word, self.pronunciations), *self.alternatives)
        return next((name.word for name in names if phones in name.pronunciations), self.word)


Deck = Mapping[str, Card]


def card_for(word: str) -> Card:
    """A card for any dictionary word. Those of the curriculum have a picture and a voice."""
    if entry := curriculum().get(word):
        fair = (ExpectedWord(other, pronunciations(other)) for other in entry.alternatives)
        return Card(
            word,
            entry.pronunciations,
            tuple(other for other in fair if other.pronunciations),
            picture=f"/assets/pictures/{word}.svg",
            voice=f"/assets/voices/{word}.mp3",
        )
    if known := pronunciations(word):
        return Card(word, known)
    raise WordRacerError(f"{word!r} is not in the pronouncing dictionary. Check its spelling.")


def deck_of(words: Iterable[str]) -> Deck:
    return {word: card_for(word) for word in words}

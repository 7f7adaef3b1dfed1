"""All the words that a class can play: the built-in ones, and the class's own."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from wordracer.game.deck import Card, card_for
from wordracer.lexicon.curriculum import PAPER_WORDS, Entry, curriculum
from wordracer.lexicon.drills import minimal_pairs, words_with_sound
from wordracer.lexicon.own_words import said_as
from wordracer.lexicon.phonemes import Pronunciation
from wordracer.lexicon.positions import Position
from wordracer.lexicon.pronunciations import pronunciations

Source = Literal["all", "themes", "paper", "lists", "typed", "sounds", "pairs"]


@dataclass(frozen=True)
class WordChoice:
    source: Source = "all"
    names: tuple[str, ...] = ()  # Themes, lists' ids, words, or phonemes: two for pairs.
    at: Position | None = None

    @property
    def sounds(self) -> frozenset[str]:
        return frozenset(self.names if self.source in ("sounds", "pairs") else ())


@dataclass(frozen=True)
class OwnWord:
    """What a teacher gave for a word. It comes before anything built in."""

    phones: Pronunciation = ()
    picture: str | None = None  # Addresses.
    voice: str | None = None


@dataclass(frozen=True)
class WordList:
    name: str
    words: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Wordbook:
    lists: Mapping[str, WordList] = field(default_factory=dict)
    own: Mapping[str, OwnWord] = field(default_factory=dict)
    _built_in: Mapping[str, Entry] = field(default_factory=curriculum, repr=False)

    def card(self, word: str) -> Card:
        """It has no pronunciations if neither the teacher nor the dictionary gives one."""
        if word in self._built_in:
            card = card_for(word)
        else:
            card = Card(word, pronunciations(said_as(word) or word))
        if not (own := self.own.get(word)):
            return card
        return replace(
            card,
            pronunciations=(own.phones,) if own.phones else card.pronunciations,
            picture=own.picture or card.picture,
            voice=own.voice or card.voice,
        )

    def words(self, choice: WordChoice) -> list[str]:
        """Each once, in the order in which a list or a drill asks them."""
        match choice.source:
            case "all":
                words = [*self._built_in, *(w for each in self.lists.values() for w in each.words)]
            case "themes":
                words = [word for word, e in self._built_in.items() if e.theme in choice.names]
            case "paper":
                words = list(PAPER_WORDS)
            case "lists":
                chosen = (self.lists[name] for name in choice.names if name in self.lists)
                words = [word for each in chosen for word in each.words]
            case "typed":
                words = list(choice.names)
            case "sounds":
                entries = self._entries()
                each_sound = [words_with_sound(entries, s, choice.at) for s in choice.names]
                ranks = {word: rank for found in each_sound for rank, word in enumerate(found)}
                words = sorted(ranks, key=ranks.__getitem__)  # The sounds take turns.
            case "pairs":
                words = [word for pair in self.pairs(choice) for word in pair]
        return list(dict.fromkeys(words))

    def pairs(self, choice: WordChoice) -> list[tuple[str, str]]:
        sound, contrast = choice.names
        return minimal_pairs(self._entries(), sound, contrast, choice.at)

    def _entries(self) -> list[Entry]:
        cards = map(self.card, self.words(WordChoice()))
        return [Entry(card.word, card.pronunciations, theme="", level=0) for card in cards]

"""Real words that a recording is not: one sound away, a child's pattern away, or unrelated."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

from wordracer.lexicon.phonemes import Pronunciation
from wordracer.lexicon.pronunciations import pronunciations
from wordracer.lexicon.words import commonest
from wordracer.scoring.dialects import sounds
from wordracer.scoring.patterns import SUBSTITUTES, SoundError, find_errors
from wordracer.scoring.result import ExpectedWord

Pair = tuple[ExpectedWord, SoundError]  # The text, and the error that the recording makes of it.


def edit_distance(first: Sequence[str], second: Sequence[str]) -> int:
    row = list(range(len(second) + 1))
    for i, a in enumerate(first, 1):
        diagonal, row[0] = row[0], i
        for j, b in enumerate(second, 1):
            diagonal, row[j] = row[j], min(row[j] + 1, row[j - 1] + 1, diagonal + (a != b))
    return row[-1]


def passes_for(said: Pronunciation, text: Pronunciation) -> bool:
    """Whether `said` is a right way to say `text`, given the common mergers."""
    return len(said) == len(text) and all(
        heard in (sound.phoneme, *sound.also)
        for heard, sound in zip(said, sounds(text), strict=True)
    )


class WordPairs:
    """Texts are common words with a single pronunciation, so that the error is in no doubt."""

    def __init__(self, vocabulary: int = 15_000) -> None:
        spellings: dict[Pronunciation, str] = {}
        for word in commonest(vocabulary):
            if len(word) > 2 and word.isalpha() and len(ways := pronunciations(word)) == 1:
                spellings.setdefault(ways[0], word)
        self._words = [ExpectedWord(word, (phones,)) for phones, word in spellings.items()]
        # Keyed by the sounds before and after one place in the word.
        self._around: dict[tuple[Pronunciation, Pronunciation], list[ExpectedWord]]
        self._around = defaultdict(list)
        for expected, phones in zip(self._words, spellings, strict=True):
            for index in range(len(phones)):
                self._around[phones[:index], phones[index + 1 :]].append(expected)

    def replaced(self, word: str, said: Pronunciation) -> list[Pair]:
        """The words that have another sound in one place."""
        return list(self._pairs(word, said, width=1))

    def by_pattern(self, word: str, said: Pronunciation) -> dict[str, list[Pair]]:
        """The words that a child with each pattern would say as `said`: "gown" for "down"."""
        found = defaultdict(list)
        for text, error in (*self._pairs(word, said, width=1), *self._pairs(word, said, width=0)):
            usual = SUBSTITUTES.get(error.pattern or "", {}).get(error.phoneme, (None,))[0]
            if error.pattern and error.heard == usual:
                found[error.pattern].append((text, error))
        return found

    def unrelated(self, said: Pronunciation, rng: random.Random) -> ExpectedWord:
        """A word of three to six sounds, at least three edits away."""
        while True:
            (phones,) = (word := rng.choice(self._words)).pronunciations
            if 3 <= len(phones) <= 6 and edit_distance(said, phones) >= 3:
                return word

    def _pairs(self, word: str, said: Pronunciation, width: int) -> Iterator[Pair]:
        """`width` is how many of the sounds said stand in the place that differs."""
        for index in range(len(said) + 1 - width):
            before, after = said[:index], said[index + width :]
            for text in self._around.get((before, after), ()):
                (phones,) = text.pronunciations
                if not any(passes_for(way, phones) for way in (said, *pronunciations(word))):
                    heard = (*before, said[index] if width else None, *after)
                    yield text, find_errors(list(zip(phones, heard, strict=True)))[0]

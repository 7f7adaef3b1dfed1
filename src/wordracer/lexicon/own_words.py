"""A teacher's word: its one spelling, and how it is said when the dictionary lacks it."""

import re
import unicodedata
from functools import cache, lru_cache

from wordracer.errors import WordRacerError
from wordracer.lexicon.curriculum import curriculum
from wordracer.lexicon.phonemes import Pronunciation, parse_phones
from wordracer.lexicon.pronunciations import normal_spelling, parts, pronunciations, without_accents
from wordracer.lexicon.words import zipf

MAX_LETTERS = 40
MAX_SOUNDS = 30

_WORD = re.compile(r"[^\W\d_]+(?:[ '-][^\W\d_]+)*")
_SHORTEST_PART = 3
_COMMON_ZIPF = 3.3


def spelled(text: str) -> str:
    """The spelling that all is kept under: "Lady bug" is the built-in "ladybug"."""
    word = normal_spelling(unicodedata.normalize("NFKC", text)).strip('.!?"“”')
    if len(word) > MAX_LETTERS:
        raise WordRacerError(
            f"“{word[:MAX_LETTERS]}…” has over {MAX_LETTERS} letters. Put one word on each line."
        )
    if not _WORD.fullmatch(word):
        raise WordRacerError(f"{text!r} is not a word. Use letters, and spell numbers out.")
    return _built_in().get("".join(parts(word)), word)


def given_phones(text: str) -> Pronunciation:
    """ARPAbet as it is often written: "K AE1 T", "/k ae t/" or "K-AE-T"."""
    phones = parse_phones(re.sub(r"[-/.,\[\]]", " ", text))
    if len(phones) > MAX_SOUNDS:
        raise WordRacerError(f"That is over {MAX_SOUNDS} sounds. Give those of one word.")
    return phones


@lru_cache(maxsize=30_000)
def said_as(word: str) -> str | None:
    """The dictionary's words that sound like it: "play dough" for "playdough"."""
    plain = without_accents(word)
    if pronunciations(plain):
        return plain
    cuts = range(_SHORTEST_PART, len(plain) - _SHORTEST_PART + 1)
    halves = (f"{plain[:cut]} {plain[cut:]}" for cut in cuts)
    common = (each for each in halves if zipf(each) >= _COMMON_ZIPF and pronunciations(each))
    return max(common, key=zipf, default=None)


@cache
def _built_in() -> dict[str, str]:
    return {"".join(parts(word)): word for word in curriculum()}

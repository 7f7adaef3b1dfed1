"""Which words name the same thing, or a kind or part of it, by WordNet."""

import json
import lzma
from functools import cache, lru_cache
from pathlib import Path
from typing import TypedDict

from wordracer.fitted import fitted_file
from wordracer.lexicon.words import lemma


class Meanings(TypedDict):
    """Meanings are numbered. Each list of lists has an entry for each meaning."""

    of_word: dict[str, list[int]]
    categories: list[list[int]]
    wholes: list[list[int]]


def overlap(word: str, other: str) -> bool:
    """Whether, in some meaning, they are synonyms or one is a kind or a part of the other."""
    path = fitted_file("lexicon-kinds.json.xz")
    own, broader = _meanings(word, path)
    others_own, others_broader = _meanings(other, path)
    return bool(own & others_broader or others_own & broader)


@lru_cache(maxsize=2000)
def _meanings(word: str, path: Path) -> tuple[set[int], set[int]]:
    """The word's own meanings; and those with their categories and what they are part of."""
    table = _table(path)
    spellings = {word, lemma(word), word.removesuffix("s")}  # Rare plurals have no lemma.
    spellings |= {spelling.replace(" ", "").replace("-", "") for spelling in spellings}
    own = {meaning for spelling in spellings for meaning in table["of_word"].get(spelling, ())}
    broader, newest = set(own), own
    while newest:
        newest = {above for meaning in newest for above in table["categories"][meaning]} - broader
        broader |= newest
    return own, broader.union(*(table["wholes"][meaning] for meaning in own))


@cache
def _table(path: Path) -> Meanings:
    table: Meanings = json.loads(lzma.decompress(path.read_bytes()))
    return table

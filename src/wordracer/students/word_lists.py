"""The lists of words to predict, or to build a graph on."""

import os
from collections.abc import Iterable

from wordracer.errors import WordRacerError
from wordracer.students import answer_cells
from wordracer.tables.read import Source, read_table

Words = Source | Iterable[str]

MAX_WORDS = 50_000


def read_words(source: Words) -> list[str]:
    """Words, or a file of them: one a line, or in a table's `word` column. A repeat counts once."""
    return list(read_spellings(source))


def read_spellings(source: Words) -> dict[str, str]:
    """Each word as the lexicon spells it, with how the list first does."""
    spellings: dict[str, str] = {}
    if not isinstance(source, str | bytes | os.PathLike):
        for text in source:
            spellings.setdefault(answer_cells.word(text), text)
        return spellings
    # "Word" is a word too, so alone on its line it is never taken for a header.
    with read_table(
        source, ["word"], min_columns=2, headless=["word"], max_rows=MAX_WORDS
    ) as table:
        for row in table:
            if word := row.parse("word", answer_cells.word):
                spellings.setdefault(word, row["word"])
    if not spellings:
        raise WordRacerError(f"{table.name} has no words. List them one a line.")
    return spellings

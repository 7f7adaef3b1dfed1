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
    if not isinstance(source, str | bytes | os.PathLike):
        return list(dict.fromkeys(map(answer_cells.word, source)))
    # "Word" is a word too, so alone on its line it is never taken for a header.
    with read_table(
        source, ["word"], min_columns=2, headless=["word"], max_rows=MAX_WORDS
    ) as table:
        words = [word for row in table if (word := row.parse("word", answer_cells.word))]
    if not words:
        raise WordRacerError(f"{table.name} has no words. List them one a line.")
    return list(dict.fromkeys(words))

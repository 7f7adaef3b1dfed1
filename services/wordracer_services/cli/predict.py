"""`wordracer predict`."""

import sys
from pathlib import Path
from typing import Annotated

from wordracer.students.registry import DEFAULT_MODEL, MODELS
from wordracer_services.cli.options import (
    GraphWords,
    Models,
    Population,
    Similarity,
    Tables,
    option,
)

_DECIMALS = 6


def predict(
    tables: Tables,
    words: Annotated[Path, option("words", "The words to predict, one a line.")],
    model: Annotated[str, option("model", f"One of {', '.join(MODELS)}.")] = DEFAULT_MODEL,
    population: Population = None,
    similarity: Similarity = None,
    graph_words: GraphWords = None,
    details: Annotated[bool, option("details", "Add the columns variance and connected.")] = False,
    models: Models = None,
) -> None:
    """Print each child's probability of each word, as CSV."""
    from wordracer.students.predict import Prediction, each_belief, figures_of, rows_of
    from wordracer.tables.write import write_csv

    beliefs = each_belief(
        tables, words, model, population=population, similarity=similarity, graph_words=graph_words
    )
    width = None if details else 3
    rows = (
        row[:width]
        for child, belief in beliefs
        for row in rows_of(child, belief.words, *(x.round(_DECIMALS) for x in figures_of(belief)))
    )
    write_csv(sys.stdout.buffer, Prediction._fields[:width], rows)

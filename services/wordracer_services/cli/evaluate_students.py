"""`wordracer evaluate students`."""

import json
import logging
from pathlib import Path
from typing import Annotated

from wordracer.errors import WordRacerError
from wordracer_services.cli.options import Json, Models, option
from wordracer_services.cli.predict import GraphWords, Population, Similarity, Tables


def students(
    tables: Tables,
    model: Annotated[
        list[str] | None,
        option("model", "A model, 2pl or running-mean; repeat it or use commas. Default: all."),
    ] = None,
    seen: Annotated[str, option("seen", "How many words a model is shown.")] = "0,5,10,20,40",
    folds: Annotated[int, option("folds", "Groups of children, each held out in turn.")] = 5,
    children: Annotated[int | None, option("children", "Test only this many children.")] = None,
    keep_prior: Annotated[
        bool, option("keep-prior", "Do not refit adaptive in each fold.")
    ] = False,
    use_age: Annotated[bool, option("use-age", "Tell the models each child's age.")] = False,
    seed: Annotated[int, option("seed", "Chooses the folds and the words seen.")] = 0,
    out: Annotated[Path | None, option("out", "A folder for the tables and plots.")] = None,
    population: Population = None,
    similarity: Similarity = None,
    graph_words: GraphWords = None,
    as_json: Json = False,
    models: Models = None,
) -> None:
    """Compare student models on held-out children's answers."""
    from wordracer.evaluation.students import EVERY_MODEL, evaluate_students
    from wordracer.evaluation.students_results import without_nan

    sizes = _items([seen])
    if not all(size.isdecimal() for size in sizes):
        raise WordRacerError(f"--seen is {seen!r}. Give whole numbers, such as 5,10,20.")
    if out:  # Before the long run, in case it cannot be made.
        out.mkdir(parents=True, exist_ok=True)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("wordracer").setLevel(logging.INFO)
    evaluation = evaluate_students(
        tables,
        _items(model or []) or EVERY_MODEL,
        seen=[int(size) for size in sizes],
        folds=folds,
        children=children,
        refit=not keep_prior,
        use_age=use_age,
        seed=seed,
        population=population,
        similarity=similarity,
        graph_words=graph_words,
    )
    rows = [dict(zip(row._fields, without_nan(row), strict=True)) for row in evaluation.summary]
    print(json.dumps(rows) if as_json else evaluation)
    if out:
        evaluation.save(out)


def _items(lists: list[str]) -> list[str]:
    return " ".join(lists).replace(",", " ").split()

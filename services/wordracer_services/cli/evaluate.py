"""`wordracer evaluate`: the scorer, the student models or a study."""

import json
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wordracer.errors import WordRacerError
from wordracer_services.cli.options import (
    Dialect,
    GraphWords,
    Json,
    Models,
    Population,
    Similarity,
    Tables,
    option,
)

if TYPE_CHECKING:
    from wordracer.evaluation.studies.results import StudyResults

app = typer.Typer(no_args_is_help=True, help="Measure the scorer, the student models or a study.")

_REPLAYED = (
    "A replay makes the same choice in {same} of {rounds} rounds. "
    "In {stood_in}, the model was late and a runner-up stood in."
)
_AGREEMENT = """\
{ratings} ratings of {clips} clips: {settled} settled, and {acceptable} of those acceptable.
Two raters give the same rating {same:.0%} of the time, are within 1 {within_one:.0%}, \
and agree on acceptable {same_side:.0%}.
Krippendorff's alpha is {alpha:.2f} for the ratings and {alpha_acceptable:.2f} for acceptable.
"""


@app.command()
def scoring(
    clips: Annotated[
        Path | None, typer.Argument(help="A table of your own clips: file, text, rating.")
    ] = None,
    corpora: Annotated[
        Path | None, option("corpora", "The folder of corpora, for the set-aside speakers.")
    ] = None,
    out_of: Annotated[float, option("out-of", "The top rating in the table.", min=1)] = 1,
    out: Annotated[Path | None, option("out", "A folder for the figures and plots.")] = None,
    dialect: Dialect = "",
    as_json: Json = False,
    models: Models = None,
) -> None:
    """Measure the scorer on the set-aside speakers, or on your own rated clips."""
    from wordracer.evaluation.scoring import evaluate_scoring
    from wordracer.evaluation.scoring_clips import evaluate_clips
    from wordracer.evaluation.scoring_figures import as_text

    _begin_long_run(out)
    if clips:
        tally = evaluate_clips(clips, out_of=out_of, dialect=dialect)
    elif corpora:
        tally = evaluate_scoring(corpora)
    else:
        raise WordRacerError("There is nothing to measure. Give a table of clips, or --corpora.")
    figures = tally.figures()
    rows = [_for_json(figure._asdict()) for figure in figures]
    print(json.dumps(rows) if as_json else as_text(figures))
    if out:
        from wordracer.evaluation.scoring_plots import save

        save(tally, figures, out)


@app.command()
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

    sizes = _items([seen])
    if not all(size.isdecimal() for size in sizes):
        raise WordRacerError(f"--seen is {seen!r}. Give whole numbers, such as 5,10,20.")
    _begin_long_run(out)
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
    rows = [_for_json(row._asdict()) for row in evaluation.summary]
    print(json.dumps(rows) if as_json else evaluation)
    if out:
        evaluation.save(out)


@app.command()
def study(
    export: Annotated[Path, typer.Argument(help="A study's export: the zip file, or its folder.")],
    model: Annotated[
        list[str] | None, option("model", "A model to measure beside the study's own.")
    ] = None,
    out: Annotated[Path | None, option("out", "A folder for the figure and its tables.")] = None,
    as_json: Json = False,
    models: Models = None,
) -> None:
    """Give the raters' agreement and each predictor's precision-recall area, by condition."""
    from wordracer.evaluation.studies.record import read_export
    from wordracer.evaluation.studies.replay import replay
    from wordracer.evaluation.studies.results import evaluate_study
    from wordracer.students.registry import load_model

    record = read_export(export)
    results = evaluate_study(record, {name: load_model(name) for name in model or ()})
    again = replay(record)
    replayed = {
        "rounds": len(again),
        "same": sum(each.same for each in again),
        "stood_in": sum(each.stood_in for each in again),
    }
    if as_json:
        told = {
            "agreement": _for_json(vars(results.agreement)),
            "areas": [_for_json(bar._asdict()) for bar in results.bars],
            "left_out": results.left_out,
            "replay": replayed,
        }
        print(json.dumps(told))
    else:
        print(*_lines(results), sep="\n")
        print(_REPLAYED.format(**replayed))
    if out:
        from wordracer.evaluation.studies.figure import save

        save(results, out)


def _lines(results: "StudyResults") -> list[str]:
    lines = [results.name, ""]
    if results.agreement.ratings:
        lines.append(_AGREEMENT.format(**vars(results.agreement)))
    lines.append(f"{'condition':<20} {'predictor':<18} children  PR area  standard error")
    lines += ["{:<20} {:<18} {:>8}  {:>7.3f}  {:>14.3f}".format(*bar) for bar in results.bars]
    left_out = (f"Children left out, {why}: {count}." for why, count in results.left_out.items())
    return [*lines, "", *left_out]


def _items(lists: list[str]) -> list[str]:
    return " ".join(lists).replace(",", " ").split()


def _begin_long_run(out: Path | None) -> None:
    if out:  # Now, in case it cannot be made.
        out.mkdir(parents=True, exist_ok=True)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("wordracer").setLevel(logging.INFO)


def _for_json(figures: Mapping[str, object]) -> dict[str, object]:
    from wordracer.evaluation.students_results import without_nan

    return dict(zip(figures, without_nan(figures.values()), strict=True))

"""`wordracer evaluate scoring`."""

import json
import logging
from pathlib import Path
from typing import Annotated

import typer

from wordracer.errors import WordRacerError
from wordracer_services.cli.options import Json, Models, option
from wordracer_services.cli.score import Dialect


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
    from wordracer.evaluation.students_results import without_nan

    if out:  # Before the long run, in case it cannot be made.
        out.mkdir(parents=True, exist_ok=True)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("wordracer").setLevel(logging.INFO)
    if clips:
        tally = evaluate_clips(clips, out_of=out_of, dialect=dialect)
    elif corpora:
        tally = evaluate_scoring(corpora)
    else:
        raise WordRacerError("There is nothing to measure. Give a table of clips, or --corpora.")
    figures = tally.figures()
    rows = [dict(zip(figure._fields, without_nan(figure), strict=True)) for figure in figures]
    print(json.dumps(rows) if as_json else as_text(figures))
    if out:
        from wordracer.evaluation.scoring_plots import save

        save(tally, figures, out)

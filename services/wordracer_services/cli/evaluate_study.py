"""`wordracer evaluate study`."""

import json
from dataclasses import astuple, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wordracer_services.cli.options import Json, Models, option

if TYPE_CHECKING:
    from wordracer.evaluation.studies.results import StudyResults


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
    from wordracer.evaluation.students_results import without_nan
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
        names = [each.name for each in fields(results.agreement)]
        told = {
            "agreement": dict(zip(names, without_nan(astuple(results.agreement)), strict=True)),
            "areas": [
                dict(zip(bar._fields, without_nan(bar), strict=True)) for bar in results.bars
            ],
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


def _lines(results: "StudyResults") -> list[str]:
    lines = [results.name, ""]
    if results.agreement.ratings:
        lines.append(_AGREEMENT.format(**vars(results.agreement)))
    lines.append(f"{'condition':<20} {'predictor':<18} children  PR area  standard error")
    lines += ["{:<20} {:<18} {:>8}  {:>7.3f}  {:>14.3f}".format(*bar) for bar in results.bars]
    left_out = (f"Children left out, {why}: {count}." for why, count in results.left_out.items())
    return [*lines, "", *left_out]

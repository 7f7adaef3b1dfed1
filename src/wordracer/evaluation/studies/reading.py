"""Read a study file. Every mistake is reported with its place."""

import difflib
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from wordracer.errors import WordRacerError
from wordracer.evaluation.studies.design import Analysis, Condition, Design, Phase
from wordracer.evaluation.studies.study import Participant, Study
from wordracer.game.deck import card_for
from wordracer.lexicon.curriculum import curriculum
from wordracer.lexicon.pronunciations import normal_spelling
from wordracer.lexicon.similarity import phoneme_similarity
from wordracer.plugins import load_plugin
from wordracer.scoring.dialects import check_dialect
from wordracer.selection.plan import Situation
from wordracer.selection.registry import load_policy
from wordracer.students.registry import options_of

EXAMPLES = Path(__file__).with_name("examples")
MAX_BYTES = 256 << 10
MAX_DOTS = 100  # In a line. tomllib needs the square of a dotted key's length in memory.

_KEYS = sorted({key for part in (Design, Phase, Condition, Analysis) for key in part.model_fields})
_KEYS_OF = {"attempts": "race solo", "robot_rounds": "practice", "adaptive": "check"}


def examples() -> dict[str, Path]:
    return {path.stem: path for path in sorted(EXAMPLES.glob("*.toml"))}


def read_study(
    source: bytes, files: Mapping[str, bytes] | None = None, name: str = "The study file"
) -> Study:
    """`files` holds the kernels that it names. No plug-in is loaded: see `rehearse`."""
    with _at(name):
        if len(source) > MAX_BYTES:
            raise WordRacerError(f"It is over {MAX_BYTES >> 10} kB. Shorten its lists.")
        if any(line.count(b".") > MAX_DOTS for line in source.split(b"\n")):
            raise WordRacerError(f"A line has over {MAX_DOTS} dots. Split it.")
        try:
            text = source.decode("utf-8-sig")
            design = Design.model_validate(tomllib.loads(text))
        except ValidationError as error:
            raise _explained(error) from None
        except (ValueError, RecursionError) as error:
            raise WordRacerError(f"It is not TOML in UTF-8: {error}.") from None
        used = {
            layer.kernel for layer in (design.play, *design.conditions.values(), *design.phases)
        }
        study = Study(
            text, design, {key: body for key, body in (files or {}).items() if key in used}
        )
        _check_lists(design)
        _check_settings(study)
        _check_phases(study)
        _check_analysis(study)
    return study


def rehearse(study: Study, scorers: Mapping[str, str], name: str = "The study file") -> None:
    """Load each model, policy and scorer and plan a round, so that none fails before a child."""
    design = study.design
    analysed = design.analysis.models if design.analysis else []
    with _at(name):
        with _at("analysis, models"):
            takes_kernel = ["similarity" in options_of(model) for model in analysed]
        for condition in design.conditions:
            for number, phase in enumerate(design.phases):
                play = study.settings(condition, number)
                rules = study.rules(Participant(0, condition), number)
                with _at(f"phase {phase.name!r} in condition {condition!r}"):
                    load_plugin("wordracer.scorers", play.scorer, scorers)
                    model, policy = study.model(play.model, play.kernel), load_policy(rules.policy)
                    takes_kernel.append("similarity" in options_of(play.model))
                    if not rules.scripted:
                        belief = model.believe(model.start(), study.words(condition, number))
                        policy.plan(belief, Situation(design.seed))
        if study.files and not any(takes_kernel):
            raise WordRacerError(
                "None of its models takes a kernel. Leave it out, or use word-gpr."
            )


class _PlacedError(WordRacerError):
    """Starts with its place, to which an outer place is joined by a comma."""


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except WordRacerError as error:
        joint = "," if isinstance(error, _PlacedError) else ":"
        raise _PlacedError(f"{place}{joint} {error}") from None


def _explained(errors: ValidationError) -> WordRacerError:
    # A misspelt key is both unknown and missing, and the first says more.
    error = min(errors.errors(), key=lambda each: each["type"] != "extra_forbidden")
    steps = [step for step in error["loc"] if step != "[key]"]
    place = "".join(f" {step + 1}" if isinstance(step, int) else f", {step}" for step in steps)
    match error["type"]:
        case "extra_forbidden":
            near = set(difflib.get_close_matches(str(steps[-1]).lower(), _KEYS, 1)) - {steps[-1]}
            remedy = f"Did you mean {near.pop()}?" if near else "Move it or remove it."
            problem = f"No such key belongs here. {remedy}"
        case "missing":
            problem = "It is missing. Add it."
        case "string_pattern_mismatch":
            problem = "Use one line, and in a name only letters, digits, spaces, dots and hyphens."
        case "model_type" | "dict_type":
            problem = "It should be a table, with a heading in square brackets."
        case _:
            problem = error["msg"].removeprefix("Value error, ").replace("Input", "It") + "."
    return _PlacedError(f"{place[2:].replace('phases ', 'phase ')}: {problem}")


def _one_of(name: str, known: Sequence[str], kind: str) -> None:
    if name not in known:
        raise WordRacerError(f"There is no {kind} {name!r}. Choose one of: {', '.join(known)}.")


def _refuse_repeats(names: Sequence[str]) -> None:
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise WordRacerError(f"{name!r} is there {count} times. Keep one.")


def _check_lists(design: Design) -> None:
    for name, listed in design.lists.items():
        words = list(map(normal_spelling, listed))
        with _at(f"lists, {name}"):
            _refuse_repeats(words)
        pictured = curriculum()
        for number, word in enumerate(words, 1):
            with _at(f"lists, {name} {number}"):
                if word not in pictured and card_for(word) and not design.written_words:
                    raise WordRacerError(
                        f"{word!r} has no picture. Choose from `wordracer words`, "
                        "or set written_words = true for children who read."
                    )


def _check_settings(study: Study) -> None:
    design = study.design
    layers = {"play": design.play}
    layers |= {f"conditions, {name}": each for name, each in design.conditions.items()}
    layers |= {f"phase {number}": each for number, each in enumerate(design.phases, 1)}
    for place, layer in layers.items():
        with _at(f"{place}, dialect"):
            check_dialect(layer.dialect)
        if layer.kernel:
            with _at(f"{place}, kernel"):
                if layer.kernel not in study.files:
                    raise WordRacerError(f"{layer.kernel} is missing. Give it with the study file.")
                phoneme_similarity(study.files[layer.kernel])
    for name, condition in design.conditions.items():
        with _at(f"conditions, {name}, words"):
            for phase, listed in condition.words.items():
                _one_of(phase, [each.name for each in design.phases], "phase")
                _one_of(listed, list(design.lists), "list")


def _check_phases(study: Study) -> None:
    design = study.design
    with _at("phases"):
        _refuse_repeats([phase.name for phase in design.phases])
    for number, phase in enumerate(design.phases):
        with _at(f"phase {number + 1}"):
            with _at("words"):
                _one_of(phase.words, list(design.lists), "list")
            for key, activities in _KEYS_OF.items():
                if getattr(phase, key) and phase.activity not in activities.split():
                    raise _PlacedError(f"{key}: A {phase.activity} phase has none. Remove it.")
            if phase.activity == "race" and not (phase.attempts or phase.rounds or phase.minutes):
                raise WordRacerError("This race never ends. Give attempts, rounds or minutes.")
            for condition in design.conditions:
                _check_phase_in(study, condition, number)


def _check_phase_in(study: Study, condition: str, number: int) -> None:
    phase, play = study.design.phases[number], study.settings(condition, number)
    if play.feedback == "thanks" and phase.activity in ("race", "practice"):
        raise _PlacedError('feedback: A race needs points. Set "thanks" in a solo phase only.')
    if phase.rated and (phase.activity in ("practice", "check") or not play.audio_days):
        raise _PlacedError("rated: Only a race or solo phase with audio_days has clips to rate.")
    if phase.activity == "check":
        for word in sorted(set(study.words(condition, number)).difference(curriculum()))[:1]:
            raise _PlacedError(f"words: A check needs pictures, and {word!r} has none. Replace it.")


def _check_analysis(study: Study) -> None:
    if analysis := study.design.analysis:
        with _at("analysis, models"):
            _refuse_repeats(analysis.models)
        with _at("analysis, outcome"):
            _one_of(analysis.outcome, [each.name for each in study.design.phases], "phase")
            outcome = study.design.phases[study.phase_named(analysis.outcome)]
            if not (outcome.rated or outcome.activity == "check"):
                raise WordRacerError("That phase gives no truth. Choose a check or a rated phase.")

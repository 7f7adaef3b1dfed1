"""Every name that `wordracer` exports: the median call in a new process, after one to warm up."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

import wordracer
from benchmarks.speed.clock import time_call, worker
from benchmarks.speed.table import Timing, require_all
from wordracer.selection.plan import PlayedRound, Situation
from wordracer.selection.registry import load_policy
from wordracer.students.registry import MODELS

if TYPE_CHECKING:  # A worker imports this module, and should hold no more than its work needs.
    from benchmarks.speed.inputs import Inputs

_model, _policy = cache(wordracer.load_model), cache(load_policy)


class Job(NamedTuple):
    feature: str
    size: str
    work: Callable[[], object]
    limit_s: float | None = None


class MeanScore(wordracer.SimpleModel):
    def chances(self, scores: Mapping[str, float], words: Sequence[str]) -> list[float]:
        return [fmean(scores.values())] * len(words)


def timings(inputs: "Inputs") -> Iterator[Timing]:
    jobs = [*_scoring(inputs), *_tables(inputs), *_models(inputs), *_research(inputs)]
    named = re.findall(r"`(\w+)`", " ".join(job.feature for job in jobs))
    require_all("names", wordracer.__all__, named)
    with worker(fresh_for_each_task=not inputs.miniature) as process:
        for feature, size, work, limit_s in jobs:
            if size or inputs.scale <= 1:
                cost = process.submit(time_call, work, inputs.repeats(100)).result()
                yield Timing(feature, "library", size, cost, limit_s)


def _scoring(inputs: "Inputs") -> Iterator[Job]:
    yield Job("`score` a word", "", partial(wordracer.score, *inputs.speech(1)))
    count = inputs.count(3)
    yield Job(
        "`score` a sentence", f"{count} words", partial(wordracer.score, *inputs.speech(count))
    )


def _tables(inputs: "Inputs") -> Iterator[Job]:
    children, count = inputs.count(500, 10), inputs.fixed(600)
    size = f"{children} children by {count} words"
    wide, long = inputs.answers(children, count), inputs.answers(children, count, long=True)
    yield Job("`read_answers`, wide", size, partial(wordracer.read_answers, wide))
    yield Job("`read_answers`, long", size, partial(wordracer.read_answers, long))
    yield Job("`WordRacerError` for a bad last row", size, partial(_refused, long))
    yield Job("`fit`", size, partial(wordracer.fit, wide), 60)


def _refused(table: Path) -> None:
    with suppress(wordracer.WordRacerError):
        wordracer.read_answers(table.read_bytes() + b"0,cat,perhaps\r\n")
        raise AssertionError("The bad row was taken.")


def _models(inputs: "Inputs") -> Iterator[Job]:
    yield Job("`load_model`", "", wordracer.load_model)
    children, count = inputs.count(30), inputs.count(300)
    many = inputs.answers(children, 300), inputs.word_list(300)
    few = inputs.answers(3, 40), inputs.word_list(count)
    for name, model in {**{name: name for name in MODELS}, "a `SimpleModel`": MeanScore()}.items():
        work = partial(wordracer.predict, *many, model)
        yield Job(f"`predict`, {name}", f"{children} children by 300 words", work)
    for name in MODELS:
        work = partial(wordracer.predict, *few, name)
        yield Job(f"`predict`, {name}, by words", f"{count} words by 3 children", work)

    count, observed = inputs.count(140), inputs.count(500)
    words, model = inputs.words(count), _model()
    record = inputs.record(words, observed)
    stored = model.dump(model.update(model.start(), record[:-1]))
    size = f"{count} words, {observed} attempts"
    work = partial(_round, stored, record[-10:], words)
    yield Job("A round: `Evidence` into a stored state, `Belief`, next word", size, work, 0.01)
    yield Job("Rebuild a child's state", size, partial(_rebuild, record), 0.25)


def _round(stored: bytes, latest: list[wordracer.Evidence], words: list[str]) -> None:
    model = _model()
    state = model.update(model.load(stored), latest[-1:])
    model.dump(state)
    played = tuple(PlayedRound(each.word, "right") for each in latest)
    _policy().plan(model.believe(state, words, latest[-1].at_s), Situation(0, played))


def _rebuild(record: list[wordracer.Evidence]) -> None:
    _model().update(_model().start(), record)


def _research(inputs: "Inputs") -> Iterator[Job]:
    children = inputs.count(10, 5)
    work = partial(wordracer.evaluate_students, inputs.answers(children, 100), seen=20)
    yield Job("`evaluate_students`, every model", f"{children} children by 100 words", work)
    children = inputs.count(2, 1)
    work = partial(wordracer.simulate, children=children, seed=inputs.seed)
    yield Job("`simulate`", f"{children} children by 10 games", work)
    export, size = inputs.school.study_export, f"{len(inputs.school.participants)} children"
    yield Job("`read_export`", size, partial(wordracer.read_export, export))
    yield Job("`evaluate_study`", size, partial(wordracer.evaluate_study, export))
    yield Job("`replay`, with its reading", size, partial(_replay, export))


def _replay(export: Path) -> None:
    wordracer.replay(wordracer.read_export(export))

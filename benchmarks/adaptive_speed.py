"""The speed rows of the student model's table, in CPU time on one thread."""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.adaptive_row import Row
from wordracer.lexicon.pronunciations import pronunciations
from wordracer.lexicon.words import commonest
from wordracer.selection.adaptive import AdaptivePolicy
from wordracer.selection.plan import PlayedRound, Situation
from wordracer.students.adaptive.model import Adaptive
from wordracer.students.evidence import Evidence, Sound


def rows() -> Iterator[Row]:
    model = Adaptive()
    for size in (50, 400, 1400, 5000):
        words = [word for word in commonest(2 * size) if pronunciations(word)][:size]
        for count in (200, 5000):
            took_ms, state_kb = _round(model, words, _record(words, count))
            name = f"Load, update, dump, believe and choose: {size} words, {count} observations"
            limits = ("10 ms", "2 ms") if size == 1400 else ("", "")
            yield Row(name, f"{took_ms:.2f} ms; state {state_kb:.0f} kB", *limits)
    for count, limits in ((5000, ("250 ms", "50 ms")), (50_000, ("", ""))):
        record = _record(words[:1400], count)
        took_ms = _median_ms(lambda record=record: model.update(model.start(), record), 5)
        yield Row(f"Rebuild a child from {count} observations", f"{took_ms:.0f} ms", *limits)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        took_s, peak_mb = pool.apply(_fit, (5000, 600))
    figure = f"{took_s:.1f} s, {peak_mb:.0f} MB"
    yield Row("`fit` on 5,000 children by 600 words", figure, "60 s, 1 GB", "10 s")


def _record(words: list[str], count: int) -> list[Evidence]:
    """Games of twenty scored attempts, a day apart."""
    random, record = np.random.default_rng(0), []
    for number in range(count):
        word, score = words[random.integers(len(words))], float(random.beta(2, 0.7))
        sounds = tuple(Sound(phoneme, score, phoneme) for phoneme in pronunciations(word)[0])
        at_s = 86_400 * (1 + number // 20) + 10.0 * (number % 20)
        record.append(Evidence(word, score=score, sounds=sounds, at_s=at_s))
    return record


def _round(model: Adaptive, words: list[str], record: list[Evidence]) -> tuple[float, float]:
    dumped, policy = model.dump(model.update(model.start(), record[:-1])), AdaptivePolicy()
    played = tuple(PlayedRound(each.word, "right") for each in record[-10:])
    seeds = iter(range(1000))

    def play() -> None:
        state = model.update(model.load(dumped), record[-1:])
        model.dump(state)
        policy.plan(model.believe(state, words, record[-1].at_s), Situation(next(seeds), played))

    return _median_ms(play, 201), len(dumped) / 1000


def _median_ms(work: Callable[[], object], times: int) -> float:
    took = []
    for _ in range(times):
        began = time.process_time()
        work()
        took.append(time.process_time() - began)
    return 1000 * median(took)


def _fit(children: int, size: int) -> tuple[float, float]:
    """The whole command in a new process: reading the table, the held-out check and the fit."""
    from wordracer_services.cli.fit import fit

    random = np.random.default_rng(0)
    loadings = np.column_stack([np.full(size, 1.5), random.normal(0, 0.25, (size, 8))])
    margins = random.normal(size=(children, 9)) @ loadings.T + random.normal(size=size)
    known = margins > random.normal(size=margins.shape)
    with tempfile.TemporaryDirectory() as folder:
        table, header = Path(folder, "answers.csv"), ["child", *commonest(2 * size)[size:]]
        cells = np.column_stack([np.arange(children), known])
        np.savetxt(table, cells, "%d", ",", header=",".join(header), comments="")
        del margins, known, cells
        began = time.process_time()
        with redirect_stdout(sys.stderr):
            fit([table], Path(folder, "population.json"))
        took_s = time.process_time() - began
    return took_s, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

"""Time `word-gpr` beside scikit-learn's regressor, `mrf`, and the reading of tables.

Run: python -m benchmarks.published_models
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Kernel
from threadpoolctl import threadpool_limits

from wordracer.lexicon.curriculum import PAPER_WORDS, curriculum
from wordracer.lexicon.similarity import phoneme_similarity
from wordracer.lexicon.words import commonest
from wordracer.students.answer_tables import read_answers
from wordracer.students.evidence import Evidence
from wordracer.students.gaussian_process import NOISE_VARIANCE
from wordracer.students.model import Floats, StudentModel
from wordracer.students.mrf import Mrf
from wordracer.students.word_gpr import WordGpr
from wordracer.students.word_kernel import WordKernel


class Precomputed(Kernel):
    """The quickest kernel that scikit-learn can be given: a look-up by each word's number."""

    def __init__(self, look_up: Callable[[], Floats]) -> None:
        self.look_up = look_up  # A function, since the regressor would copy an array at each fit.

    def __call__(self, X: Floats, Y: Floats | None = None, eval_gradient: bool = False) -> Floats:
        rows, columns = (each[:, 0].astype(int) for each in (X, X if Y is None else Y))
        return self.look_up()[np.ix_(rows, columns)]

    def diag(self, X: Floats) -> Floats:
        return self.look_up().diagonal()[X[:, 0].astype(int)]

    def is_stationary(self) -> bool:
        return False


def cpu_ms(work: Callable[[], object], budget_s: float) -> float:
    """The median of as many runs as fit, after one to warm the caches."""
    work()
    times = []
    while not times or sum(times) < budget_s:
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return float(np.median(times)) * 1000


def random_answers(words: tuple[str, ...], count: int, seed: int = 0) -> list[Evidence]:
    random = np.random.default_rng(seed)
    asked = random.choice(len(words), count, replace=count > len(words))
    return [Evidence(words[at], score=float(random.random() < 0.6)) for at in asked]


def one_round(model: StudentModel, words: tuple[str, ...], answers: list[Evidence]) -> Callable:
    """Take in the last answer, then give every word's mean and variance."""
    state = model.update(model.start(), answers[:-1])
    model.believe(state, words)
    return lambda: model.believe(model.update(state, answers[-1:]), words)


def from_store(model: StudentModel, words: tuple[str, ...], answers: list[Evidence]) -> Callable:
    """The same from a stored state, as the student-model service has it."""
    stored = model.dump(model.update(model.start(), answers[:-1]))
    return lambda: model.believe(model.update(model.load(stored), answers[-1:]), words)


def peer_round(words: tuple[str, ...], answers: list[Evidence]) -> Callable:
    """The regressor fails on a kernel with negative eigenvalues, so it gets one without, free."""
    values, vectors = np.linalg.eigh(WordKernel(words, phoneme_similarity()).rows(words))
    kernel = vectors * values.clip(0) @ vectors.T
    asked = np.array([[words.index(each.word)] for each in answers], float)
    scores = np.array([each.score for each in answers]) - 0.5
    everything = np.arange(len(words), dtype=float)[:, None]
    peer = GaussianProcessRegressor(
        Precomputed(lambda: kernel), alpha=NOISE_VARIANCE, optimizer=None
    )
    return lambda: peer.fit(asked, scores).predict(everything, return_std=True)


def peer_fails(words: tuple[str, ...], answers: list[Evidence]) -> bool:
    """Whether the regressor's Cholesky factorisation fails on the paper's own kernel."""
    counts = Counter(each.word for each in answers)
    kernel = WordKernel(list(counts), phoneme_similarity()).rows(list(counts))
    noise = np.diag(NOISE_VARIANCE / np.array(list(counts.values())))
    return bool(np.linalg.eigvalsh(kernel + noise)[0] <= 0)


def word_list(count: int) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*PAPER_WORDS, *curriculum(), *commonest(count)]))[:count]


def gpr_lines(sizes: list[tuple[int, int]], budget_s: float) -> Iterator[str]:
    for count, observations in sizes:
        words = word_list(count)
        answers = random_answers(words, observations)
        peer = cpu_ms(peer_round(words, answers), budget_s)
        ours, stored = (
            cpu_ms(work(WordGpr(), words, answers), budget_s) for work in (one_round, from_store)
        )
        yield (
            f"word-gpr, {count} words, {observations} answers: {ours:.3f} ms, {peer / ours:.1f} "
            f"times scikit-learn's {peer:.2f} ms; from a stored state {stored:.3f} ms"
            + peer_fails(words, answers)
            * " (scikit-learn fails unless its kernel is repaired)"
        )


def mrf_lines(count: int, sizes: list[int], children: int) -> Iterator[str]:
    words, began = word_list(count), time.process_time()
    model = Mrf()
    model.believe(model.start(), words)
    yield f"mrf, building the graph of {count} words: {(time.process_time() - began) * 1000:.0f} ms"
    for observations in sizes:
        times = [
            cpu_ms(one_round(model, words, random_answers(words, observations, seed)), 0)
            for seed in range(children)
        ]
        yield (
            f"mrf to convergence, {count} words, {observations} answers: median "
            f"{np.median(times):.1f} ms, slowest of {children} children {max(times):.1f} ms"
        )


def table_lines(children: int, count: int) -> Iterator[str]:
    words = word_list(count)
    marks = np.random.default_rng(0).choice(["0", "1"], (children, count)).tolist()
    wide = [",".join(["child_id", *words])] + [f"{n},{','.join(m)}" for n, m in enumerate(marks)]
    long = ["child,word,correct"] + [
        "\n".join(f"{n},{word},{mark}" for word, mark in zip(words, m, strict=True))
        for n, m in enumerate(marks)
    ]
    for layout, lines in ("wide", wide), ("long", long):
        seconds = cpu_ms(partial(read_answers, "\n".join(lines).encode()), 0) / 1000
        yield f"reading {children} children by {count} words, {layout}: {seconds:.2f} s"


def lines(small: bool) -> Iterator[str]:
    if small:
        yield from gpr_lines([(45, 20)], 0)
        yield from mrf_lines(100, [20], 2)
        yield from table_lines(10, 10)
        return
    games = [(45, 20), (45, 200), (1400, 20), (1400, 200), (400, 5000)]
    yield from gpr_lines(games, 0.3)
    yield from mrf_lines(1400, [5, 20, 200, 5000], 40)
    yield from mrf_lines(5000, [200], 10)
    yield from table_lines(500, 600)
    yield from table_lines(5000, 600)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="a miniature, to see that it runs")
    with threadpool_limits(1):
        for line in lines(parser.parse_args().small):
            print(line, flush=True)


if __name__ == "__main__":
    main()

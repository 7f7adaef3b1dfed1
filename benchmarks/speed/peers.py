"""WordRacer beside its peers: the same work in one run, in CPU time on one thread.

pocketsphinx aligns the words and then their phones. scikit-learn's regressor takes one answer and
gives every word's mean and variance, from a kernel that is worked out and repaired beforehand.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Kernel
from threadpoolctl import threadpool_limits

from benchmarks.speed.inputs import Inputs
from benchmarks.speed.table import markdown, shown
from training.scorer.sphinx import Sphinx
from wordracer.audio.decode import decode
from wordracer.audio.resample import RATE, Samples
from wordracer.evaluation.speechocean import cut_words, read_sentences, set_aside_speakers
from wordracer.lexicon.curriculum import PAPER_WORDS, curriculum
from wordracer.lexicon.pronunciations import pronunciations
from wordracer.lexicon.similarity import phoneme_similarity
from wordracer.lexicon.words import commonest
from wordracer.scoring.local import load_scorer
from wordracer.scoring.result import ExpectedWord
from wordracer.students.evidence import Evidence
from wordracer.students.gaussian_process import NOISE_VARIANCE
from wordracer.students.model import Floats
from wordracer.students.word_gpr import WordGpr
from wordracer.students.word_kernel import WordKernel

Clip = tuple[tuple[ExpectedWord, ...], Samples]
Work = Callable[[], object]
Match = tuple[str, str, list[tuple[Work, Work]]]  # The job, the peer, and each task for both.

GAMES = ((45, 20), (45, 200), (1400, 20), (1400, 200), (400, 2000))  # Words, and answers.
TURN = 10  # The two take turns, so that neither has the quieter half of the run.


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


def peers_table(inputs: Inputs) -> str:
    rows = []
    with threadpool_limits(1):
        for job, peer, tasks in (*_scoring(inputs), *_regression(inputs)):
            _mean_cpu_s(tasks[:1])
            ours_s, theirs_s = _mean_cpu_s(tasks)
            rows.append((job, shown(ours_s), peer, shown(theirs_s), f"{theirs_s / ours_s:.1f}"))
    return markdown(("Job", "WordRacer", "Peer", "Its time", "Times as fast"), rows)


def _mean_cpu_s(tasks: Sequence[tuple[Work, Work]]) -> list[float]:
    totals_s = [0.0, 0.0]
    for start in range(0, len(tasks), TURN):
        for side in (0, 1):
            began_s = time.process_time()
            for both in tasks[start : start + TURN]:
                both[side]()
            totals_s[side] += time.process_time() - began_s
    return [total_s / len(tasks) for total_s in totals_s]


def _scoring(inputs: Inputs) -> Iterator[Match]:
    scorer, sphinx = load_scorer(), Sphinx()
    for name, clips in clip_sets(inputs).items():
        tasks = [
            (
                partial(scorer.score, words, samples),
                partial(sphinx.align, [word.pronunciations[0] for word in words], samples),
            )
            for words, samples in clips
        ]
        seconds = np.mean([len(samples) for _, samples in clips]) / RATE
        yield f"Score {name}, {seconds:.1f} s", "pocketsphinx", tasks


def clip_sets(inputs: Inputs) -> dict[str, list[Clip]]:
    count = inputs.count(100, 8)
    words = [((ExpectedWord(w, pronunciations(w)[:1]),), said) for w, said in inputs.clips(count)]
    padded = [(w, np.pad(said, (int(1.5 * RATE) - len(said), 0), "wrap")) for w, said in words]
    sets = {"a word": words, "a word, with more of the room": padded}
    if inputs.corpora and not inputs.miniature:
        sets |= _speechocean(inputs.corpora, count)
    return sets


def _speechocean(corpora: Path, count: int) -> dict[str, list[Clip]]:
    sentences = read_sentences(corpora)
    aside = set_aside_speakers(sentences)
    cuts = [
        ((ExpectedWord(cut.word.word, (cut.word.phones,)),), cut.samples)
        for cut in cut_words(sentences, sorted(aside)[::6])
    ]
    spoken = [
        (tuple(ExpectedWord(w.word, (w.phones,)) for w in s.words), decode(s.file))
        for s in [s for s in sentences if s.speaker in aside][::10][: count // 4]
    ]
    joined = (sum((w for w, _ in spoken[:7]), ()), np.concatenate([s for _, s in spoken[:7]]))
    return {
        "a word cut out of a sentence": cuts[:: max(1, len(cuts) // count)],
        "a sentence": spoken,
        "seven sentences": [joined] * 3,
    }


def _regression(inputs: Inputs) -> Iterator[Match]:
    chance, model = np.random.default_rng(inputs.seed), WordGpr()
    for count, answered in GAMES[: 1 if inputs.miniature else None]:
        words = tuple(dict.fromkeys([*PAPER_WORDS, *curriculum(), *commonest(count)]))[:count]
        asked = chance.choice(count, answered, replace=answered > count)
        answers = [Evidence(words[at], score=float(chance.random() < 0.6)) for at in asked]
        state, peer = model.update(model.start(), answers[:-1]), _regressor(words, asked, answers)
        model.believe(state, words)

        def ours(stored: bytes | None, state=state, words=words, last=answers[-1:]) -> None:
            model.believe(model.update(model.load(stored) if stored else state, last), words)

        job, times = f"`word-gpr`, {count} words, {answered} answers", 4000 // answered
        yield job, "scikit-learn", [(partial(ours, None), peer)] * times
        stored = partial(ours, model.dump(state))
        yield f"{job}, from a stored state", "scikit-learn", [(stored, peer)] * times


def _regressor(words: tuple[str, ...], asked: np.ndarray, answers: list[Evidence]) -> Work:
    """It fails on a kernel with negative eigenvalues, as the paper's has."""
    values, vectors = np.linalg.eigh(WordKernel(words, phoneme_similarity()).rows(words))
    kernel = vectors * values.clip(0) @ vectors.T
    scores = np.array([each.score for each in answers]) - 0.5
    everything = np.arange(len(words), dtype=float)[:, None]
    peer = GaussianProcessRegressor(
        Precomputed(lambda: kernel), alpha=NOISE_VARIANCE, optimizer=None
    )
    return lambda: peer.fit(everything[asked], scores).predict(everything, return_std=True)

"""`word-gpr`: a Gaussian process over words that are alike in sound and meaning."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordracer.errors import WordRacerError
from wordracer.lexicon.pronunciations import normal_spelling
from wordracer.lexicon.similarity import phoneme_similarity
from wordracer.students.evidence import Evidence
from wordracer.students.gaussian_process import Posterior, solve
from wordracer.students.model import Belief, Floats
from wordracer.students.tally import Tally, TallyModel, count_in, shows_knowledge
from wordracer.students.word_kernel import PRIOR_VARIANCE, WordKernel
from wordracer.tables.read import Source

MAX_PAIRS = 25_000_000  # Of an answered word with any word: 200 MB.


def word_score(evidence: Evidence) -> float:
    """The paper observes the mean of the phonemes' scores."""
    if evidence.sounds and not (evidence.other_word or evidence.by_adult):
        return sum(sound.score for sound in evidence.sounds) / len(evidence.sounds)
    return float(evidence.score)


class _Solved(NamedTuple):
    words: tuple[str, ...]
    kernel: WordKernel
    wanted: NDArray[np.intp] | slice  # The kernel's column for each of the words.
    posterior: Posterior


class _SolvedTally(Tally):
    """A tally that remembers its posterior, so that the next answer need only correct it."""

    solved: _Solved | None = None


class WordGpr(TallyModel):
    def __init__(self, similarity: Source | None = None) -> None:
        self._similarity = phoneme_similarity(similarity)
        self._kernel = lru_cache(8)(self._make_kernel)

    def observations(self, evidence: Evidence) -> Iterable[tuple[str, float]]:
        if shows_knowledge(evidence):
            yield normal_spelling(evidence.word), word_score(evidence)

    def update(self, state: Tally, evidence: Sequence[Evidence]) -> Tally:
        tally, solved = _SolvedTally(state), getattr(state, "solved", None)
        for item in evidence:
            for word, score in self.observations(item):
                solved = solved and _corrected(solved, word, score, word in tally)
                count_in(tally, word, score)
        tally.solved = solved
        return tally

    def believe(self, state: Tally, words: Sequence[str], now_s: float = 0.0) -> Belief:
        words = tuple(words)
        mean, variance = self.posterior(state, words)
        return Belief(words, np.minimum(np.maximum(mean, 0.0), 1.0), np.maximum(variance, 0.0))

    def posterior(self, state: Tally, words: tuple[str, ...]) -> tuple[Floats, Floats]:
        """Each word's mean and variance, neither yet clipped."""
        solved = getattr(state, "solved", None)
        if not solved or not (solved.words is words or solved.words == words):
            solved = self._solve(state, words)
            if isinstance(state, _SolvedTally):
                state.solved = solved
        return solved.posterior.mean[solved.wanted], solved.posterior.variance[solved.wanted]

    def _solve(self, state: Tally, words: tuple[str, ...]) -> _Solved:
        if len(state) * (len(state) + len(words)) > MAX_PAIRS:
            raise WordRacerError(
                f"{len(state):,} different words answered and {len(words):,} to predict are too "
                "many for a Gaussian process. Give fewer, or choose the adaptive model."
            )
        kernel, wanted = self._kernel(words)
        answered, column = list(state), kernel.column
        rows = kernel.rows(answered)
        if others := [word for word in answered if word not in column]:
            rows = np.hstack([rows, WordKernel(others, self._similarity).rows(answered)])
            column = column | {word: at for at, word in enumerate(others, len(column))}
        observed = np.array([column[word] for word in answered], np.intp)
        posterior = solve(rows, observed, state.values(), PRIOR_VARIANCE)
        if others:  # The kernel's rows are too short to correct it.
            posterior = posterior._replace(factors=None)
        return _Solved(words, kernel, wanted, posterior)

    def _make_kernel(self, words: tuple[str, ...]) -> tuple[WordKernel, NDArray[np.intp] | slice]:
        spellings = [normal_spelling(word) for word in words]
        kernel = WordKernel(list(dict.fromkeys(spellings)), self._similarity)
        if len(kernel.words) == len(words):
            return kernel, slice(len(words))
        return kernel, np.array([kernel.column[word] for word in spellings], np.intp)


def _corrected(solved: _Solved, word: str, score: float, repeat: bool) -> _Solved | None:
    words, kernel, wanted, before = solved
    if word not in kernel.column:
        return None
    after = before.after(kernel.column[word], kernel.row(word), score, repeat)
    return _Solved(words, kernel, wanted, after) if after else None

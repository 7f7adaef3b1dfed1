"""`gpr-bkt`: Bayesian knowledge tracing of each word, starting from `word-gpr`'s estimate.

Corbett and Anderson (1995), "Knowledge tracing: modeling the acquisition of procedural knowledge".
Spaulding et al. (2018) propose the pairing. The rates are customary values, and are not fitted.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

from wordracer.lexicon.pronunciations import normal_spelling
from wordracer.students.evidence import Evidence
from wordracer.students.fingerprint import fingerprint_of
from wordracer.students.gaussian_process import NOISE_VARIANCE
from wordracer.students.model import Belief
from wordracer.students.tally import shows_knowledge, yes_or_no
from wordracer.students.word_gpr import WordGpr, word_score
from wordracer.tables.read import Source

GUESS, SLIP = 0.1, 0.1
LEARN_BY_TRYING, LEARN_BY_HEARING, FORGET = 0.05, 0.25, 0.02


class Trace(NamedTuple):
    """One word's history, as the weight of each path from how it began to how it is now.

    Tracing is linear in the starting chance, which can so be filled in later, when other words
    have told more about it.
    """

    first_score: float | None = None  # Of an answer given before any teaching.
    stayed_unknown: float = 1.0
    learned: float = 0.0
    forgot: float = 0.0
    stayed_known: float = 1.0

    def after(self, evidence: Evidence) -> "Trace":
        first, if_unknown, if_known, learn = self.first_score, 1.0, 1.0, LEARN_BY_HEARING
        if shows_knowledge(evidence):
            score = word_score(evidence)
            guess = 1 / evidence.choices if evidence.choices > 1 else GUESS
            if_unknown = score * guess + (1 - score) * (1 - guess)
            if_known = score * (1 - SLIP) + (1 - score) * SLIP
            first, learn = score if self == Trace() else first, LEARN_BY_TRYING
        paths = []
        for unknown, known in (self.stayed_unknown, self.learned), (self.forgot, self.stayed_known):
            change = unknown * if_unknown * learn - known * if_known * FORGET
            paths += [unknown * if_unknown - change, known * if_known + change]
        total = sum(paths)
        return Trace(first, *(path / total for path in paths))

    def known(self, at_first: float) -> float:
        known = (1 - at_first) * self.learned + at_first * self.stayed_known
        return known / (known + (1 - at_first) * self.stayed_unknown + at_first * self.forgot)


Traces = dict[str, Trace]


class GprBkt:
    def __init__(self, similarity: Source | None = None) -> None:
        self._gpr = WordGpr(similarity)

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(self) + self._gpr.fingerprint

    def start(self, age_months: float | None = None) -> Traces:
        return {}

    def update(self, state: Traces, evidence: Sequence[Evidence]) -> Traces:
        traces = dict(state)
        for item in evidence:
            word = normal_spelling(item.word)
            traces[word] = traces.get(word, Trace()).after(item)
        return traces

    def believe(self, state: Traces, words: Sequence[str], now_s: float = 0.0) -> Belief:
        firsts = {w: (1, t.first_score) for w, t in state.items() if t.first_score is not None}
        mean, variance = self._gpr.posterior(firsts, tuple(words))
        known = mean.clip(0, 1)
        for at, word in enumerate(map(normal_spelling, words)):
            if (trace := state.get(word)) is not None:
                start = mean[at]
                if trace.first_score is not None:
                    # Take the word's own answer out again, since the trace counts it.
                    pull = min(variance[at] / NOISE_VARIANCE, 0.99)
                    start = (start - pull * trace.first_score) / (1 - pull)
                known[at] = trace.known(min(max(start, 0.05), 0.95))
        return yes_or_no(words, GUESS + known * (1 - SLIP - GUESS), known=known)

    def dump(self, state: Traces) -> bytes:
        return json.dumps(state, separators=(",", ":")).encode()

    def load(self, dumped: bytes) -> Traces:
        return {word: Trace(*trace) for word, trace in json.loads(dumped).items()}

"""`mrf` and `frequency` combined: the two ways of Grover et al. (2019), and their future work."""

from abc import abstractmethod
from collections.abc import Callable, Sequence

import numpy as np

from wordracer.students.frequency import FrequencyFit
from wordracer.students.model import Belief, Floats
from wordracer.students.mrf import propagate
from wordracer.students.semantic_graph import GraphWords, SemanticGraphs
from wordracer.students.tally import Tally, TallyModel, mean_scores, yes_or_no

_WEIGHTS = np.linspace(0.025, 0.975, 20)


class _Ensemble(TallyModel):
    def __init__(self, graph_words: GraphWords = None) -> None:
        self._graphs = SemanticGraphs(graph_words)

    def believe(self, state: Tally, words: Sequence[str], now_s: float = 0.0) -> Belief:
        seen, scores = self._graphs.observe(state, words), mean_scores(state)
        known, from_neighbours = propagate(seen)
        fit = FrequencyFit(scores)

        def learned_weight() -> float:
            by_meaning = from_neighbours[seen.graph.nodes(scores)]
            return mixing_weight(np.array(list(scores.values())), by_meaning, fit.left_out())

        chances = self._combine(known[seen.wanted], fit.chances(words), learned_weight)
        return yes_or_no(words, chances)

    @abstractmethod
    def _combine(self, mrf: Floats, frequency: Floats, weight: Callable[[], float]) -> Floats: ...


class Product(_Ensemble):
    """The two as independent sources: Eq. 8."""

    def _combine(self, mrf: Floats, frequency: Floats, weight: Callable[[], float]) -> Floats:
        frequency = frequency.clip(1e-9, 1 - 1e-9)
        return mrf * frequency / (mrf * frequency + (1 - mrf) * (1 - frequency))


class Mixture(_Ensemble):
    """Their mean."""

    def _combine(self, mrf: Floats, frequency: Floats, weight: Callable[[], float]) -> Floats:
        return (mrf + frequency) / 2


class Weighted(_Ensemble):
    """A mixture leaning to whichever better predicts each of the child's answers from the rest."""

    def _combine(self, mrf: Floats, frequency: Floats, weight: Callable[[], float]) -> Floats:
        return frequency + weight() * (mrf - frequency)


def mixing_weight(scores: Floats, first: Floats, second: Floats) -> float:
    """The posterior mean of the weight on `first`, from a uniform prior: 0.5 with no scores."""
    mixed = (second + _WEIGHTS[:, None] * (first - second)).clip(1e-6, 1 - 1e-6)
    fit = np.log(mixed) @ scores + np.log1p(-mixed) @ (1 - scores)
    return float(np.average(_WEIGHTS, weights=np.exp(fit - fit.max())))

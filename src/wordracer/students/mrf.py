"""`mrf`: a Markov random field in which words of like meaning tend to be known together."""

from collections.abc import Sequence

import numpy as np

from wordracer.students.belief_propagation import chance, incoming, log_odds
from wordracer.students.model import Belief, Floats
from wordracer.students.semantic_graph import GraphWords, ObservedGraph, SemanticGraphs
from wordracer.students.tally import Tally, TallyModel, yes_or_no


def propagate(seen: ObservedGraph) -> tuple[Floats, Floats]:
    """Each node's chance of being known, and that chance from its neighbours' messages alone.

    An edge's potential is exp(−(1 − cos)) if its ends agree and exp(−cos) if not. Grover, Park and
    Breazeal (2019), "A semantics-based model for predicting children's vocabulary", IJCAI.
    """
    graph = seen.graph
    own = np.zeros(len(graph.node))
    own[seen.observed] = log_odds(seen.scores)
    live = seen.reachable()[graph.ends[0]]
    heard = incoming(own, graph.ends.compress(live, axis=1), 2 * graph.cosines[live] - 1)
    return chance(own + heard), chance(heard)


class Mrf(TallyModel):
    """`extras["connected"]` is 0 for a word with no path to evidence, which stays at 0.5."""

    def __init__(self, graph_words: GraphWords = None) -> None:
        self._graphs = SemanticGraphs(graph_words)

    def believe(self, state: Tally, words: Sequence[str], now_s: float = 0.0) -> Belief:
        seen = self._graphs.observe(state, words)
        known, _ = propagate(seen)
        return yes_or_no(words, known[seen.wanted], connected=seen.connected())

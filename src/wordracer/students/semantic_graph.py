"""The graph of Grover, Park and Breazeal (2019): lemmas, joined at a cosine of 0.6 or more."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from wordracer.lexicon.words import commonest, lemma, unit_vectors
from wordracer.students.model import Floats
from wordracer.students.tally import Tally
from wordracer.students.word_lists import Words, read_words

Nodes = NDArray[np.intp]
GraphWords = Words | None

LEAST_COSINE = 0.6
COMMON_WORDS = 1000
_ROWS_AT_A_TIME = 512

_lemma = lru_cache(50_000)(lemma)


@dataclass(frozen=True)
class Graph:
    """Edge e joins `ends[0, e]` and `ends[1, e]`."""

    node: dict[str, int]
    vectors: NDArray[np.float32]
    ends: Nodes
    cosines: NDArray[np.float32]
    component: Nodes

    def with_words(self, words: Iterable[str]) -> "Graph":
        new = [each for each in dict.fromkeys(map(_lemma, words)) if each not in self.node]
        if not new:
            return self
        node = self.node | {each: at for at, each in enumerate(new, len(self.node))}
        vectors = np.vstack([self.vectors, unit_vectors(new)])
        ends, cosines = [self.ends], [self.cosines]
        for start in range(len(self.node), len(node), _ROWS_AT_A_TIME):
            stop = start + _ROWS_AT_A_TIME
            block = vectors[start:stop] @ vectors[:stop].T
            later, earlier = np.nonzero(np.tril(block >= LEAST_COSINE, start - 1))
            ends.append(np.array([later + start, earlier]))
            cosines.append(block[later, earlier])
        edges = np.hstack(ends)
        return Graph(node, vectors, edges, np.concatenate(cosines), _components(edges, len(node)))

    def nodes(self, words: Iterable[str]) -> Nodes:
        return np.array([self.node[_lemma(word)] for word in words], np.intp)


def _components(ends: Nodes, count: int) -> Nodes:
    """For each node, the lowest node that it has a path to."""
    lowest = np.arange(count)
    while not np.array_equal(lowest[ends[0]], lowest[ends[1]]):
        np.minimum.at(lowest, ends.ravel(), lowest[ends[::-1]].ravel())
        lowest = lowest[lowest]
    return lowest


_EMPTY = Graph(
    {}, unit_vectors([]), np.empty((2, 0), np.intp), np.empty(0, np.float32), np.empty(0, np.intp)
)


@dataclass(frozen=True)
class ObservedGraph:
    graph: Graph
    wanted: Nodes  # The node of each word to predict.
    observed: Nodes  # Each once, though "cat" and "cats" were both answered.
    scores: Floats  # Of the observed.

    def reachable(self) -> NDArray[np.bool_]:
        """Whether each node has a path to any evidence."""
        touched = np.zeros(len(self.graph.node), bool)
        touched[self.graph.component[self.observed]] = True
        return touched[self.graph.component]

    def connected(self) -> Floats:
        """1 for each wanted word with a path to any evidence, else 0."""
        return self.reachable()[self.wanted].astype(float)


class SemanticGraphs:
    """Graphs over a base list, the words to predict and those that a child has answered."""

    def __init__(self, graph_words: GraphWords = None) -> None:
        base = commonest(COMMON_WORDS) if graph_words is None else read_words(graph_words)
        self._base = _EMPTY.with_words(base)
        self._over = lru_cache(8)(self._make)

    def observe(self, tally: Tally, words: Sequence[str]) -> ObservedGraph:
        graph, wanted = self._over(tuple(words))
        graph = graph.with_words(tally)
        observed, group = np.unique(graph.nodes(tally), return_inverse=True)
        counts, totals = np.array(list(tally.values()), float).reshape(-1, 2).T
        scores = np.bincount(group, totals) / np.bincount(group, counts)
        return ObservedGraph(graph, wanted, observed, scores)

    def _make(self, words: tuple[str, ...]) -> tuple[Graph, Nodes]:
        graph = self._base.with_words(words)
        return graph, graph.nodes(words)

"""The baselines of Grover et al. (2019) that copy the answer to the nearest word answered."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from wordracer.lexicon.pronunciations import normal_spelling
from wordracer.lexicon.similarity import EditDistances
from wordracer.lexicon.words import lemma, unit_vectors
from wordracer.students.model import Belief, Floats
from wordracer.students.semantic_graph import GraphWords, SemanticGraphs
from wordracer.students.tally import PRIOR, SimpleModel, Tally, TallyModel, yes_or_no
from wordracer.students.word_kernel import rows_to_keep

Distances = Callable[[str], Floats]  # From one word to each word of a list.


def _nearest(scores: Mapping[str, float], words: Sequence[str], distances: Distances) -> Floats:
    """The mean score of the answered words that tie for nearest."""
    least, ties, totals = np.full(len(words), 1e9), np.zeros(len(words)), np.zeros(len(words))
    for word, score in scores.items():
        apart = distances(word)
        stays, counts = apart >= least, apart <= least
        ties, totals = ties * stays + counts, totals * stays + counts * score
        least = np.minimum(least, apart)
    return np.where(ties > 0, totals / np.maximum(ties, 1), PRIOR)


@lru_cache(4)
def _meaning_distances(words: tuple[str, ...]) -> Distances:
    spellings = np.array([normal_spelling(word) for word in words], str)
    vectors = unit_vectors([lemma(word) for word in words])

    @lru_cache(rows_to_keep(words))
    def distances(word: str) -> Floats:
        cosines = vectors @ unit_vectors([lemma(word)])[0]
        apart = np.where(cosines == 0, np.inf, 1.0 - cosines)  # A word with no vector is near none.
        return np.where(spellings == word, -1.0, apart)

    return distances


@lru_cache(4)
def _spelling_distances(words: tuple[str, ...]) -> Distances:
    spellings = EditDistances([list(map(ord, normal_spelling(word))) for word in words])

    @lru_cache(rows_to_keep(words))
    def distances(word: str) -> Floats:
        return spellings.to(list(map(ord, word)))

    return distances


class GloveNeighbour(SimpleModel):
    """Nearest by the cosine of the lemmas' vectors."""

    def chances(self, scores: Mapping[str, float], words: Sequence[str]) -> Floats:
        return _nearest(scores, words, _meaning_distances(tuple(words)))


class Phonetic(SimpleModel):
    """Nearest by the Levenshtein distance of the spellings."""

    def chances(self, scores: Mapping[str, float], words: Sequence[str]) -> Floats:
        return _nearest(scores, words, _spelling_distances(tuple(words)))


class GraphNeighbour(TallyModel):
    """Nearest by steps in the semantic graph; ties are averaged over all shortest paths."""

    def __init__(self, graph_words: GraphWords = None) -> None:
        self._graphs = SemanticGraphs(graph_words)

    def believe(self, state: Tally, words: Sequence[str], now_s: float = 0.0) -> Belief:
        seen = self._graphs.observe(state, words)
        count = len(seen.graph.node)
        paths, totals = np.zeros(count), np.zeros(count)
        paths[seen.observed], totals[seen.observed] = 1, seen.scores
        origin, target = seen.graph.ends.ravel(), seen.graph.ends[::-1].ravel()
        while (outward := ((reached := paths > 0)[origin] & ~reached[target])).any():
            totals += np.bincount(target[outward], totals[origin[outward]], count)
            paths += np.bincount(target[outward], paths[origin[outward]], count)
        known = np.where(reached, totals / np.maximum(paths, 1), PRIOR)
        return yes_or_no(words, known[seen.wanted], connected=seen.connected())

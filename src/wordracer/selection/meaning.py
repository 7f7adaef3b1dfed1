"""Which known word another is closest to in meaning."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from wordracer.lexicon.words import unit_vectors

RELATED = 0.5  # The cosine from which a teacher would see the link.


def closest(words: Sequence[str], known: Sequence[str]) -> list[tuple[str | None, float]]:
    """For each word, another from `known` if one is related, and the highest cosine."""
    if not words or not known:
        return [(None, 0.0)] * len(words)
    cosines = np.array([*map(_vector, words)]) @ np.array([*map(_vector, known)]).T
    cosines[cosines > 0.9999] = 0  # A word is no neighbour of itself.
    nearest = zip(cosines.argmax(axis=1).tolist(), cosines.max(axis=1).tolist(), strict=True)
    return [(known[at] if cosine >= RELATED else None, cosine) for at, cosine in nearest]


@lru_cache(maxsize=6000)
def _vector(word: str) -> NDArray[np.float32]:
    vector: NDArray[np.float32] = unit_vectors([word])[0]
    return vector

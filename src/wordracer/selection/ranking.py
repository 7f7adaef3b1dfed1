"""Small steps that the policies share."""

import numpy as np

from wordracer.students.model import Belief, Floats

NEARLY_KNOWN = 0.3  # The chance at which a demonstration is worth most.


def extra(belief: Belief, name: str, otherwise: Floats | None = None) -> Floats:
    """One of the belief's extras; for a model without it, `otherwise` or zeros."""
    if name in belief.extras:
        return belief.extras[name]
    return np.zeros(len(belief.words)) if otherwise is None else otherwise


def best(worth: Floats, count: int) -> list[int]:
    """The positions of the highest values, highest first."""
    count = min(count, len(worth))
    top = np.sort(np.argpartition(-worth, count - 1)[:count]) if count else np.arange(0)
    ranked: list[int] = top[np.argsort(-worth[top], kind="stable")].tolist()
    return ranked


def teaching_worth(chance: Floats) -> Floats:
    """Highest for a word nearly known: a known one wastes the turn, a far one is not learned."""
    chance = np.clip(chance, 0.01, 0.99)
    worth: Floats = (1 - chance) * chance ** (NEARLY_KNOWN / (1 - NEARLY_KNOWN))
    return worth

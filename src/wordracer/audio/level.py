"""How loudly a child usually speaks, which tells their voice from the others in the room."""

from collections.abc import Sequence
from statistics import median_low

RECENT_ATTEMPTS = 5


def usual_level_db(levels: Sequence[float]) -> float | None:
    """The usual level, from those of the child's attempts, oldest first; None before the first.

    The lower median, so that one shout does not raise it.
    """
    return median_low(levels[-RECENT_ATTEMPTS:]) if levels else None

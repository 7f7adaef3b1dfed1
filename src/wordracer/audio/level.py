"""How loudly a child usually speaks, which tells their voice from the others in the room."""

from collections.abc import Sequence
from statistics import median, median_high

RECENT_ATTEMPTS = 6
SAME_VOICE_DB = 8.0


def usual_level_db(levels: Sequence[float]) -> float | None:
    """The usual level, from those of the child's attempts, oldest first; None before the first.

    Give it every level that an attempt reports, scored or not. A word that was turned away as too
    far off reports one too, so a child who turns quieter is heard again after four attempts at
    most, while two shouts, or a far voice at every other attempt, change nothing.
    """
    if not levels:
        return None
    recent = levels[-RECENT_ATTEMPTS:]
    # The first level stands in for those to come, or one far voice after it would outvote it.
    anchor = median_high([*recent, *[levels[0]] * (RECENT_ATTEMPTS - len(recent))])
    return median(level for level in recent if abs(level - anchor) <= SAME_VOICE_DB)

"""What the weeks between games do to a belief."""

import math

import numpy as np

from wordracer.students.adaptive.population import Change
from wordracer.students.answer_tables import MONTH_S
from wordracer.students.model import Floats

SITTING_GAP_S = 3600.0  # A shorter silence changes nothing.
_LONGEST_MONTHS = 18.0  # Growth is not carried further than it was seen.
_SOUND_FADING = 0.25  # A month.


def abilities_after(abilities: Floats, change: Change, seconds: float) -> Floats:
    """The general ability grows and spreads, and the others return toward their prior."""
    months = min(seconds / MONTH_S, _LONGEST_MONTHS)
    size = abilities.shape[1]
    kept = np.full(size + 1, math.exp(-change.fading * months))
    kept[[0, -2, -1]] = 1  # The general ability, the lead of understanding, the row of means.
    after: Floats = abilities * np.outer(kept, kept[:-1])
    after[:-1].flat[:: size + 1] += 1 - kept[:-1] ** 2
    after[0, 0] += change.drift * months
    after[-1, 0] = _grown(after[-1, 0], change.growth * months)
    return after


def _grown(ability: float, growth: float) -> float:
    """Above the mean, growth slows as 1 / (1 + ability): older children gain less in a month."""
    if ability + growth <= 0:
        return ability + growth
    return math.sqrt((1 + max(ability, 0)) ** 2 + 2 * (growth + min(ability, 0))) - 1


def sounds_after(sounds: Floats, seconds: float) -> Floats:
    return sounds * math.exp(-_SOUND_FADING * min(seconds / MONTH_S, _LONGEST_MONTHS))

"""The policies of Spaulding et al. (2018): ask the least certain word, teach the least known."""

import random
from collections import Counter

import numpy as np

from wordracer.errors import WordRacerError
from wordracer.selection.plan import Plan, Situation
from wordracer.students.model import Belief, Floats
from wordracer.students.phoneme_gpr import phoneme_shares

_RUNNERS_UP = 3
_TEACHING = "The robot says it, as the word least likely to be said well."


def chance_of_ringing(rounds_played: int) -> float:
    return min(0.2 + 0.03 * rounds_played, 1.0)


class WordLed:
    """Chooses by each word's own mean and variance."""

    def plan(self, belief: Belief, situation: Situation) -> Plan:
        asking = "It is the word that the game is least sure about."
        return _plan(belief.words, belief.mean, belief.variance, situation, asking)


class PhonemeLed:
    """Chooses by the mean and variance of each word's phonemes."""

    def plan(self, belief: Belief, situation: Situation) -> Plan:
        if belief.phoneme_mean is None or belief.phoneme_variance is None:
            raise WordRacerError(
                "The phoneme-led policy needs a model that follows sounds. "
                "Choose phoneme-gpr or adaptive."
            )
        shares = phoneme_shares(belief.words)
        mean, variance = shares @ belief.phoneme_mean, shares @ belief.phoneme_variance
        asking = "It has the sounds that the game is least sure about."
        return _plan(belief.words, mean, variance, situation, asking)


def _plan(
    words: tuple[str, ...], mean: Floats, variance: Floats, situation: Situation, asking: str
) -> Plan:
    played = situation.played
    rings = random.Random(f"{situation.seed}:{len(played)}").random() < chance_of_ringing(
        len(played)
    )
    # A missed word can be taught, but no word is taught twice, or asked twice, while others wait.
    uses = Counter(each.word for each in played if not rings or each.turn in ("shown", "unscored"))
    # Rounded, so that ties go to the first in the list on every machine.
    figure = (mean if rings else -variance).round(9)
    order = np.lexsort((figure, np.array([uses.get(word, 0) for word in words])))
    best, *runners_up = (words[at] for at in order[: 1 + _RUNNERS_UP])
    return Plan(best, rings, _TEACHING if rings else asking, tuple(runners_up))

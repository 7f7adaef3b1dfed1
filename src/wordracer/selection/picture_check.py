"""The adaptive picture check: which word to ask next, and when the estimate is sure enough."""

from random import Random

import numpy as np

from wordracer.selection.plan import Plan, Situation
from wordracer.selection.ranking import best, extra
from wordracer.students.model import Belief

SURE_WITHIN = 0.07  # The standard error of the share of the list that the child understands.
LEAST_QUESTIONS = 10  # Fewer could not tell a run of bad luck, or a stale belief, from the truth.
_SHORTLIST = 4


class PictureCheckPolicy:
    """One of the few most telling words, so that classmates do not all get the same check."""

    def plan(self, belief: Belief, situation: Situation) -> Plan:
        worth = extra(belief, "choice_information", belief.variance)
        last_asked = {each.word: number for number, each in enumerate(situation.played, 1)}
        asked = np.array([last_asked.get(word, 0) for word in belief.words])
        # A word comes again only when every word has been asked.
        shortlist = best(np.where(asked > 0, -asked, worth), _SHORTLIST)
        close = [at for at in shortlist if not asked[at] and worth[at] >= 0.9 * worth[shortlist[0]]]
        word = Random(f"{situation.seed} {len(situation.played)}").choice(close or shortlist[:1])
        return Plan(
            belief.words[word],
            robot_rings=False,
            reason="This word's answer tells the most about what the child understands.",
            runners_up=tuple(belief.words[at] for at in shortlist if at != word),
            enough=sure_enough(belief, situation),
        )


def sure_enough(belief: Belief, situation: Situation, within: float = SURE_WITHIN) -> bool:
    """Whether to stop: every word is answered, or the standard error is no more than `within`."""
    answered = {each.word for each in situation.played if each.turn in ("right", "missed")}
    if answered.issuperset(belief.words):
        return True
    return len(answered) >= LEAST_QUESTIONS and standard_error(belief, len(answered)) <= within


def standard_error(belief: Belief, answers: int) -> float:
    """Of the share of the words understood. A model that cannot tell gets a random sample's."""
    if "understand_level_sd" not in belief.extras:
        return 0.5 / float(np.sqrt(max(answers, 1)))
    each_word = belief.extras["understand_variance"].mean() / len(belief.words)
    return float(np.sqrt(belief.extras["understand_level_sd"].mean() ** 2 + each_word))

"""A researcher's own model, policy and scorer."""

from tests.support.studies import said
from wordracer.selection.plan import Plan
from wordracer.students.tally import SimpleModel

ENTRY_POINTS = f"""
[wordracer.models]
by-length = {__name__}:ByLength
[wordracer.policies]
hardest = {__name__}:Hardest
[wordracer.scorers]
constant = {__name__}:Constant
"""


class ByLength(SimpleModel):
    def chances(self, scores, words):
        return [scores.get(word, 1 / len(word)) for word in words]


class Hardest:
    def plan(self, belief, situation):
        return Plan(belief.words[belief.mean.argmin()], False, "It looks hardest.")


class Constant:
    version = "constant 1"

    def score(self, words, samples, dialect=""):
        return said(words[0].word, words[0].pronunciations[0], 0.9)

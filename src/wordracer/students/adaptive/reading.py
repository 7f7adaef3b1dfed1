"""What a piece of evidence says, allowing for guesses and for the scorer's own errors."""

from wordracer.scoring.verdict import RIGHT
from wordracer.students.adaptive.probit import CEILING, LUCK
from wordracer.students.evidence import Evidence

UNDERSTANDING_LEAD = 0.9  # How far understanding a word runs ahead of saying it, in probits.
# The variance added by what a word's curve cannot see: which wrong pictures stand beside it.
CHOICE_NOISE = 1.0
FALSE_ACCEPT, FALSE_REJECT = 0.05, 0.05
# The scorer's scores at and beyond which an attempt is taken as wrong, and as right.
_SURELY_WRONG, _SURELY_RIGHT = RIGHT - 0.25, RIGHT + 0.25


def _by_scorer(evidence: Evidence) -> bool:
    """A table's answers have no sounds, and are taken as they stand."""
    return bool(evidence.sounds or evidence.other_word) and not evidence.by_adult


def rightness(score: float) -> float:
    """How far a score of the scorer's counts as a right answer."""
    if score >= _SURELY_RIGHT:
        return 1.0
    return (
        (score - _SURELY_WRONG) / (_SURELY_RIGHT - _SURELY_WRONG) if score > _SURELY_WRONG else 0.0
    )


def read_answer(evidence: Evidence) -> tuple[float, float, float]:
    """The outcome, and the chance of a right one for a child without the word and with it."""
    if evidence.kind == "chose":
        return evidence.score, 1 / evidence.choices if evidence.choices > 1 else LUCK, CEILING
    if evidence.kind == "used":
        return 1.0, LUCK, CEILING
    score = 0.0 if evidence.other_word else evidence.score
    if _by_scorer(evidence):
        return rightness(score), FALSE_ACCEPT, 1 - FALSE_REJECT
    return score, LUCK, CEILING

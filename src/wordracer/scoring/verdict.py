"""From a score to the strict record and the lenient point."""

from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from wordracer.lexicon.norms import MASTERY_YEAR
from wordracer.scoring.patterns import SoundError, find_errors
from wordracer.scoring.result import Score, WordScore

RIGHT = 0.65  # The least score of a sound that counts as right.
DEFAULT_AGE_MONTHS = 48

# The age by which nine children in ten have left a pattern behind: Lowe (2000), ALPHA norms.
GONE_BY_MONTHS = {
    "final_consonant_deletion": 48,
    "fronting": 60,
    "cluster_reduction": 72,
    "stopping": 72,
    "gliding": 72,
}
# Near misses outside those patterns, usual until the end of the year in which the consonant is
# mastered: lisps, "fum" for thumb, and L or R after a vowel turning into a vowel.
_WEAK = (None, "AH", "UH", "UW", "OW", "AO")
_NEAR_MISSES: dict[str, tuple[str | None, ...]] = {
    "TH": ("F", "S"), "DH": ("V", "Z"), "S": ("TH",), "Z": ("DH",), "SH": ("S",), "ZH": ("Z",),
    "CH": ("SH", "S"), "JH": ("ZH", "Z"), "L": _WEAK, "R": _WEAK, "ER": _WEAK[1:],
}  # fmt: skip

Outcome = Literal["correct", "incorrect", "other_word", "unscored"]


@dataclass(frozen=True)
class Leniency:
    age_months: float | None = None
    allowed: frozenset[str] = frozenset()  # Patterns that an adult allows at any age.
    strict: bool = False
    target_sounds: frozenset[str] = frozenset()  # Always judged strictly.
    pass_mark: float | None = None  # In place of all the above: the sounds' least mean score.


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome  # The strict record.
    point: bool


def is_right(phoneme_score: float) -> bool:
    return phoneme_score >= RIGHT


def overall(words: tuple[WordScore, ...]) -> Score:
    """The mean of the words' scores, accepted only if nothing is wrong in any of them."""
    accepted = all(
        not word.other_word
        and not word.sound_added
        and all(is_right(sound.score) for sound in word.phonemes)
        for word in words
    )
    return Score(sum(word.score for word in words) / len(words), accepted, words)


def word_errors(word: WordScore) -> tuple[SoundError, ...]:
    return find_errors([(sound.phoneme, sound.heard) for sound in word.phonemes])


def judge(score: Score, leniency: Leniency) -> Verdict:
    """A recognisable word wins the point if each of its errors is usual or allowed."""
    if score.score is None:
        return Verdict("unscored", False)
    if any(word.other_word for word in score.words):
        return Verdict("other_word", False)
    return Verdict("correct" if score.accepted else "incorrect", _wins_point(score, leniency))


def _wins_point(score: Score, leniency: Leniency) -> bool:
    sound_scores = [sound.score for word in score.words for sound in word.phonemes]
    if leniency.pass_mark is not None:
        return fmean(sound_scores) >= leniency.pass_mark
    if score.accepted:
        return True
    if leniency.strict or any(word.sound_added for word in score.words):
        return False
    errors = [error for word in score.words for error in word_errors(word)]
    # A scorer may find a sound wrong without naming another, and that cannot be forgiven.
    all_named = len(errors) >= sum(not is_right(each) for each in sound_scores)
    return bool(errors) and all_named and all(_is_forgiven(error, leniency) for error in errors)


def _is_forgiven(error: SoundError, leniency: Leniency) -> bool:
    if error.phoneme in leniency.target_sounds:
        return False
    age = DEFAULT_AGE_MONTHS if leniency.age_months is None else leniency.age_months
    if error.pattern and (error.pattern in leniency.allowed or age < GONE_BY_MONTHS[error.pattern]):
        return True
    if error.heard not in _NEAR_MISSES.get(error.phoneme, ()):
        return False
    consonant = "R" if error.phoneme == "ER" else error.phoneme
    dropped_onset = error.heard is None and error.position == "initial"
    return age < 12 * (MASTERY_YEAR[consonant] + 1) and not dropped_onset

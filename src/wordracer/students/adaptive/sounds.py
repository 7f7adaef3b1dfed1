"""How likely a child is to say each phoneme right: age norms, corrected by what was heard."""

from functools import cache, lru_cache

import numpy as np

from wordracer.lexicon.norms import MASTERY_YEAR
from wordracer.lexicon.phonemes import PHONEMES, VOWELS
from wordracer.students.model import Floats

USUAL_AGE_MONTHS = 60.0
ATTEMPT_VARIANCE = 0.1  # Of one judgement of a sound, around the child's chance with it.
# Sounds that children tend to get wrong together: by gliding, fronting, stopping or devoicing.
_FAMILIES = (
    "R ER", "R ER L", "K G NG", "S Z", "TH DH", "SH ZH CH JH", "F V", "F V TH DH S Z SH ZH",
    "B D G V DH Z ZH JH", " ".join(sorted(VOWELS)),
)  # fmt: skip


@lru_cache(maxsize=256)
def norms(age_months: float | None) -> tuple[Floats, Floats]:
    """Each phoneme's chance before any evidence, and the standard deviation of that chance.

    Nine children in ten have a consonant by the middle of its year of mastery.
    """
    age_years = min(max(USUAL_AGE_MONTHS if age_months is None else age_months, 24), 96) / 12
    years = np.array(
        [MASTERY_YEAR.get(phoneme, 4 if phoneme == "ER" else 2) for phoneme in PHONEMES]
    )
    log_odds = np.minimum(2.2 + 0.8 * (age_years - years - 0.5), 4.0)
    chance = 1 / (1 + np.exp(-log_odds))
    return chance, np.maximum(0.6 * np.sqrt(chance * (1 - chance)), 0.11)


def sound_beliefs(age_months: float | None, tries: Floats, right: Floats) -> tuple[Floats, Floats]:
    """The mean and variance of each phoneme's chance, by Gaussian process regression."""
    prior, sd = norms(age_months)
    precision = _inverse_correlation() / np.outer(sd, sd) + np.diag(tries / ATTEMPT_VARIANCE)
    covariance = np.linalg.inv(precision)
    mean = np.clip(prior + covariance @ (right - tries * prior) / ATTEMPT_VARIANCE, 0.02, 0.995)
    return mean, np.minimum(np.diag(covariance), mean * (1 - mean))


@cache
def _inverse_correlation() -> Floats:
    member = np.array([[each in family.split() for family in _FAMILIES] for each in PHONEMES])
    covariance = 0.3 + 0.4 * (member.astype(float) @ member.T) + np.eye(len(PHONEMES))
    sd = np.sqrt(np.diag(covariance))
    inverse: Floats = np.linalg.inv(covariance / np.outer(sd, sd))
    return inverse

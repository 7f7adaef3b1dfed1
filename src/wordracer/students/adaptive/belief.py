"""Reads a belief about a list of words from a child's state."""

from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordracer.students.adaptive.passing_time import (
    SITTING_GAP_S,
    abilities_after,
    sounds_after,
)
from wordracer.students.adaptive.population import Change
from wordracer.students.adaptive.probit import CEILING, LUCK, normal_cdf, normal_density
from wordracer.students.adaptive.reading import CHOICE_NOISE
from wordracer.students.adaptive.sounds import sound_beliefs
from wordracer.students.adaptive.state import (
    COLUMNS,
    LIFT,
    MET_AT_S,
    OBSERVED,
    RECOGNISED,
    TAUGHT,
    TIE,
    VARIANCE,
    ChildState,
)
from wordracer.students.adaptive.words import NOISE, WordList
from wordracer.students.answer_tables import MONTH_S
from wordracer.students.model import Belief, Floats

PICTURES = 4


class _Skill(NamedTuple):
    """Saying, or understanding, each word."""

    chance: Floats
    variance: Floats
    slope: Floats  # Of the chance, by the child's command of the word.
    # How far a unit of precision about the word would cut the squared error of all the chances.
    leverage: Floats
    level_sd: (
        Floats  # Averages to the abilities' part in the standard deviation of the mean chance.
    )


def read_belief(
    state: ChildState, words: tuple[str, ...], listed: WordList, change: Change, now_s: float
) -> Belief:
    abilities, sounds = state.abilities, state.sounds
    records = _records(state, listed, change, max(now_s, state.at_s))
    loadings = listed.loadings * records[TIE, :, None].astype(np.float32)
    offset, own = listed.ease + records[LIFT], records[VARIANCE]
    if state.at_s and (seconds := now_s - state.at_s) > SITTING_GAP_S:
        offset = offset + (loadings - listed.loadings) @ abilities[-1]
        abilities, loadings = abilities_after(abilities, change, seconds), listed.loadings.copy()
        sounds = sounds_after(sounds, seconds)
    knows = _skill(abilities, loadings, offset, own, NOISE)
    loadings[:, -1] = 1
    understands = _skill(abilities, loadings, offset, own, NOISE + CHOICE_NOISE)

    phoneme_mean, phoneme_variance = sound_beliefs(state.age_months, *sounds)
    clarity, clarity_variance = _clarity(listed, phoneme_mean, phoneme_variance, sounds[0].any())
    reach = (CEILING - LUCK) * clarity
    mean = LUCK + reach * knows.chance
    variance = reach**2 * knows.variance + (knows.chance**2 + knows.variance) * clarity_variance

    unproven = 1 - records[RECOGNISED]
    understand = np.maximum(1 - unproven * (1 - understands.chance), mean)
    choice_reach = CEILING - 1 / PICTURES
    extras = {
        "understand": understand,
        "understand_variance": unproven * understands.variance,
        "understand_level_sd": understands.level_sd,
        "information": _information(knows, LUCK, reach) + clarity_variance * knows.chance,
        "choice_information": unproven * _information(understands, 1 / PICTURES, choice_reach),
        "times_observed": records[OBSERVED],
        "times_taught": records[TAUGHT],
        "clarity": clarity,
    }
    variance = np.minimum(variance, mean * (1 - mean))
    return Belief(words, mean, variance, extras, phoneme_mean, phoneme_variance)


def _records(state: ChildState, listed: WordList, change: Change, now_s: float) -> Floats:
    """A row for each column of the state's records, faded to now."""
    count = len(listed.spellings)
    rows = np.fromiter(map(state.rows.get, listed.spellings, repeat(-1)), np.intp, count)
    met = np.flatnonzero(rows >= 0)
    known, usual = state.records.take(rows[met], axis=0).T, listed.variance[met]
    seconds = np.where(known[MET_AT_S], now_s - known[MET_AT_S], 0)
    months = np.where(seconds > SITTING_GAP_S, seconds / MONTH_S, 0)
    kept = np.exp(-change.fading * months)
    # The lift and the slack in the tie fade together: their sum is the word's own part.
    known[LIFT] *= kept
    known[TIE] = 1 + kept * (known[TIE] - 1)
    known[VARIANCE] = usual + kept * kept * (known[VARIANCE] - usual)
    known[RECOGNISED] *= kept

    records = np.zeros((COLUMNS, count))
    records[TIE], records[VARIANCE] = 1, listed.variance
    records[:, met] = known
    return records


def _skill(
    abilities: Floats, loadings: NDArray[Any], offset: Floats, own: Floats, noise: float
) -> _Skill:
    single = abilities.astype(np.float32)
    covariances = loadings @ single[:-1]
    doubt = own + np.einsum("wa,wa->w", covariances, loadings)
    total = doubt + noise
    scale = np.sqrt(total)
    margin = (offset + loadings @ single[-1]) / scale
    chance, slope = normal_cdf(margin), normal_density(margin) / scale
    # Sheppard's formula, exact for an even chance and close elsewhere.
    variance = chance * (1 - chance) * np.arcsin(doubt / total) * (2 / np.pi)

    effects = loadings * slope[:, None].astype(np.float32)
    on_others = np.einsum("wa,wa->w", covariances @ (effects.T @ effects), covariances)
    with_total = slope * (covariances @ effects.sum(axis=0))
    level_sd = with_total / np.sqrt(max(with_total.sum(), 1e-12))
    return _Skill(chance, variance, slope, on_others + (slope * own) ** 2, level_sd)


def _information(skill: _Skill, guess: float, reach: Floats | float) -> Floats:
    """By how much an answer is expected to cut the squared error, summed over the words."""
    right = guess + reach * skill.chance
    information: Floats = (reach * skill.slope) ** 2 / (right * (1 - right)) * skill.leverage
    return information


def _clarity(listed: WordList, mean: Floats, variance: Floats, heard: Any) -> tuple[Floats, Floats]:
    """The chance of getting all of a word's sounds right, and its variance.

    A checklist credits a word however it sounds, so this waits until the child has been heard.
    """
    if not heard:
        return np.ones(len(listed.sounds)), np.zeros(len(listed.sounds))
    terms = np.array([np.log(mean), variance / (mean * mean + variance)], np.float32)
    log_clarity, relative_variance = (terms @ listed.sounds.T).astype(float)
    clarity = np.exp(log_clarity)
    return clarity, clarity * clarity * relative_variance

"""Folds evidence into a child's state, by assumed density filtering.

An answer is one rank-one update of the abilities and a few scalars of its word, so it costs the
same however long the child's record is.
"""

import math
from collections.abc import Sequence

import numpy as np

from wordracer.lexicon.phonemes import PHONEME_INDEX
from wordracer.students.adaptive.passing_time import (
    SITTING_GAP_S,
    abilities_after,
    sounds_after,
)
from wordracer.students.adaptive.population import Change
from wordracer.students.adaptive.probit import PEAK_DENSITY, surprise
from wordracer.students.adaptive.reading import CHOICE_NOISE, read_answer, rightness
from wordracer.students.adaptive.sounds import ATTEMPT_VARIANCE, norms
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
from wordracer.students.adaptive.words import NOISE, Word, Words
from wordracer.students.answer_tables import MONTH_S
from wordracer.students.evidence import Evidence

# In probits. No open data shows teaching, so these are judgements that later answers overrule.
DEMONSTRATION_GAIN, DEMONSTRATION_VARIANCE = 0.6, 0.4
PRACTICE_GAIN, PRACTICE_VARIANCE = 0.2, 0.03
_SOUND_MEMORY = 0.95  # What is left of a sound's earlier tries after each new one.
_SCORER_WEIGHT = 0.7  # Of its judgement of a sound, beside an adult's.
_STORY_WEIGHT = 0.1  # A story shows only words that the child knows, so it says little of level.
_STORY_MARGIN = 1.7  # Yet each of those words counts as known.
# Anyone can have a gap or a pet word. An answer that goes against a surer belief than this widens
# it first, or the answer would be put down to a slip however often it came.
_SUREST_MARGIN = 2.5

Record = list[float]


class Fold:
    """One update's working copy of a state. Scalars are Python's, which are faster singly."""

    def __init__(self, state: ChildState, words: Words, change: Change) -> None:
        self._before, self._words, self._change = state, words, change
        self._at_s = state.at_s
        self._abilities = state.abilities.copy()
        self._tries, self._right = state.sounds.tolist()
        chance, sd = norms(state.age_months)
        self._prior_tries = (ATTEMPT_VARIANCE / sd**2).tolist()
        self._prior_right = (chance * ATTEMPT_VARIANCE / sd**2).tolist()
        self._records: dict[str, Record] = {}
        self._answered: dict[str, Word] = {}  # In this sitting.
        self._sitting_began_earlier = True

    def run(self, evidence: Sequence[Evidence]) -> ChildState:
        words = self._words.each([each.word for each in evidence])
        for each, word in zip(evidence, words, strict=True):
            if each.at_s > self._at_s:
                if self._at_s and each.at_s - self._at_s > SITTING_GAP_S:
                    self._end_sitting(each.at_s - self._at_s)
                self._at_s = each.at_s
            if each.kind == "shown":
                self._demonstrate(self._meet(word))
                continue
            clarity = self._hear(each) if each.sounds and not each.other_word else 1.0
            if not each.just_heard:
                self._answer(each, word, clarity)
        return self._state()

    def _record(self, word: Word) -> Record:
        if (record := self._records.get(word.spelling)) is None:
            row = self._before.rows.get(word.spelling)
            if row is None:
                record = [0.0, 1.0, word.variance, 0.0, 0.0, 0.0, 0.0]
            else:
                record = self._before.records[row].tolist()
            self._records[word.spelling] = record
        return record

    def _meet(self, word: Word) -> Record:
        """The word's record, faded by the time since the child last met it."""
        record = self._record(word)
        if record[MET_AT_S] and (seconds := self._at_s - record[MET_AT_S]) > SITTING_GAP_S:
            kept = math.exp(-self._change.fading * seconds / MONTH_S)
            record[LIFT] *= kept
            record[VARIANCE] = word.variance + kept * kept * (record[VARIANCE] - word.variance)
            record[RECOGNISED] *= kept
        record[MET_AT_S] = self._at_s
        return record

    @staticmethod
    def _demonstrate(record: Record) -> None:
        effect = 1 / (1 + 0.5 * record[TAUGHT])  # Each one that has not taken promises less.
        record[LIFT] += DEMONSTRATION_GAIN * effect
        record[VARIANCE] += DEMONSTRATION_VARIANCE * effect
        record[TAUGHT] += 1

    def _hear(self, evidence: Evidence) -> float:
        """Count the sounds, and return the chance there had been of saying them all right."""
        tries, right, clarity = self._tries, self._right, 1.0
        prior_tries, prior_right = self._prior_tries, self._prior_right
        weight = 1.0 if evidence.by_adult else _SCORER_WEIGHT
        for sound in evidence.sounds:
            index = PHONEME_INDEX[sound.phoneme]
            clarity *= (right[index] + prior_right[index]) / (tries[index] + prior_tries[index])
            score = sound.score if evidence.by_adult else rightness(sound.score)
            tries[index] = _SOUND_MEMORY * tries[index] + weight
            right[index] = _SOUND_MEMORY * right[index] + weight * score
        return clarity

    def _answer(self, evidence: Evidence, word: Word, clarity: float) -> None:
        record = self._meet(word)
        self._answered[word.spelling] = word
        outcome, guess, ceiling = read_answer(evidence)
        # A miss that the child's weak sounds explain says little of the word.
        self._observe(evidence, word, record, outcome, guess, (ceiling - guess) * clarity)
        record[OBSERVED] += 1
        if evidence.kind == "chose":
            record[RECOGNISED] *= outcome
            return
        if outcome >= 0.5:
            record[TAUGHT] = 0.0
        if evidence.other_word:
            record[RECOGNISED] = 0.0
        elif evidence.sounds:  # "Wabbit" is wrong, but shows that the child knows what it is.
            record[RECOGNISED] = (
                0.9 * sum([s.score for s in evidence.sounds]) / len(evidence.sounds)
            )
            record[LIFT] += PRACTICE_GAIN * outcome / record[OBSERVED]
            record[VARIANCE] += PRACTICE_VARIANCE

    def _observe(
        self,
        evidence: Evidence,
        word: Word,
        record: Record,
        outcome: float,
        guess: float,
        reach: float,
    ) -> None:
        abilities, chose = self._abilities, evidence.kind == "chose"
        lift, tie, own = record[LIFT], record[TIE], record[VARIANCE]
        direction = word.loadings if tie == 1 and not chose else word.loadings * tie
        if chose:
            direction[-1] = 1
        moved = abilities.dot(direction)  # Each ability's covariance with it, then its mean.
        covariances = moved[:-1]
        shared, from_abilities = float(covariances.dot(direction)), moved.item(-1)

        command = word.ease + lift + from_abilities
        total = shared + own + NOISE + CHOICE_NOISE * chose
        if (outcome - 0.5) * command < 0 < (widening := (command / _SUREST_MARGIN) ** 2 - total):
            own, total = own + widening, total + widening
        scale = math.sqrt(total)
        margin = command / scale
        chance = guess + reach * 0.5 * math.erfc(-margin * math.sqrt(0.5))
        slope = reach * PEAK_DENSITY * math.exp(-0.5 * margin * margin)
        pull, bend = surprise(outcome, margin, chance, slope)
        pull, bend = pull / scale, (1.0 if bend > 1 else bend if bend > -0.5 else -0.5) / total

        weight = _STORY_WEIGHT if evidence.kind == "used" else 1.0
        shrink = moved * (weight * bend)
        shrink[-1] = -weight * pull
        abilities -= shrink[:, None].dot(covariances[None])

        # The same answer, as a Gaussian observation of the word's command given the abilities.
        rest = 1 / (1 - bend * (shared + own))
        kept = 1 / (1 + own * bend * rest)
        lead = abilities.item(-1) if chose else 0.0
        target = bend * (lift + from_abilities - lead) + pull
        record[LIFT] = kept * (lift + own * target * rest)
        record[TIE], record[VARIANCE] = kept * tie, kept * own
        if evidence.kind == "used":
            least = _STORY_MARGIN * scale - word.ease - kept * from_abilities
            record[LIFT] = max(record[LIFT], least)

    def _end_sitting(self, seconds: float) -> None:
        """Tie the sitting's words to the abilities again, so that they grow with the child."""
        if self._sitting_began_earlier:
            self._sitting_began_earlier, spellings = False, list(self._before.rows)
            loose = np.flatnonzero(self._before.records[:, TIE] != 1)
            for word in self._words.each(spellings[row] for row in loose):
                self._answered[word.spelling] = word
        if self._answered:
            loadings = np.array([word.loadings for word in self._answered.values()])
            means = np.einsum("wa,a->w", loadings, self._abilities[-1]).tolist()
            for word, mean in zip(self._answered.values(), means, strict=True):
                record = self._record(word)
                record[LIFT] += (record[TIE] - 1) * mean
                record[TIE] = 1.0
            self._answered.clear()
        self._abilities = abilities_after(self._abilities, self._change, seconds)
        sounds = sounds_after(np.array([self._tries, self._right]), seconds)
        self._tries, self._right = sounds.tolist()

    def _state(self) -> ChildState:
        before, rows = self._before, self._before.rows.copy()
        changed = [rows.setdefault(spelling, len(rows)) for spelling in self._records]
        records = np.concatenate(
            [before.records, np.empty((len(rows) - len(before.rows), COLUMNS))]
        )
        records[changed] = np.reshape(list(self._records.values()), (-1, COLUMNS))
        sounds = np.array([self._tries, self._right])
        return ChildState(before.age_months, self._at_s, self._abilities, sounds, rows, records)

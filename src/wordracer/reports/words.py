"""What a child was seen to do with each word, and apart from that what the model infers.

A picture is *named* even if a sound was wrong, but not if the word was only repeated. It is
*learned* if the robot taught it before the child had named it, and they named it over twelve hours
later. Pointing to it, and using it in a story, are counted apart.

The cut-offs for "known" and "sure" are judgements, and have not been checked against real children.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from wordracer.reports.answers import Answer, Tally
from wordracer.selection.ranking import extra
from wordracer.students.model import Belief, Floats

Standing = Literal["known", "nearly", "unknown"]
Sureness = Literal["sure", "fairly sure", "unsure"]

KNOWN, NEARLY = 0.75, 0.35  # Chances of naming the picture.
_SURE_SD, _FAIRLY_SURE_SD = 0.17, 0.3  # Of that chance.
_NIGHT_S = 12 * 3600


@dataclass
class Observed:
    named: Tally = field(default_factory=Tally)  # By the scorer's judgement.
    named_to_adult: Tally = field(default_factory=Tally)
    chosen: Tally = field(default_factory=Tally)
    used: int = 0
    taught: int = 0
    first_named_s: float | None = None
    first_taught_s: float | None = None  # Only if the child had never named it.
    learned_s: float | None = None
    latest_right: bool | None = None  # Of naming it.

    @property
    def asked(self) -> bool:
        """Whether the child has shown anything of it. Being taught shows nothing."""
        return self.latest_right is not None or bool(self.chosen.tries or self.used)

    def note(self, answer: Answer) -> None:
        if answer.kind == "shown":
            self.taught += 1
            if self.first_named_s is None and self.first_taught_s is None:
                self.first_taught_s = answer.at_s
        elif answer.kind == "used":
            self.used += 1
        elif answer.kind == "chose":
            self.chosen.add(answer.has_word)
        elif not answer.just_heard:
            self._note_naming(answer)

    def _note_naming(self, answer: Answer) -> None:
        self.latest_right = right = answer.has_word
        (self.named_to_adult if answer.by_adult else self.named).add(right)
        if right and self.first_named_s is None:
            self.first_named_s = answer.at_s
        lasted = self.first_taught_s is not None and answer.at_s > self.first_taught_s + _NIGHT_S
        if right and lasted and self.learned_s is None:
            self.learned_s = answer.at_s


class Inferred(NamedTuple):
    standing: Standing
    chance: float  # Of naming the picture, however clearly.
    understanding: float  # The chance of knowing what the word means.
    sureness: Sureness


def observe(answers: Iterable[Answer]) -> dict[str, Observed]:
    words: defaultdict[str, Observed] = defaultdict(Observed)
    for answer in answers:
        words[answer.word].note(answer)
    return dict(words)


def naming(belief: Belief, observed: Mapping[str, Observed]) -> tuple[Floats, Floats]:
    """The chance of naming each picture, however clearly, and the variance of that chance.

    A model predicts saying a word well, so a sound that the child cannot say yet is taken out.
    "Wabbit" then shows only in understanding, which stands in where the last try was the word.
    """
    clarity = extra(belief, "clarity", np.ones(len(belief.words)))
    chance, variance = np.clip(belief.mean / clarity, 0, 1), belief.variance / clarity**2
    named = [word in observed and observed[word].latest_right is True for word in belief.words]
    raised = np.array(named) & (extra(belief, "understand") > chance)
    chance = np.where(raised, extra(belief, "understand"), chance)
    variance = np.where(raised, extra(belief, "understand_variance"), variance)
    return chance, np.minimum(variance, chance * (1 - chance))


def infer(belief: Belief, observed: Mapping[str, Observed]) -> dict[str, Inferred]:
    chances, variances = naming(belief, observed)
    understanding = np.maximum(extra(belief, "understand"), chances)
    figures = np.array([chances, understanding, np.sqrt(variances)]).T.tolist()
    return {
        word: Inferred(_standing(chance), chance, understood, _sureness(sd))
        for word, (chance, understood, sd) in zip(belief.words, figures, strict=True)
    }


def by_standing(inferred: Mapping[str, Inferred]) -> dict[Standing, list[str]]:
    """Each list runs from the likeliest word to the least."""
    lists: dict[Standing, list[str]] = {"known": [], "nearly": [], "unknown": []}
    for word in sorted(inferred, key=lambda word: -inferred[word].chance):
        lists[inferred[word].standing].append(word)
    return lists


def _standing(chance: float) -> Standing:
    return "known" if chance >= KNOWN else "nearly" if chance >= NEARLY else "unknown"


def _sureness(sd: float) -> Sureness:
    return "sure" if sd < _SURE_SD else "fairly sure" if sd < _FAIRLY_SURE_SD else "unsure"

"""The default policy: ask the child what tells the most, and teach what is nearly known."""

from collections import Counter
from random import Random

import numpy as np

from wordracer.selection.meaning import closest
from wordracer.selection.plan import Plan, PlayedRound, Situation
from wordracer.selection.ranking import best, extra, teaching_worth
from wordracer.students.model import Belief, Floats

SUCCESS = 0.75  # The share of their turns that a child should win.
RETURN_GAP = 4  # Rounds between teaching a word and coming back to it.
_RUNNERS_UP = 3
_SHORTLIST = 12
_KNOWN_NEIGHBOURS = 40
_VARIETY = 0.15  # How far chance may lower a word's worth, so that no two games are alike.
# How fast a question loses worth as its chance falls below the one wanted, and rises above it.
_TOO_HARD, _TOO_EASY = 25, 6
_REVIEW_ALLOWANCE = 0.15  # A taught word is asked though it is this much too hard.
_SECOND_LESSON = 1.3  # A word taught once is worth finishing; after that its worth falls.
_SOUND_LESSON = 0.1  # The worth of a known word with a weak sound, beside a new word's.
_ALREADY_RIGHT = 0.1  # A word that the child has shown they know waits for those not yet tried.


class AdaptivePolicy:
    def plan(self, belief: Belief, situation: Situation) -> Plan:
        random = Random(f"{situation.seed} {len(situation.played)}")
        rings = random.random() < ring_chance(belief, situation.played)
        choice = _Choice(belief, situation.played, random)
        questions = choice.questions()
        word, reason = choice.lesson() if rings else (questions[0], choice.why_ask(questions[0]))
        runners_up = [belief.words[index] for index in questions if index != word]
        return Plan(belief.words[word], rings, reason, tuple(runners_up[:_RUNNERS_UP]))


def ring_chance(belief: Belief, played: tuple[PlayedRound, ...]) -> float:
    """Higher when the child leads and has words to learn. The first round is the child's."""
    turns = [each.turn for each in played]
    lead = turns.count("right") - turns.count("shown")
    if not turns or lead < 0 or turns[-2:] == ["shown", "shown"]:
        return 0.0
    to_learn = min(4 * float(np.mean(belief.mean < SUCCESS)), 1)
    return min(0.2 + 0.25 * to_learn + 0.4 * lead, 0.9)


def wanted_chance(played: tuple[PlayedRound, ...]) -> float:
    """Rises with each miss and falls with each success, to hold the share near SUCCESS."""
    turns = [each.turn for each in played[-30:] if each.turn in ("right", "missed")]
    behind = SUCCESS * len(turns) - turns.count("right")
    return min(max(SUCCESS + 0.15 * behind, 0.2), 0.92)


class _Choice:
    """One round's view of the words."""

    def __init__(self, belief: Belief, played: tuple[PlayedRound, ...], random: Random) -> None:
        self._belief, self._wanted = belief, wanted_chance(played)
        self._chance = np.clip(belief.mean, 0, 1)
        self._taught = extra(belief, "times_taught").copy()
        draws = np.frombuffer(random.randbytes(len(belief.words)), np.uint8)
        self._appeal = 1 - _VARIETY / 255 * draws
        self._barred_in = np.zeros(len(belief.words))  # The round that bars a word, from 1.
        times = Counter(each.word for each in played)
        latest = {each.word: (number, each.turn) for number, each in enumerate(played, 1)}
        for index in [at for at, word in enumerate(belief.words) if word in latest]:
            number, turn = latest[belief.words[index]]
            self._taught[index] = 0 if turn == "right" else max(self._taught[index], 1)
            too_soon = len(played) - number < RETURN_GAP
            if turn == "right" or too_soon or times[belief.words[index]] > 1:
                self._barred_in[index] = number

    def questions(self) -> list[int]:
        """The most telling of the words that are about as easy as is wanted."""
        information = np.maximum(extra(self._belief, "information", self._belief.variance), 0)
        review = self._taught > 0
        worth = 0.01 + information / max(information.max(), 1e-12) + review
        excess = self._chance - self._wanted
        shortfall = np.maximum(-excess - _REVIEW_ALLOWANCE * review, 0)
        worth *= np.exp(-_TOO_HARD * shortfall - _TOO_EASY * np.maximum(excess, 0))
        return self._best(worth, _RUNNERS_UP + 1)

    def why_ask(self, index: int) -> str:
        chance = f"chance about {min(max(round(self._chance[index] * 10), 1), 9)} in 10"
        if self._taught[index]:
            return f"The robot taught this word earlier, so it is time to ask it ({chance})."
        if self._wanted > 0.85:
            return f"After a miss, this is a word to succeed with ({chance})."
        return f"Of the words within reach, this one's answer tells the most ({chance})."

    def lesson(self) -> tuple[int, str]:
        """A word that the child nearly knows, near one that they do."""
        words, clarity = self._belief.words, extra(self._belief, "clarity", np.ones(1))
        knows = np.minimum(self._chance / clarity, 1)
        observed = extra(self._belief, "times_observed") > 0
        # "Wabbit" counts as a miss, but that child does not need the word taught again.
        new_word = teaching_worth(knows) * np.where(observed, clarity, 1)
        weak_sound = _SOUND_LESSON * knows * (1 - clarity)
        worth = np.maximum(new_word, weak_sound)
        worth[observed & (knows >= SUCCESS)] *= _ALREADY_RIGHT
        worth *= np.where(self._taught > 0, _SECOND_LESSON / np.maximum(self._taught, 1), 1)

        shortlist = self._best(worth, _SHORTLIST)
        surest = best((knows + observed) * (knows >= SUCCESS), _KNOWN_NEIGHBOURS)
        known = [words[at] for at in surest if knows[at] >= SUCCESS]
        neighbours = closest([words[at] for at in shortlist], known)
        nearness = np.zeros(len(words))
        nearness[shortlist] = [1 + max(cosine, 0) for _, cosine in neighbours]
        index = self._best(worth * nearness, 1)[0]

        if self._taught[index]:
            return index, "The robot taught this word earlier, and comes back to it after a gap."
        if weak_sound[index] > new_word[index]:
            return index, "The child knows this word, but it has a sound that they find hard."
        if knows[index] >= SUCCESS:
            return index, "The child seems to know every word left, and this is the least sure."
        neighbour, _ = neighbours[shortlist.index(index)]
        near = f", and it is related to “{neighbour}”, which they know" if neighbour else ""
        if knows[index] < 0.15:
            return index, f"This is the easiest of the words still to learn{near}."
        return index, f"The child nearly knows this word{near}."

    def _best(self, worth: Floats, count: int) -> list[int]:
        """A barred word comes only after every free one, and the longest barred comes first."""
        return best(np.where(self._barred_in > 0, -self._barred_in, worth * self._appeal), count)

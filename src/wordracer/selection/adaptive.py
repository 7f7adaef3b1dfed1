"""The default policy: ask the child what tells the most, and teach what is nearly known."""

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
_VARIETY = 0.15  # How far chance may lower a word's worth, so that no two games are alike.


class AdaptivePolicy:
    def plan(self, belief: Belief, situation: Situation) -> Plan:
        random = Random(f"{situation.seed} {len(situation.played)}")
        choice = _Choice(belief, situation.played, random)
        questions = choice.questions()
        if random.random() < ring_chance(belief, situation.played):
            (word, reason), rings = choice.lesson(), True
        else:
            word, reason, rings = questions[0], choice.why_ask(questions[0]), False
        runners_up = [belief.words[index] for index in questions if index != word]
        return Plan(belief.words[word], rings, reason, tuple(runners_up[:_RUNNERS_UP]))


def ring_chance(belief: Belief, played: tuple[PlayedRound, ...]) -> float:
    """Higher when the child leads and has words to learn; never when the robot is ahead."""
    turns = [each.turn for each in played]
    lead = turns.count("right") - turns.count("shown")
    if not turns or lead < 0 or turns[-2:] == ["shown", "shown"]:
        return 0.0
    to_learn = min(float(np.mean(belief.mean < SUCCESS)) * 4, 1)
    return min(0.15 + 0.15 * to_learn + 0.1 * lead, 0.7)


class _Choice:
    """One round's view of the words."""

    def __init__(self, belief: Belief, played: tuple[PlayedRound, ...], random: Random) -> None:
        self._belief, self._played = belief, played
        self._chance = np.clip(belief.mean, 0, 1)
        self._observed = extra(belief, "times_observed")
        self._taught = extra(belief, "times_taught").copy()
        draws = np.frombuffer(random.randbytes(len(belief.words)), np.uint8)
        # A word that is not free to be played is worth less than any that is.
        self._appeal = 1 - _VARIETY / 255 * draws
        self._wait = np.zeros(len(belief.words))
        for word, rounds in _rounds_of(played).items():
            if word not in belief.words:
                continue
            index, since = belief.words.index(word), len(played) - 1 - rounds[-1]
            turn = played[rounds[-1]].turn
            self._taught[index] = max(self._taught[index], 1) if turn != "right" else 0
            if turn == "right" or since < RETURN_GAP or len(rounds) > 1:
                self._wait[index] = 1 + rounds[-1]

    def questions(self) -> list[int]:
        """The most telling of the words that are easy enough to keep the child succeeding."""
        information = extra(self._belief, "information", self._belief.variance)
        worth = information / max(information.max(), 1e-12) + (self._taught > 0)
        chance = self._chance + 0.15 * (self._taught > 0)
        shortfall = np.maximum(self._least_chance() - chance, 0)
        return self._best((worth + 0.01) * np.exp(-25 * shortfall), _RUNNERS_UP + 1)

    def why_ask(self, index: int) -> str:
        chance = f"about {min(max(round(self._chance[index] * 10), 1), 9)} in 10"
        if self._taught[index]:
            return f"The robot taught this word earlier, so it is time to ask it (chance {chance})."
        if self._least_chance() > 0.85:
            return f"After some misses, this is a word to succeed with (chance {chance})."
        return f"Of the words within reach, this one's answer tells the most (chance {chance})."

    def lesson(self) -> tuple[int, str]:
        """A word that the child nearly knows, near one that they do."""
        chance = self._chance
        worth = teaching_worth(chance) / np.maximum(self._taught, 1)
        shortlist = self._best(worth, _SHORTLIST)
        known = [i for i in best(chance + (self._observed > 0), 40) if chance[i] >= SUCCESS]
        words = self._belief.words
        neighbours = closest([words[i] for i in shortlist], [words[i] for i in known])
        bonus = np.zeros(len(words))
        bonus[shortlist] = [1 + 0.3 * cosine for _, cosine in neighbours]
        index = self._best(worth * bonus, 1)[0]
        if self._taught[index]:
            return index, "The robot taught this word earlier, and comes back to it after a gap."
        if chance[index] >= SUCCESS:
            return index, "The child seems to know the words left, and this is the least sure."
        reason = "The child nearly knows" if chance[index] > 0.15 else "The child is nearest to"
        neighbour, _ = neighbours[shortlist.index(index)]
        near = f", and it is related to “{neighbour}”, which they know" if neighbour else ""
        return index, f"{reason} this word{near}."

    def _least_chance(self) -> float:
        """Rises with each miss and falls with each success, to hold the share near SUCCESS."""
        turns = [each.turn for each in self._played[-20:] if each.turn in ("right", "missed")]
        behind = SUCCESS * len(turns) - turns.count("right")
        return min(max(SUCCESS + 0.15 * behind, 0.35), 0.92)

    def _best(self, worth: Floats, count: int) -> list[int]:
        """When no word is free, the one played longest ago."""
        return best(np.where(self._wait > 0, -self._wait, worth * self._appeal), count)


def _rounds_of(played: tuple[PlayedRound, ...]) -> dict[str, list[int]]:
    rounds: dict[str, list[int]] = {}
    for number, each in enumerate(played):
        rounds.setdefault(each.word, []).append(number)
    return rounds

"""One simulated child at the tablet, playing through the game's real rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wordracer.evaluation.learners import Learner
from wordracer.game import events
from wordracer.game.deck import Card
from wordracer.game.state import Game, Observation
from wordracer.game.step import step, wanted_round
from wordracer.lexicon.norms import MASTERY_YEAR
from wordracer.scoring.result import PhonemeScore, Score, WordScore
from wordracer.scoring.verdict import overall
from wordracer.selection.plan import Policy, Situation
from wordracer.students.model import StudentModel

_CUE_S = 1.5
_SPEECH_S = 1.5
_REACTION_S = 2.2  # The median, for a word that the child knows.
_GUESS_S = 5.0  # A child who cannot name the picture waits this long, and then has a go.
_USUAL_ERRORS = {"R": "W", "L": "W", "TH": "F", "DH": "D", "SH": "S", "CH": "T", "S": "TH"}


@dataclass(frozen=True)
class Voice:
    """How a child's words come out of the scorer. By default both are perfect."""

    unmastered: frozenset[str] = frozenset()
    scorer_error: float = 0.0  # The share of right words that it rejects, and of wrong it accepts.

    @classmethod
    def of_a_preschooler(cls, random: np.random.Generator) -> "Voice":
        late = (
            sound for sound in _USUAL_ERRORS if random.random() < MASTERY_YEAR[sound] / 10 - 0.3
        )
        return cls(frozenset(late), scorer_error=0.05)

    def score(self, card: Card, recalled: bool, random: np.random.Generator) -> Score:
        phones, erred = card.pronunciations[0], random.random() < self.scorer_error
        heard: list[str | None] = [_USUAL_ERRORS[p] if p in self.unmastered else p for p in phones]
        other_word = not recalled and not erred
        if other_word:
            heard = [None] * len(phones)
        elif recalled and erred:
            heard[random.integers(len(heard))] = None
        return heard_as(card, heard, other_word)


def heard_as(card: Card, heard: Sequence[str | None], other_word: bool = False) -> Score:
    """What a sure scorer gives if it hears these in place of the word's sounds."""
    phones = card.pronunciations[0]
    scores = [0.95 if p == h else 0.15 for p, h in zip(phones, heard, strict=True)]
    sounds = (PhonemeScore(*each, 0, 0) for each in zip(phones, scores, heard, strict=True))
    score = (sum(scores) / len(scores) + min(scores)) / 2
    return overall((WordScore(card.word, score, other_word, tuple(sounds)),))


@dataclass
class Player:
    """A child, with the model and policy that play against them."""

    learner: Learner
    voice: Voice
    model: StudentModel[Any]
    policy: Policy
    random: np.random.Generator
    state: Any = field(init=False)
    now_s: float = field(init=False, default=0.0)
    demonstrations: int = field(init=False, default=0)  # In the latest game.

    def __post_init__(self) -> None:
        self.state = self.model.start()

    def play(self, game: Game, now_s: float, most_demonstrations: int | None = None) -> Game:
        """The game at its end, which an adult brings on once the robot has said enough words."""
        self.now_s, self.demonstrations = now_s, 0
        game, words = self._send(game, events.Joined(1)), tuple(game.deck)
        while game.phase not in ("finished", "paused"):
            if self.demonstrations == most_demonstrations:
                game = self._send(game, events.Commanded("stop", self.now_s))
            elif game.cue:
                self.now_s += _CUE_S
                game = self._send(game, events.CuePlayed(game.cue.id, game.cue.by))
            elif number := wanted_round(game):
                belief = self.model.believe(self.state, words, self.now_s)
                plan = self.policy.plan(belief, Situation(game.seed, game.played))
                game = self._send(game, events.Planned(number, plan))
            else:
                game = self._race(game)
        return game

    def _race(self, game: Game) -> Game:
        card, number = game.card, game.current.number
        recalled = self.random.random() < self.learner.recall(card.word, self.now_s)
        reaction_s = _REACTION_S * self.random.lognormal(0, 0.4) if recalled else _GUESS_S
        assert game.deadline_s is not None
        robot_is_first = game.current.planned.plan.robot_rings and (
            not recalled or self.now_s + reaction_s >= game.deadline_s
        )
        if robot_is_first:
            self.now_s = game.deadline_s
            # The child taps too late, which still shows the game that someone is there.
            return self._send(self._send(game, events.TimePassed()), events.Rang(number))
        self.now_s += reaction_s
        game = self._send(game, events.Rang(number))
        self.now_s += _SPEECH_S
        if recalled:
            self.learner.practise(card.word, self.now_s)
        score = self.voice.score(card, recalled, self.random)
        return self._send(game, events.Scored(game.attempts, score))

    def _send(self, before: Game, event: events.Event) -> Game:
        game = step(before, event, self.now_s)
        if game is before:
            return game
        for evidence in (each.evidence for each in game.records if isinstance(each, Observation)):
            self.state = self.model.update(self.state, [evidence])
            if evidence.kind == "shown":
                self.demonstrations += 1
                self.learner.hear(evidence.word, self.now_s)
        return game

"""A simulated class that has played for some weeks, so that the reports have something to show."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from wordracer.evaluation.learners import DAY_S, AllOrNone
from wordracer.evaluation.simulated_game import Player, Voice, heard_as
from wordracer.game import events
from wordracer.game.deck import Card, Deck
from wordracer.game.rules import Rules
from wordracer.game.state import Game, Record
from wordracer.lexicon.assets import avatars
from wordracer.lexicon.phonemes import VOWELS
from wordracer.lexicon.positions import cluster
from wordracer.scoring.result import Score
from wordracer.scoring.verdict import Leniency
from wordracer.selection.registry import load_policy
from wordracer.students.registry import load_model

GAMES, ROUNDS, DAYS_APART = 6, 20, 7

_GLIDING = {"R": "W", "L": "W"}
_FRONTING = {"K": "T", "G": "D", "NG": "N"}
_LISP = {"S": "TH", "Z": "DH"}
_CLUSTERS = {"S": None}
_LATE = {"TH": "F", "DH": "D"}
# Each child in turn takes an age in months, and what they say instead of some sounds.
_CAST: tuple[tuple[int, dict[str, str] | dict[str, None]], ...] = (
    (62, _GLIDING), (66, _LATE), (55, _FRONTING), (64, _LISP), (70, {}), (57, {"R": "W"} | _LATE),
    (61, _FRONTING | _LATE), (63, _CLUSTERS), (67, {"SH": "S", "CH": "T"} | _LATE),
    (65, _GLIDING | _LISP),
)  # fmt: skip
_SLIP = 0.02


@dataclass(frozen=True)
class _GrowingVoice(Voice):
    instead: dict[str, str | None] = field(default_factory=dict)
    habit: float = 1.0  # How often those sounds still come out wrong.

    def score(self, card: Card, recalled: bool, random: np.random.Generator) -> Score:
        if not recalled:
            return super().score(card, recalled, random)
        phones, sounds = card.pronunciations[0], []
        for index, phoneme in enumerate(phones):
            heard = self.instead.get(phoneme, phoneme) if random.random() < self.habit else phoneme
            if heard is None and len(cluster(phones, index)) == 1:
                heard = phoneme
            if phoneme not in VOWELS and random.random() < _SLIP:
                heard = None
            sounds.append(heard)
        return heard_as(card, sounds)


@dataclass
class _RecordedPlayer(Player):
    records: list[Record] = field(default_factory=list)

    def _send(self, before: Game, event: events.Event) -> Game:
        game = super()._send(before, event)
        if game is not before:
            self.records += game.records
        return game


@dataclass(frozen=True)
class SimulatedChild:
    name: str
    age_months: int
    games: list[tuple[float, Game]]  # When each began, and its end with all of its records.


def simulated_class(size: int, deck: Deck, now_s: float) -> Iterator[SimulatedChild]:
    """Each child's last game ended within the past few hours."""
    model, policy = load_model(), load_policy()
    for number in range(size):
        random = np.random.default_rng([5, number])
        age_months, instead = _CAST[number % len(_CAST)]
        voice, progress = _GrowingVoice(instead=dict(instead)), random.uniform(0.02, 0.13)
        player = _RecordedPlayer(AllOrNone(list(deck), random), voice, model, policy, random)
        rules = Rules(max_seconds=None, max_rounds=ROUNDS, leniency=Leniency(age_months))
        games = []
        for week in range(GAMES):
            began_s = now_s - (GAMES - 1 - week) * DAYS_APART * DAY_S - 360 * (number + 2)
            player.voice, player.records = replace(voice, habit=1 - progress * week), []
            game = player.play(Game(int(random.integers(2**31)), rules, deck), began_s)
            ended = replace(game, cue=None, deadline_s=None, records=tuple(player.records))
            games.append((began_s, ended))
        pictures = list(avatars())  # A simulated child is called after the picture they tap.
        yield SimulatedChild(pictures[number % len(pictures)].title(), age_months, games)

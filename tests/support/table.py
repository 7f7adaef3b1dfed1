"""Plays a game through its rules alone."""

from wordracer.game.deck import deck_of
from wordracer.game.events import (
    CuePlayed,
    Joined,
    Planned,
    Rang,
    Scored,
    TimePassed,
)
from wordracer.game.rules import Rules
from wordracer.game.state import Game, Observation
from wordracer.game.step import step, wanted_round
from wordracer.scoring.result import PhonemeScore, Score, WordScore
from wordracer.selection.plan import Plan


def said(phones, heard=None, other_word=False):
    pairs = list(zip(phones.split(), (heard or phones).split(), strict=True))
    sounds = tuple(PhonemeScore(p, 0.98 if p == h else 0.05, h, 0, 0) for p, h in pairs)
    score = 0.3 if heard else 0.98
    return Score(score, not heard, (WordScore("", score, other_word, sounds),))


CAT, HAT = said("K AE T"), said("K AE T", "HH AE T")
PUPPY = said("K AE T", "P AH P", other_word=True)
SILENCE = Score(None, reason="no_speech")


class Table:
    """A game, its clock and everything that it has recorded."""

    def __init__(self, rules=None, robot_id="", deck=None):
        self.game = Game(7, rules or Rules(), deck or deck_of(["cat", "dog", "pig"]))
        self.now, self.records, self.heard = 100.0, [], []
        self.send(Joined(1, robot_id))

    def send(self, event):
        before, self.game = self.game, step(self.game, event, self.now)
        if self.game is not before:
            self.records += self.game.records

    def plan(self, word="cat", robot_rings=False, runners_up=()):
        self.send(Planned(wanted_round(self.game), Plan(word, robot_rings, "", runners_up)))
        self.play_cues()

    def play_cues(self):
        while cue := self.game.cue:
            self.heard.append(cue.intention)
            self.send(CuePlayed(cue.id, cue.by))

    def wait(self):
        self.now = self.game.deadline_s
        self.send(TimePassed())

    def answer(self, score, after_s=1.0):
        self.now += after_s
        self.send(Rang(self.game.round.number))
        self.send(Scored(self.game.attempts, score))
        self.play_cues()

    @property
    def evidence(self):
        return [each.evidence for each in self.records if isinstance(each, Observation)]

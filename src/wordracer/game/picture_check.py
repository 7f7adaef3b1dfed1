"""Hear a word, and tap one of four pictures. The child is never told right or wrong."""

from dataclasses import replace

from wordracer.game import cues, rounds
from wordracer.game.state import Game, Observation, Result
from wordracer.scoring.verdict import Outcome
from wordracer.students.evidence import Evidence


def may_choose(game: Game) -> bool:
    """A tap before the word has been heard is no answer."""
    return game.phase == "asking" and (game.cue is None or game.current.prompted)


def choose(game: Game, word: str, now_s: float) -> None:
    asked = game.current
    right = word == asked.word
    outcome: Outcome = "correct" if right else "incorrect"
    game.attempts += 1
    game.phase, game.untouched_rounds = "verdict", 0
    result = Result(game.attempts, outcome, point=False)
    game.round = replace(asked, chosen=word, reaction_s=now_s - asked.asked_at_s, results=(result,))
    evidence = Evidence(asked.word, "chose", float(right), choices=len(asked.choices), at_s=now_s)
    game.records += (Observation(evidence, asked.number, game.attempts, outcome),)
    rounds.end(game, "right" if right else "missed", now_s)
    cues.play(game, now_s, "idle")

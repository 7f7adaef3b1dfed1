"""Attempts and whole games for the reports' tests, without a microphone."""

import time

from wordracer.game import events
from wordracer.game.deck import card_for, deck_of
from wordracer.game.rules import Rules
from wordracer.scoring.result import PhonemeScore, Score, WordScore
from wordracer.scoring.verdict import overall
from wordracer.students.evidence import Evidence, Sound
from wordracer_services.store import games


def said(word, heard=None, **details):
    """`heard` is like "T AE T", with "-" for a sound left out. Without it the word is right."""
    phones = card_for(word).pronunciations[0]
    sounds = tuple(
        Sound(phoneme, 0.9 if phoneme == other else 0.1, None if other == "-" else other)
        for phoneme, other in zip(phones, heard.split() if heard else phones, strict=True)
    )
    score = min(sound.score for sound in sounds)
    return Evidence(word, score=score, sounds=sounds, **{"at_s": time.time(), **details})


def scored(attempt):
    sounds = tuple(PhonemeScore(s.phoneme, s.score, s.heard, 0, 0) for s in attempt.sounds)
    return overall((WordScore(attempt.word, attempt.score, False, sounds),))


def play(connection, child_id, *attempts, activity="solo"):
    """A game that is still open after these rounds. A plain word is one that goes unscored."""
    words = [getattr(each, "word", each) for each in attempts]
    rules, now_s = Rules(activity, None, scripted=True, retries=0), time.time()
    game_id = games.open_game(connection, child_id, rules, deck_of([*words, "zebra"]), now_s)

    def send(event):
        game = games.apply(connection, game_id, event, now_s).game
        return send(events.CuePlayed(game.cue.id, game.cue.by)) if game.cue else game

    game = send(events.Joined(1))
    for attempt in attempts:
        if game.round.choices:
            game = send(events.Chose(game.round.number, game.round.word))
        else:
            game = send(events.Rang(game.round.number))
            score = Score(None) if isinstance(attempt, str) else scored(attempt)
            game = send(events.Scored(game.attempts, score))
    return game_id

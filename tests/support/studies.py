"""Studies for tests: small files, and children who play them straight on the database."""

import random
import time

import aiohttp
import numpy as np

from tests.support import records
from wordracer.audio.wav import as_wav
from wordracer.evaluation.studies.crowd import CrowdRating
from wordracer.evaluation.studies.reading import read_study
from wordracer.game import events
from wordracer.game.step import wanted_round
from wordracer.scoring.result import PhonemeScore, WordScore
from wordracer.scoring.verdict import overall
from wordracer.selection.plan import Situation
from wordracer.selection.registry import load_policy
from wordracer_services.store import (
    children,
    classes,
    clips,
    consents,
    enrolments,
    games,
    ratings,
    recordings,
    studies,
    study_records,
    turns,
)

SMALL = """
name = "Small"
seed = 7
[lists]
test = ["cat", "dog", "sheep", "goat", "spoon", "train"]
[play]
pass_rule = 0.65
corrects = false
[conditions.words]
model = "word-gpr"
policy = "word-led"
[conditions.sounds]
model = "phoneme-gpr"
policy = "phoneme-led"
[[phases]]
name = "race"
activity = "race"
words = "test"
attempts = 3
[[phases]]
name = "post-test"
activity = "solo"
words = "test"
audio_days = 10
rated = true
[analysis]
outcome = "post-test"
models = ["word-gpr", "phoneme-gpr"]
"""
WAV = as_wav(0.1 * np.sin(np.arange(3200, dtype=np.float32) / 5))


def start_study(connection, child_ids, text=SMALL, files=None):
    """Adds the study, and enrols these children with every consent."""
    study_id = studies.add(connection, None, read_study(text.encode(), files), time.time())
    for child_id in child_ids:
        consents.record(connection, None, child_id, consents.PURPOSES, time.time())
    enrolments.enrol(connection, None, study_id, child_ids, time.time())
    return study_id


def new_children(connection, count):
    class_id = records.add_class(connection)
    return [records.add_child(connection, f"Child {n}", class_id) for n in range(count)]


def next_game(connection, child_id, days_later=0):
    child = children.get(connection, child_id)
    school_class = classes.get(connection, child.class_id)
    return turns.next_game(connection, child, school_class, time.time() + days_later * 86_400)


def skill(child_id, word):
    """Short words come easily, and each child has their own luck with each."""
    return min(1.0, max(0.05, 1.5 - len(word) / 6 + random.Random(child_id + word).gauss(0, 0.1)))


def said(word, phones, score):
    sounds = tuple(PhonemeScore(phone, score, phone, 0.0, 0.1) for phone in phones)
    return overall((WordScore(word, score, False, sounds),))


def play(connection, child_id, *, stop_after=None, late_round=None, days_later=0, cues=None):
    """The child's next game. They leave every other round that the robot rings in to it."""
    now_s = time.time() + days_later * 86_400
    rules, deck = next_game(connection, child_id, days_later)
    game_id = games.open_game(connection, child_id, rules, deck, now_s)
    game = games.apply(connection, game_id, events.Joined(1), now_s).game
    while not game.is_over:
        number = wanted_round(game)
        if len(game.played) == stop_after and game.phase != "finished":
            event = events.Commanded("stop", now_s)
        elif number and number != late_round:
            belief, count = study_records.belief_in(
                connection, rules.enrolment, game_id, tuple(deck)
            )
            plan = load_policy(rules.policy).plan(belief, Situation(game.seed, game.played))
            event = events.Planned(number, plan, count)
        elif game.cue:
            event = events.CuePlayed(game.cue.id, "screen")
            if cues is not None:
                cues.add(game.cue.intention)
        elif game.phase == "listening":
            card = game.card
            score = said(card.word, card.pronunciations[0], skill(child_id, card.word))
            event = events.Scored(game.attempts, score, "test")
            recordings.keep(connection, game_id, game.attempts, card.word, WAV, time.time())
        elif game.phase == "planning" or (
            game.round.planned.plan.robot_rings and game.round.number % 2
        ):
            event, now_s = events.TimePassed(), game.deadline_s
        elif game.round.choices:
            wrong = next(word for word in game.round.choices if word != game.round.word)
            known = skill(child_id, game.round.word) > 0.4
            event = events.Chose(game.round.number, game.round.word if known else wrong)
        else:
            event = events.Rang(game.round.number)
        game = games.apply(connection, game_id, event, now_s).game
    return game


def clips_of(connection, study_id):
    clips.add_new(connection, study_id)
    return clips.of_study(connection, study_id, time.time())


def rate_every_clip(connection, study_id):
    """Three raters who agree."""
    given = [
        CrowdRating(clip.id, rater, round(5 * skill(clip.child_id, clip.word)))
        for clip in clips_of(connection, study_id)
        for rater in "ABC"
    ]
    return ratings.from_crowd(connection, None, study_id, given, 0)


def form(**fields):
    """A pair is a file's name and its contents."""
    data = aiohttp.FormData()
    for name, value in fields.items():
        if isinstance(value, tuple):
            body = value[1].encode() if isinstance(value[1], str) else value[1]
            data.add_field(name, body, filename=value[0])
        else:
            data.add_field(name, str(value))
    return data

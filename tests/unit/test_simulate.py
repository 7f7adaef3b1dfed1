import csv
import json

import numpy as np
import pytest
from typer.testing import CliRunner

import wordracer
from wordracer.errors import WordRacerError
from wordracer.evaluation.learners import DAY_S, LEARNERS, Forgetful
from wordracer.lexicon.curriculum import curriculum
from wordracer_services.cli.main import app


@pytest.mark.parametrize("learner", LEARNERS)
def test_by_default_children_learn_in_close_games_that_are_mostly_theirs(learner):
    summary = wordracer.simulate(learner=learner, children=6, games=3).summary()
    assert summary["rounds"] == 20 and summary["words_learned"] > 2
    assert 0.65 < summary["success"] < 0.85
    assert 0.55 < summary["child_turn_share"] < 0.8
    assert summary["child_wins"] > 0.5 and summary["points_apart"] < 5


def test_two_policies_can_be_given_equally_many_demonstrations():
    for names in (("adaptive", "adaptive"), ("word-gpr", "word-led"), ("mrf", "adaptive")):
        simulation = wordracer.simulate(*names, children=1, games=2, rounds=60, demonstrations=3)
        assert [game.demonstrations for game in simulation.games] == [3, 3]


def test_a_seed_gives_the_same_games():
    first, again, other = (wordracer.simulate(children=1, games=1, seed=s) for s in (1, 1, 2))
    assert first == again != other


def test_a_notebooks_own_model_can_play():
    class Hopeful(wordracer.SimpleModel):
        def chances(self, scores, words):
            return np.array([scores.get(word, 0.8) for word in words])

    (game,) = wordracer.simulate(Hopeful(), words=["cat", "dog"], children=1, games=1).games
    assert game.rounds == 20


def test_replayed_children_answer_as_their_table_says():
    table = b"child,cat,dog,pig,blorvix\nall,1,1,1,1\nnone,0,0,0,0\nunplayable,,,,1\n"
    knows_all, knows_none = wordracer.simulate(replay=table, games=1, rounds=6).games
    assert knows_all.child_points == knows_all.child_turns > 0
    assert knows_none.child_points == 0 == knows_none.words_learned
    assert knows_none.brier < 0.1


def test_the_forgetful_learner_keeps_more_from_spaced_lessons():
    word = list(curriculum())[-1]
    massed, spaced = (Forgetful([word], np.random.default_rng(0)) for _ in range(2))
    for lesson in range(3):
        massed.hear(word, 4 * DAY_S + 60 * lesson)
        spaced.hear(word, 2 * DAY_S * lesson)
    assert spaced.recall(word, 30 * DAY_S) > massed.recall(word, 30 * DAY_S)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"learner": "keen"}, "no learner 'keen'"),
        ({"games": 0}, "1 or more"),
        ({"words": ["blorvix"]}, "pronouncing dictionary"),
        ({"replay": b"child,blorvix\na,1\n"}, "No child answered"),
    ],
)
def test_bad_settings_are_named(settings, cause):
    with pytest.raises(WordRacerError, match=cause):
        wordracer.simulate(**settings)


def test_the_command_prints_a_summary_and_saves_the_games(tmp_path):
    options = ["--children", "2", "--games", "2", "--rounds", "5", "--out", str(tmp_path)]
    result = CliRunner().invoke(app, ["simulate", *options, "--json"])
    assert json.loads(result.stdout)["rounds"] == 5
    with (tmp_path / "games.csv").open() as file:
        assert [row["game"] for row in csv.DictReader(file)] == ["1", "2", "1", "2"]
    assert (tmp_path / "games.png").read_bytes().startswith(b"\x89PNG")

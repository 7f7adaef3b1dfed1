import numpy as np
import pytest

from wordracer.errors import WordRacerError
from wordracer.selection.plan import PlayedRound, Situation
from wordracer.selection.registry import load_policy
from wordracer.students.evidence import Evidence
from wordracer.students.model import Belief
from wordracer.students.registry import load_model

BELIEF = Belief(("cat", "dog", "hat"), np.array([0.9, 0.2, 0.4]), np.array([0.7, 0.1, 0.3]))


def plans(*played, policy="word-led", belief=BELIEF, seeds=50):
    rounds = tuple(PlayedRound(*each) for each in played)
    return [load_policy(policy).plan(belief, Situation(seed, rounds)) for seed in range(seeds)]


def choices(*played, **options):
    """The word chosen, by whether the robot rings."""
    return {plan.robot_rings: plan.word for plan in plans(*played, **options)}


def test_the_robot_teaches_the_lowest_mean_and_asks_the_highest_variance():
    assert choices() == {True: "dog", False: "cat"}


def test_a_missed_word_can_be_taught_but_a_taught_one_is_not_taught_again():
    assert choices(("dog", "missed"))[True] == "dog"
    assert choices(("dog", "shown"))[True] == "hat"


def test_a_word_that_gave_no_evidence_is_not_asked_again_while_others_wait():
    assert choices(("cat", "unscored"))[False] == "hat"
    assert choices(("cat", "right"), ("dog", "right"), ("hat", "right"))[False] == "cat"


@pytest.mark.parametrize(("rounds", "chance"), [(0, 0.2), (10, 0.5), (30, 1.0)])
def test_the_chance_of_ringing_starts_at_a_fifth_and_rises_each_round(rounds, chance):
    rang = [plan.robot_rings for plan in plans(*[("cat", "right")] * rounds, seeds=1000)]
    assert np.mean(rang) == pytest.approx(chance, abs=0.04)


def test_the_same_situation_gives_the_same_plan():
    assert plans() == plans()


def test_phoneme_led_teaches_the_missed_sounds_and_asks_the_unheard():
    model = load_model("phoneme-gpr")
    state = model.update(model.start(), [Evidence("cat"), Evidence("moon", score=0)])
    belief = model.believe(state, ["tack", "noon", "lure"])
    assert choices(policy="phoneme-led", belief=belief) == {True: "noon", False: "lure"}


def test_phoneme_led_refuses_a_model_that_follows_no_sounds():
    with pytest.raises(WordRacerError, match="phoneme-gpr"):
        plans(policy="phoneme-led")


def test_an_installed_package_adds_a_policy_by_entry_point(tmp_path, monkeypatch):
    (tmp_path / "lab-1.dist-info").mkdir()
    (tmp_path / "lab-1.dist-info" / "METADATA").write_text("Name: lab\nVersion: 1\n")
    (tmp_path / "lab-1.dist-info" / "entry_points.txt").write_text(
        "[wordracer.policies]\nours = wordracer.selection.published:WordLed\nbroken = no:Policy"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert plans(policy="ours", seeds=1) == plans(seeds=1)
    with pytest.raises(WordRacerError, match="cannot be loaded"):
        load_policy("broken")
    with pytest.raises(WordRacerError, match=r"Choose one of: .*word-led.*ours"):
        load_policy("typo")

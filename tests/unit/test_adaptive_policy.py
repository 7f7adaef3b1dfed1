import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordracer.lexicon.curriculum import curriculum
from wordracer.selection.adaptive import RETURN_GAP, AdaptivePolicy, ring_chance
from wordracer.selection.picture_check import PictureCheckPolicy, sure_enough
from wordracer.selection.plan import PlayedRound, Situation
from wordracer.selection.story import suggest
from wordracer.students.adaptive.model import Adaptive
from wordracer.students.evidence import Evidence
from wordracer.students.model import Belief

MODEL, POLICY = Adaptive(), AdaptivePolicy()
WORDS = tuple(curriculum())
TURNS = st.lists(st.sampled_from(["right", "missed", "shown", "unscored"]), max_size=25)


def plain(chances, variances=None, **extras):
    variances = [0.1] * len(chances) if variances is None else variances
    extras = {name: np.array(values) for name, values in extras.items()}
    return Belief(tuple(chances), np.array([*chances.values()]), np.array(variances), extras)


def rounds(*turns):
    return tuple(PlayedRound(f"other {number}", turn) for number, turn in enumerate(turns))


def plans(belief, played, rings):
    every = (POLICY.plan(belief, Situation(seed, played)) for seed in range(30))
    return [plan for plan in every if plan.robot_rings == rings]


@given(TURNS, st.integers(0, 99), st.sampled_from([1, 2, 6, 60]), st.sampled_from([-0.2, 0.5, 1.3]))
def test_no_word_comes_back_too_soon_while_another_is_free(turns, seed, size, chance):
    belief, played = plain(dict.fromkeys(WORDS[:size], chance)), ()
    for turn in turns:
        plan = POLICY.plan(belief, Situation(seed, played))
        assert plan == POLICY.plan(belief, Situation(seed, played))
        assert plan.reason.endswith(".") and plan.word not in plan.runners_up
        recent = played[::-1][: min(RETURN_GAP, size - 1)]
        assert plan.word not in [each.word for each in recent]
        if size > len(turns):
            assert PlayedRound(plan.word, "right") not in played
        played += (PlayedRound(plan.word, turn),)


def test_it_asks_the_most_uncertain_word_within_reach():
    belief = plain({"cat": 0.75, "dog": 0.75, "sloth": 0.3}, [0.02, 0.1, 0.2])
    assert {plan.word for plan in plans(belief, (), rings=False)} == {"dog"}


def test_misses_bring_an_easier_word_and_successes_a_harder():
    belief = plain({"cat": 0.93, "goat": 0.72, "sloth": 0.4})
    assert plans(belief, rounds("missed", "missed"), False)[0].word == "cat"
    assert plans(belief, rounds(*["right", "shown"] * 9), False)[0].word == "sloth"


def test_it_teaches_a_word_nearly_known_and_near_a_known_one():
    belief = plain({"cat": 0.95, "kitten": 0.3, "wrench": 0.3, "tiger": 0.02})
    lessons = plans(belief, rounds("right"), rings=True)
    assert {plan.word for plan in lessons} == {"kitten"}
    assert "“cat”" in lessons[0].reason


def test_a_weak_sound_puts_off_a_lesson_only_on_a_word_already_tried():
    chances, clarity = {"rabbit": 0.12, "sloth": 0.6}, [0.4, 1]
    for tries, lesson in ((0, "rabbit"), (1, "sloth")):
        belief = plain(chances, clarity=clarity, times_observed=[tries, 0])
        assert {plan.word for plan in plans(belief, rounds("right"), rings=True)} == {lesson}


def test_it_teaches_an_untried_word_before_one_that_the_child_got_right():
    belief = plain({"sloth": 0.8, "wrench": 0.92}, times_observed=[1, 0])
    assert {plan.word for plan in plans(belief, rounds("right"), rings=True)} == {"wrench"}


def test_it_returns_to_a_taught_word_after_a_gap():
    belief = plain({"cat": 0.7, "goat": 0.7, "sloth": 0.6})
    played = (PlayedRound("sloth", "shown"), *rounds("right", "right", "right", "missed"))
    assert "sloth" not in {plan.word for plan in plans(belief, played[:-1], False)}
    returns = plans(belief, played, False)
    assert {plan.word for plan in returns} == {"sloth"} and "taught" in returns[0].reason


def test_the_robot_rings_more_when_the_child_leads_or_has_more_to_learn():
    learning, knowing = plain({"cat": 0.4}), plain({"cat": 0.95})
    level = rounds("shown", "right")
    assert ring_chance(learning, ()) == 0 == ring_chance(learning, rounds("shown", "missed"))
    assert ring_chance(knowing, level) < ring_chance(learning, level)
    assert ring_chance(learning, level) < ring_chance(learning, rounds("right", "right"))


@pytest.mark.parametrize("known_levels", [0, 2, 4])
def test_the_picture_check_never_repeats_and_stops_near_the_truth(known_levels):
    knows = {word: entry.level <= known_levels for word, entry in curriculum().items()}
    state, played, random = MODEL.start(), (), np.random.default_rng(0)
    while not sure_enough(belief := MODEL.believe(state, WORDS), Situation(1, played)):
        word = PictureCheckPolicy().plan(belief, Situation(1, played)).word
        right = knows[word] or random.random() < 0.25
        state = MODEL.update(state, [Evidence(word, "chose", float(right), choices=4)])
        played += (PlayedRound(word, "right" if right else "missed"),)
    assert 6 <= len({each.word for each in played}) == len(played) < 60
    share = np.mean([*knows.values()])
    assert belief.extras["understand"].mean() == pytest.approx(share, abs=0.15)


def test_the_picture_check_ends_with_its_words_under_any_model():
    belief, played = plain({"cat": 0.5, "dog": 0.5}, [0.2, 0.1]), (PlayedRound("cat", "right"),)
    assert PictureCheckPolicy().plan(belief, Situation(0, played)).word == "dog"
    assert not sure_enough(belief, Situation(0, played))
    assert sure_enough(belief, Situation(0, (*played, PlayedRound("dog", "missed"))))


def test_a_story_suggests_known_words_to_ask_and_related_new_ones_to_teach():
    belief = plain({"dog": 0.9, "cat": 0.9, "wolf": 0.3, "spoon": 0.9, "wrench": 0.3})
    suggestions = suggest(belief, ["the", "Dogs", "go"])
    assert [each.word for each in suggestions.ask] == ["dog", "cat"]
    assert [(each.word, each.story_word) for each in suggestions.teach] == [("wolf", "dog")]


def test_a_story_without_topics_suggests_nothing():
    suggestions = suggest(plain({"dog": 0.9, "wolf": 0.3}), ["the", "and"])
    assert suggestions.ask == suggestions.teach == ()

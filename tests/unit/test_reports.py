from datetime import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.reports import said
from wordracer.lexicon.curriculum import curriculum
from wordracer.reports import groups, growth
from wordracer.reports.answers import Tally
from wordracer.reports.practice import sound_needs, sounds_mastered, word_needs
from wordracer.reports.sounds import inventories
from wordracer.reports.words import infer, observe
from wordracer.students.evidence import Evidence, Sound
from wordracer.students.model import Belief
from wordracer.students.registry import load_model
from wordracer_services.store import answers, evidence

DAY_S = 86_400
TAT = said("cat", "T AE T")


def read(*observed):
    rows = (evidence.as_row(each, "race") for each in observed)
    return [answers.as_answer([row[column.name] for column in answers.FIELDS]) for row in rows]


def chances(**given):
    """Every other word is known."""
    return np.array([given.get(word, 0.95) for word in curriculum()])


def test_consonants_are_counted_by_position_and_vowels_are_left_out():
    (counted,) = inventories(read(TAT, said("duck", "D AA K"), said("spoon", "- P UW N")))
    assert counted.consonants == Tally(right=5, tries=7)
    assert counted.sounds["K"].at == {
        "initial": Tally(0, 1),
        "medial": Tally(0, 0),
        "final": Tally(1, 1),
    }
    assert (counted.sounds["K"].instead, counted.sounds["S"].instead) == ({"T": 1}, {None: 1})


def test_a_pattern_is_counted_out_of_the_words_where_it_could_happen():
    (counted,) = inventories(read(TAT, TAT, said("duck"), said("sun"), said("spoon", "- P UW N")))
    assert counted.patterns == [("cluster_reduction", 1, 1), ("fronting", 2, 3)]


def test_a_low_score_is_wrong_though_no_other_sound_was_named():
    (counted,) = inventories(read(Evidence("bee", sounds=(Sound("B", 0.2, "B"),))))
    assert (counted.consonants, counted.sounds["B"].instead) == (Tally(0, 1), {})


def test_a_repetition_tells_only_of_sounds_and_another_word_only_of_the_word():
    record = read(said("cat", just_heard=True), said("dog", "P AH P", other_word=True))
    assert set(inventories(record)[0].sounds) == {"K", "T"}
    seen = observe(record)
    assert (seen["cat"].asked, seen["dog"].named) == (False, Tally(0, 1))


def test_naming_pointing_and_using_a_word_are_each_kept_apart():
    chose, used = Evidence("cat", "chose", 0.0, choices=4), Evidence("cat", "used")
    seen = observe(read(TAT, said("cat", by_adult=True), chose, used, Evidence("cat", "shown")))
    cat = seen["cat"]
    assert (cat.named, cat.named_to_adult, cat.chosen) == (Tally(1, 1), Tally(1, 1), Tally(0, 1))
    assert (cat.used, cat.taught) == (1, 1)


@pytest.mark.parametrize(("age_months", "due"), [(47, False), (48, True), (None, None)])
def test_a_weak_sound_is_due_from_the_birthday_by_which_most_children_have_it(age_months, due):
    (need,) = sound_needs(inventories(read(TAT, TAT, TAT)), age_months)
    assert (need.consonant.ipa, need.due, need.position) == ("k", due, "initial")
    assert need.words[0] in ("car", "cow", "key")


def test_two_slips_make_no_need():
    assert sound_needs(inventories(read(TAT, TAT)), 60) == []


def test_an_adults_marks_are_never_pooled_and_decide_once_there_are_enough():
    heard_right = said("cat", by_adult=True)
    few, enough = (inventories(read(*[TAT] * 9, *[heard_right] * times)) for times in (3, 4))
    assert [each.sounds["K"].right for each in enough] == [0, 4]
    assert [(need.tally.tries, need.by_adult) for need in sound_needs(few, 60)] == [(9, False)]
    assert sound_needs(enough, 60) == []
    assert [each.phoneme for each in sounds_mastered(enough)] == ["K", "T"]


def test_a_sound_that_a_child_cannot_say_is_no_gap_in_their_vocabulary():
    model = load_model()

    def standing(*observed):
        state = model.update(model.start(48), observed)
        return infer(model.believe(state, ["rooster"]), observe(read(*observed)))[
            "rooster"
        ].standing

    unclear, missed = said("rooster", "W UW S T ER"), Evidence("rooster", score=0, other_word=True)
    assert standing(unclear, unclear) == "known"
    assert standing(unclear, missed, missed) == "unknown"


def test_words_to_teach_begin_with_those_seen_to_be_missing_and_within_reach():
    missed = (Evidence(word, score=0, other_word=True) for word in ("llama", "goat"))
    seen = observe(read(*missed, said("camel")))
    mean = chances(llama=0.1, goat=0.4, beaver=0.7, camel=0.5)
    inferred = infer(Belief(tuple(curriculum()), mean, mean / 100), seen)
    assert word_needs(seen, inferred, 5) == [
        ("goat", "Missed when asked"),
        ("beaver", "Not asked; likely in reach"),
        ("llama", "Missed when asked"),
    ]
    assert [need.word for need in word_needs(seen, {}, 5)] == ["goat", "llama"]


def test_children_who_nearly_know_the_same_words_of_a_theme_form_a_group():
    farm, wild = chances(goat=0.5, llama=0.5, goose=0.5), chances(bat=0.5, deer=0.5, camel=0.5)
    found = groups.word_groups({"a": farm, "b": wild, "c": farm, "d": wild, "e": chances()})
    assert {group.theme: group.children for group in found} == {
        "farm and pets": ["a", "c"],
        "wild animals": ["b", "d"],
    }
    assert all(len(group.words) == 3 for group in found)
    assert groups.class_words({"a": chances(goat=0.1, bat=0.5), "b": chances(goat=0.1)}, 5) == [
        ("goat", 2),
        ("bat", 1),
    ]


def test_a_word_is_learned_once_it_was_taught_first_and_named_on_a_later_day():
    noon_s = datetime(2026, 3, 2, 12).timestamp()
    record = read(
        said("cat", at_s=noon_s),
        *(Evidence(word, "shown", at_s=noon_s + 1) for word in ("cat", "goat", "llama")),
        said("goat", at_s=noon_s + 60),
        *(said(word, at_s=noon_s + DAY_S) for word in ("cat", "llama")),
    )
    assert growth.learned(observe(record)) == ["llama"]
    by_date = growth.words_by_date(record, observe(record))
    assert [(each.period.label, *each[1:]) for each in by_date] == [
        ("2 Mar", 2, 0),
        ("3 Mar", 3, 1),
    ]


@given(st.lists(st.integers(0, 1000), max_size=60))
def test_periods_hold_every_answer_once_in_order_and_are_few(days):
    record = read(*(Evidence("cat", at_s=1.8e9 + day * DAY_S) for day in sorted(days)))
    spans = growth.periods(record)
    assert [answer for span in spans for answer in span.answers] == record
    assert len(spans) <= growth.MOST_PERIODS

import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordracer.lexicon.curriculum import curriculum
from wordracer.lexicon.phonemes import PHONEME_INDEX
from wordracer.lexicon.pronunciations import pronunciations
from wordracer.students.adaptive.model import Adaptive
from wordracer.students.evidence import Evidence, Sound

MODEL = Adaptive()
NOW, DAY = 1.8e9, 86_400
WORDS = ["cat", "rabbit", "octopus", "thumb", "ice cream", "zzyzxq"]


def spoken(word, wrong=(), **details):
    sounds = tuple(Sound(p, 0.1 if p in wrong else 0.97, p) for p in pronunciations(word)[0])
    score = min(sound.score for sound in sounds)
    return Evidence(word, score=score, sounds=sounds, **{"at_s": NOW} | details)


def after(evidence, words=WORDS, now_s=0.0, age=None):
    return MODEL.believe(MODEL.update(MODEL.start(age), evidence), words, now_s)


def chance(word, evidence, now_s=0.0):
    return after(evidence, [word], now_s).mean[0]


pieces_of_evidence = st.builds(
    Evidence,
    word=st.sampled_from([*WORDS, "Cat"]),
    kind=st.sampled_from(["said", "chose", "used", "shown"]),
    score=st.sampled_from([0.0, 1.0]) | st.floats(0, 1),
    sounds=st.lists(
        st.builds(Sound, st.sampled_from(["R", "K", "AE"]), st.floats(0, 1), st.none()), max_size=3
    ).map(tuple),
    choices=st.sampled_from([0, 1, 2, 4]),
    just_heard=st.booleans(),
    other_word=st.booleans(),
    by_adult=st.booleans(),
    at_s=st.sampled_from([0, NOW, NOW + 60, NOW + DAY, NOW + 30 * DAY, NOW + 9000 * DAY]),
)
records = st.lists(pieces_of_evidence, max_size=30)


@given(records, st.sets(st.integers(0, 30)))
def test_folding_in_pieces_through_the_cache_gives_the_same_bytes(evidence, cuts):
    state, edges = MODEL.start(50), [0, *sorted(cuts), 30]
    for start, end in pairwise(edges):
        before = MODEL.dump(state)
        updated = MODEL.update(state, evidence[start:end])
        assert MODEL.dump(state) == before
        state = MODEL.load(MODEL.dump(updated))
    assert MODEL.dump(state) == MODEL.dump(MODEL.update(MODEL.start(50), evidence))


@given(records, st.sampled_from([None, 1, 48, 500]), st.sampled_from([0, NOW + 400 * DAY]))
def test_any_record_gives_chances_and_variances_in_range(evidence, age, now_s):
    belief = after(evidence, now_s=now_s, age=age)
    for chances in (belief.mean, belief.extras["understand"], belief.phoneme_mean):
        assert ((chances > 0) & (chances <= 1)).all()
    for name in ("understand_variance", "information", "choice_information"):
        assert (belief.extras[name] >= 0).all()
    assert ((belief.variance >= 0) & (belief.variance <= 0.25)).all()
    assert (belief.phoneme_variance > 0).all()
    assert (belief.extras["understand"] >= belief.mean).all()


@pytest.mark.parametrize(("score", "low", "high"), [(0.0, 0.0, 0.05), (1.0, 0.9, 1.0)])
def test_a_child_who_is_always_right_or_wrong_is_believed_and_can_still_change(score, low, high):
    record = [Evidence(word, score=score) for word in list(curriculum())[:100] * 20]
    assert low < chance("goose", record) < high
    moved = chance("cat", [*record, *[Evidence("cat", score=1 - score)] * 8]) - chance(
        "cat", record
    )
    assert abs(moved) > 0.25


def test_a_new_four_year_old_probably_has_the_easy_words_and_the_doubt_is_wide():
    belief = after([], list(curriculum()), age=50)
    levels = np.array([entry.level for entry in curriculum().values()])
    means = [belief.mean[levels == level].mean() for level in (1, 2, 3, 4)]
    assert means == sorted(means, reverse=True)
    assert means[0] > 0.8 and means[3] < 0.6
    assert belief.variance.mean() > 0.1


def test_age_counts_within_the_data_and_is_not_carried_past_it():
    toddler, older, four, seven = (after([], age=age).mean[2] for age in (18, 30, 48, 84))
    assert toddler < older < four == seven


def test_trouble_with_r_lowers_rabbit_before_it_is_asked_and_spares_other_words():
    words, asked = ["red", "rain", "ring", "rock"], ["rabbit", "monkey"]
    clear = after([spoken(word) for word in words], asked)
    gliding = after([spoken(word, wrong={"R"}) for word in words], asked)
    rabbit, monkey = gliding.mean / clear.mean
    assert rabbit < 0.5 and rabbit < monkey / 2
    assert gliding.phoneme_mean[PHONEME_INDEX["R"]] < 0.5


def test_sounds_start_from_the_age_norms():
    three, six = (after([], age=age).phoneme_mean for age in (36, 72))
    b, r, th = (PHONEME_INDEX[phoneme] for phoneme in ("B", "R", "TH"))
    assert three[th] < three[r] < three[b]
    assert three[r] < six[r]


def test_a_mispronounced_word_is_understood_but_another_word_is_not():
    wabbit = after([spoken("rabbit", wrong={"R"})], ["rabbit"])
    other = after([Evidence("rabbit", score=0, other_word=True)], ["rabbit"])
    assert wabbit.extras["understand"][0] > 0.8 > other.extras["understand"][0]


def test_repeating_a_word_just_heard_tells_of_sounds_alone():
    state = MODEL.update(MODEL.start(), [spoken("octopus", just_heard=True)])
    assert not state.rows and (state.abilities == MODEL.start().abilities).all()
    assert state.sounds[0, PHONEME_INDEX["K"]] > 0


def test_another_word_tells_nothing_of_sounds():
    belief = after([spoken("rabbit", wrong={"R"}, other_word=True)])
    assert (belief.phoneme_mean == after([]).phoneme_mean).all()
    assert belief.mean[1] < after([]).mean[1]


def test_a_right_choice_counts_for_less_the_easier_it_was_to_guess():
    two, eight = (chance("octopus", [Evidence("octopus", "chose", choices=n)]) for n in (2, 8))
    assert chance("octopus", []) < two < eight < chance("octopus", [Evidence("octopus")])


def test_a_graded_score_lies_between_wrong_and_right():
    chances = [chance("cat", [Evidence("cat", score=score)]) for score in (0, 0.3, 0.7, 1)]
    assert chances == sorted(set(chances))


def test_an_adults_verdict_outweighs_the_scorers():
    machine, adult = ([spoken("cat", wrong={"K"}, by_adult=each)] for each in (False, True))
    assert chance("cat", adult) < chance("cat", machine)


def test_a_word_used_in_a_story_is_known_but_says_less_of_level_than_an_answer():
    used, said = ([Evidence("octopus", kind)] for kind in ("used", "said"))
    assert chance("octopus", used) > 0.85
    assert chance("volcano", []) < chance("volcano", used) < chance("volcano", said)


def test_a_missed_word_is_taught_asked_again_and_becomes_known():
    record = [Evidence("octopus", score=0, other_word=True, at_s=NOW)]
    missed = after(record, ["octopus"])
    record.append(Evidence("octopus", "shown", at_s=NOW))
    taught = after(record, ["octopus"])
    assert taught.mean > missed.mean and taught.variance > missed.variance
    assert taught.extras["times_taught"] == 1 == taught.extras["times_observed"]
    assert chance("octopus", [*record, *[spoken("octopus")] * 3]) > 0.8


def test_weeks_away_widen_the_belief_and_an_earlier_time_changes_nothing():
    record = [Evidence(word, score=n % 2, at_s=NOW) for n, word in enumerate(WORDS * 3)]
    now, earlier, later = (after(record, now_s=NOW + days * DAY) for days in (0, -5, 90))
    assert (later.variance > now.variance).all()
    assert (earlier.mean == now.mean).all()


def test_reading_later_agrees_with_evidence_that_arrives_later():
    record, later = [spoken("cat"), spoken("thumb", wrong={"TH"})], NOW + 60 * DAY
    folded = after([*record, Evidence("dog", "shown", at_s=later)])
    read = after(record, now_s=later)
    assert read.mean == pytest.approx(folded.mean, abs=1e-4)
    assert read.variance == pytest.approx(folded.variance, abs=1e-4)


def test_one_answer_gives_the_posterior_that_sampling_does():
    curves, doubts = MODEL.population.describe(["octopus", "cat"])
    start, random = MODEL.start().abilities, np.random.default_rng(0)
    abilities = random.multivariate_normal(start[-1, :-1], start[:-2, :-1], 200_000)
    command = curves[:, 0] + abilities @ curves[:, 1:].T
    right = command + random.normal(size=command.shape) * np.sqrt(1 + doubts) > 0
    sampled = right[~right[:, 0], 1].mean()
    assert chance("cat", [Evidence("octopus", score=0)]) == pytest.approx(sampled, abs=0.02)


def test_an_empty_list_of_words_gives_an_empty_belief():
    assert after([spoken("cat")], []).mean.shape == (0,)


def test_play_imports_no_heavy_library():
    program = (
        "import sys, wordracer.selection.adaptive, wordracer.students.adaptive.model as m;"
        "model = m.Adaptive(); model.believe(model.start(), ['cat']);"
        "print(*{'scipy', 'sklearn', 'spacy', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""

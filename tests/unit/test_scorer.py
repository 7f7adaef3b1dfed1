"""The shipped model, on the robot's own voice."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import wordracer
from tests.support.recordings import encoded, spoken
from wordracer.audio.decode import decode
from wordracer.audio.resample import RATE
from wordracer.errors import WordRacerError
from wordracer.game.deck import card_for
from wordracer.lexicon.pronunciations import pronunciations
from wordracer.scoring.api import as_json, score
from wordracer.scoring.local import ENCODER_FILE, load_scorer
from wordracer.scoring.result import ExpectedWord
from wordracer.scoring.verdict import is_right, word_errors

NOISE = np.random.default_rng(0).normal(size=RATE).astype(np.float32)


def heard(result):
    return [sound.heard for word in result.words for sound in word.phonemes]


@pytest.mark.parametrize("word", ["cat", "spoon", "rabbit", "fish", "elephant", "shoe"])
def test_a_word_said_well_is_accepted(word):
    result = wordracer.score(word, encoded(spoken(0.3, word, 0.3)))
    assert result.accepted
    assert result.score > 0.8


@pytest.mark.parametrize(
    ("said", "text", "index", "instead", "pattern"),
    [
        ("tape", "cape", 0, "T", "fronting"),
        ("tail", "sail", 0, "T", "stopping"),
        ("wing", "ring", 0, "W", "gliding"),
        ("lock", "clock", 0, None, "cluster_reduction"),
        ("cat", "cats", 3, None, "cluster_reduction"),
        ("bee", "beach", 2, None, "final_consonant_deletion"),
        ("bat", "cat", 0, "B", None),
    ],
)
def test_one_wrong_sound_is_found_and_named_and_its_neighbours_stay_right(
    said, text, index, instead, pattern
):
    result = score(text, spoken(said))
    (word,) = result.words
    assert [(e.index, e.heard, e.pattern) for e in word_errors(word)] == [(index, instead, pattern)]
    assert not is_right(word.phonemes[index].score)
    assert (result.accepted, word.other_word) == (False, False)


@pytest.mark.parametrize(("said", "text"), [("star", "tar"), ("socks", "sock"), ("clock", "lock")])
def test_an_added_sound_lowers_the_word(said, text):
    result = score(text, spoken(said))
    assert not result.accepted
    assert result.score < score(said, spoken(said)).score - 0.15


def test_another_word_is_marked_as_such():
    assert score("dog", spoken("monkey")).words[0].other_word


@pytest.mark.parametrize("before", [("arm", 0.4), ("cat", 0.1), ("key", 0.1, "key", 0.1), (3.5,)])
def test_the_word_is_found_after_other_sounds(before):
    assert score("cat", spoken(*before, "cat")).accepted


@pytest.mark.parametrize("word", ["bathtub", "watermelon", "pants", "lamp"])
def test_a_word_is_not_taken_for_another_fair_name_of_its_picture(word):
    card = card_for(word)
    result = load_scorer().score((card.expected,), spoken(0.3, word, 0.3))
    assert result.accepted
    assert card.word_said(tuple(heard(result))) == word


def test_another_fair_name_is_accepted():
    boat = ExpectedWord("boat", pronunciations("boat"), pronunciations("sheep"))
    assert heard(load_scorer().score((boat,), spoken(0.3, "sheep", 0.3))) == ["SH", "IY", "P"]


def test_a_word_said_twice_in_one_breath_has_no_added_sound(corpora):
    clips = sorted((corpora / "speech/speech_commands/clips").glob("stop_*"))[:20]
    once, twice = 0, 0
    for samples in map(decode, clips):
        if (result := score("stop", samples)).accepted:
            first, *_, last = result.words[0].phonemes
            word = samples[int(first.start_s * RATE) : int(last.end_s * RATE)]
            once, twice = once + 1, twice + score("stop", np.tile(word, 2)).accepted
    assert twice >= 0.8 * once > 0


def test_the_phonemes_are_those_of_the_alternative_that_was_said():
    rabbit_or_honey = ExpectedWord("rabbit", pronunciations("rabbit") + pronunciations("honey"))
    result = load_scorer().score((rabbit_or_honey,), spoken("honey"))
    assert (result.accepted, heard(result)) == (True, ["HH", "AH", "N", "IY"])


@pytest.mark.parametrize(
    ("said", "text", "dialect"),
    [("tree", "three", "spanish-influenced"), ("bee", "beak", "spanish-influenced")],
)
def test_a_dialects_feature_is_right_only_in_that_dialect(said, text, dialect):
    assert not score(text, spoken(said)).accepted
    result = score(text, spoken(said), dialect=dialect)
    assert (result.accepted, heard(result)) == (True, list(pronunciations(text)[0]))


def test_a_common_merger_is_right_by_default():
    assert score("pen", spoken("pin")).accepted


def test_the_recordings_level_does_not_move_a_score():
    loud, quiet = (score("key", spoken("tea") * gain).score for gain in (1, 0.01))
    assert quiet == pytest.approx(loud, abs=0.02)


def test_a_long_sentence_has_its_words_in_order_and_only_the_wrong_one_is_low():
    words = ["monkey", "seven", "purple", "pizza", "dragon", "fish", "table", "snake"] * 2
    result = score(" ".join([*words[:11], "whistle", *words[12:]]), spoken(*words))
    starts = [word.phonemes[0].start_s for word in result.words]
    assert starts == sorted(starts)
    assert [index for index, word in enumerate(result.words) if word.score < 0.6] == [11]


@pytest.mark.parametrize(
    ("text", "audio", "reason"),
    [
        ("cat", np.zeros(RATE, np.float32), "no_speech"),
        ("cat", np.zeros(0, np.float32), "no_speech"),
        ("cat", NOISE[:3], "too_noisy"),
        ("cat", NOISE * 0.002, "no_speech"),
        ("cat", NOISE * 0.2, "too_noisy"),
        ("cat", NOISE * np.nan, "unreadable"),
        ("cat", b"not a recording", "unreadable"),
        ("cat", np.tile(NOISE, 40), "too_long"),
        ("zzyzxq", NOISE, "unknown_word"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_scored_has_a_reason(text, audio, reason):
    assert as_json(score(text, audio), text, "a.wav") == {
        "file": "a.wav",
        "text": text,
        "status": "unscored",
        "reason": reason,
        "score": None,
        "accepted": False,
        "words": [],
    }


def test_a_word_outside_the_dictionary_takes_given_phones():
    assert score("kkat", spoken("cat"), phones="K AE1 T").accepted


def test_threads_get_the_results_that_they_would_alone():
    words = ["cat", "elephant", "shoe", "spoon"]
    clips = [spoken(word) for word in words]
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(score, words * 4, clips * 4))
    assert together == list(map(score, words, clips)) * 4


def test_a_broken_model_is_a_users_error(tmp_path, monkeypatch):
    (tmp_path / ENCODER_FILE).write_text("broken")
    monkeypatch.setenv("WORDRACER_MODELS", str(tmp_path))
    with pytest.raises(WordRacerError, match="not a scorer model"):
        load_scorer()


def test_a_sentence_whose_pronunciations_tie_is_scored(corpora):
    clip = corpora / "speech/speechocean762/audio/014070040.opus"
    assert 0.5 < score("My work is going to be cut out for me", clip).score <= 1

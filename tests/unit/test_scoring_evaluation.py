import random
from collections import Counter

import pytest

from benchmarks.speed.inputs import Inputs
from benchmarks.speed.peers import clip_sets
from training.scorer.sphinx import Sphinx
from wordracer.audio.decode import decode
from wordracer.evaluation.scoring import Trials
from wordracer.evaluation.scoring_figures import EVERYONE, Measure, Speaker, Tally
from wordracer.evaluation.speech_commands import background_files, read_commands
from wordracer.evaluation.speechocean import read_sentences, set_aside_speakers
from wordracer.evaluation.word_pairs import WordPairs, edit_distance
from wordracer.scoring.local import load_scorer


@pytest.fixture(scope="module")
def pairs():
    return WordPairs(6000)


def test_down_is_a_fronted_gown():
    ((text, error),) = WordPairs().by_pattern("down", ("D", "AW", "N"))["fronting"]
    assert (text.word, error.index, error.position) == ("gown", 0, "initial")


def test_pairs_leave_out_mergers_and_dictionary_variants(pairs):
    near_pin = {text.word for text, _ in pairs.replaced("pin", ("P", "IH", "N"))}
    near_read = {text.word for text, _ in pairs.replaced("read", ("R", "IY", "D"))}
    assert {"pan", "road"} <= near_pin | near_read
    assert not {"pen", "red"} & (near_pin | near_read)


def test_an_unrelated_word_is_at_least_three_edits_away(pairs):
    rng, said = random.Random(0), ("K", "AE", "T")
    assert edit_distance(said, ("AE", "T", "S")) == 2
    assert (
        min(edit_distance(said, pairs.unrelated(said, rng).pronunciations[0]) for _ in range(99))
        == 3
    )


def test_intervals_count_speakers_and_not_clips():
    tally = Tally()
    for name, accepted in (("always", 1), ("never", 0)):
        for _ in range(500):
            tally.add(Measure("accepted", "share"), Speaker(name), accepted)
    (figure,) = tally.figures()
    assert (figure.low, figure.value, figure.high, figure.cases) == (0, 0.5, 1, 1000)


def test_a_fifth_of_each_age_is_set_aside(corpora):
    sentences = read_sentences(corpora)
    ages = {sentence.speaker: sentence.age for sentence in sentences}
    groups = Counter(Speaker("", ages[name]).groups[1] for name in set_aside_speakers(sentences))
    assert groups == {"aged 8 or less": 5, "aged 9 to 17": 7, "aged 18 or more": 13}


def test_a_miniature_evaluation_of_the_shipped_scorer_meets_the_floors(corpora):
    sentences = read_sentences(corpora)
    trials = Trials(load_scorer(), Tally())
    trials.corpus(sentences, sorted(set_aside_speakers(sentences))[:1])
    trials.commands([command for command in read_commands(corpora) if command.set_aside][::8])
    trials.noises([decode(file) for file in background_files(corpora, set_aside=True)])

    def share(name):
        return trials.tally.columns(Measure(name, "share"), EVERYONE)[1].mean()

    assert share("Single words: good attempts accepted in babble") > 0.75
    assert share("Native adults: good attempts accepted") > 0.88
    assert share("Native adults: accepted though a phoneme away") < 0.2
    assert share("No speech: accepted") == 0


def test_the_benchmark_gives_the_peer_words_that_it_can_align(corpora, tmp_path):
    sphinx, clips = Sphinx(), clip_sets(Inputs(tmp_path, 0, 0.08, "", corpora))["a word"]
    aligned = [sphinx.align(words[0].pronunciations, samples) for words, samples in clips]
    assert sum(map(len, aligned)) >= 6

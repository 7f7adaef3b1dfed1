from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wordracer.lexicon.phonemes import PHONEME_INDEX, PHONEMES
from wordracer.scoring.acoustics import CLASSES, SILENCE
from wordracer.scoring.alignment import align
from wordracer.scoring.dialects import sounds


def hearing(said):
    """Five sure frames for each phoneme, or for a "." of silence."""
    classes = [PHONEME_INDEX.get(phoneme, SILENCE) for phoneme in said.split()]
    return np.log(np.eye(CLASSES, dtype=np.float32)[np.repeat(classes, 5)] * 0.96 + 0.001)


def placed(said, *variants):
    (word,) = align(hearing(said), [[sounds(tuple(variant.split())) for variant in variants]])
    return word


def best_supported(word):
    return [(*PHONEMES, None)[index] for index in word.evidence.argmax(axis=1)]


def test_a_wrong_sound_keeps_its_frames_and_leaves_its_neighbours_theirs():
    word = placed(". S T AA P .", "S K AA P")
    assert (word.starts.tolist(), word.ends.tolist()) == ([5, 10, 15, 20], [10, 15, 20, 25])
    assert best_supported(word) == ["S", "T", "AA", "P"]


def test_a_sound_left_out_gets_no_frames():
    word = placed(". P UW N .", "S P UW N")
    assert (word.ends - word.starts).tolist() == [0, 5, 5, 5]


def test_the_word_is_found_after_a_long_um_and_false_starts():
    word = placed("AH AH AH AH M M M . K . K . K AE T .", "K AE T")
    assert word.starts.tolist() == [60, 65, 70]


def test_the_nearest_variant_is_chosen_even_when_it_has_an_error():
    variants = ("B AH N IY", "R AE B AH T")
    assert len(placed(". W AE B AH T .", *variants).sounds) == 5
    assert len(placed(". B AH N IY .", *variants).sounds) == 4


words = st.lists(st.sampled_from(PHONEMES), min_size=1, max_size=5).map(tuple)


@given(st.lists(words, min_size=1, max_size=4), st.integers(1, 40), st.integers(0, 99))
def test_any_text_is_placed_in_order_in_any_recording(text, frames, seed):
    probs = np.random.default_rng(seed).dirichlet([0.1] * CLASSES, frames) + 1e-4
    found = align(np.log(probs, dtype=np.float32), [[sounds(phones)] for phones in text])
    times = [t for word in found for pair in zip(word.starts, word.ends, strict=True) for t in pair]
    assert len(times) == 2 * sum(map(len, text))
    assert all(a <= b for a, b in pairwise([0, *times, frames]))


def test_words_do_not_overlap_when_two_pronunciations_tie():
    text = [["F AO R", "F ER", "F R ER"], ["M IY"]]
    variants = [[sounds(tuple(phones.split())) for phones in word] for word in text]
    for said in ("F AO M IY", "F M IY", "F AA M IY", "F ER IY", "F AO IY", "F AO N IY", "F R IY"):
        first, second = align(hearing(said), variants)
        assert first.ends[-1] <= second.starts[0]

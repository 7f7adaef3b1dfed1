import csv
import random
import subprocess
import sys

import numpy as np
import pronouncing
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordracer.errors import WordRacerError
from wordracer.lexicon import spacy_model, story
from wordracer.lexicon.phonemes import PHONEMES, parse_phones
from wordracer.lexicon.pronunciations import pronunciations
from wordracer.lexicon.words import commonest, lemma, unit_vectors, vector, zipf

needs_model = pytest.mark.skipif(not spacy_model.folder(), reason="en_core_web_lg is optional")


@pytest.fixture
def without_model(monkeypatch):
    monkeypatch.setattr(spacy_model, "folder", lambda: None)
    monkeypatch.setattr(story, "_pipeline", story._pipeline.__wrapped__)


def test_the_search_finds_what_pronouncing_finds():
    pronouncing.init_cmu()
    listed = list(pronouncing.lookup)
    out_of_order = ["sepulveda", "sepultura", "stilton", "stilted"]
    for word in [listed[0], listed[-1], *out_of_order, *random.Random(0).sample(listed, 5000)]:
        variants = [parse_phones(p.partition("#")[0]) for p in pronouncing.phones_for_word(word)]
        assert pronunciations(word) == tuple(dict.fromkeys(variants)), word


@pytest.mark.parametrize(
    ("word", "phones"),
    [
        (" CAT ", ["K AE T"]),
        ("Can’t", ["K AE N T"]),
        ("bucket", ["B AH K AH T", "B AH K IH T"]),
        ("insult", ["IH N S AH L T"]),  # Its two entries differ only in stress.
        ("toy  box", ["T OY B AA K S"]),
        ("toy blorptz", []),
        ("a(2)", []),
        ("", []),
    ],
)
def test_a_word_has_each_of_its_pronunciations_once(word, phones):
    assert [" ".join(p) for p in pronunciations(word)] == phones


@given(st.text(st.characters()))
def test_any_text_can_be_looked_up(text):
    assert {phoneme for phones in pronunciations(text) for phoneme in phones} <= set(PHONEMES)
    assert np.linalg.norm(unit_vectors([text])).round(4) in (0, 1)
    assert 0 <= zipf(text) < 8


def test_the_curriculum_loads_without_heavy_imports():
    code = (
        "import sys; from wordracer.lexicon import assets, curriculum, drills;"
        "curriculum.curriculum(); print({'numpy', 'pronouncing', 'spacy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_cat_and_dog_have_their_published_cosine():
    cat, dog = unit_vectors(["Cat", "dog"])
    assert cat @ dog == pytest.approx(0.8017, abs=1e-3)


def test_every_published_cosine_is_reproduced(corpora):
    header, *rows = csv.reader((corpora / "original/word_glove_cosine.csv").read_text().split())
    vectors = unit_vectors(header[1:])
    assert np.abs(vectors @ vectors.T - np.array([row[1:] for row in rows], float)).max() < 1e-3


def test_a_compound_has_the_mean_of_its_parts_vectors():
    assert vector("ice cream") == pytest.approx((vector("ice") + vector("cream")) / 2)


def test_a_rare_word_has_no_vector_without_the_model(without_model):
    assert vector("axolotl") is None
    assert unit_vectors(["axolotl", "cat"]).any(axis=1).tolist() == [False, True]
    assert unit_vectors([]).shape == (0, 300)


@needs_model
def test_a_rare_word_takes_its_vector_from_the_model():
    axolotl, frog, spoon = unit_vectors(["axolotl", "salamander", "spoon"])
    assert axolotl @ frog > axolotl @ spoon + 0.2
    assert spacy_model.vector("cat") == pytest.approx(vector("cat"), abs=2e-3)


@given(st.text(min_size=1))
def test_a_word_has_the_key_that_spacy_gives_it(word):
    from spacy.strings import hash_string

    assert spacy_model.string_key(word) == hash_string(word)


def test_inflected_words_have_their_dictionary_form():
    words = ["Mice", "ran", "babies", "hopping", "bigger", "bed", "bus", "thing", "blorptzes"]
    lemmas = ["mouse", "run", "baby", "hop", "big", "bed", "bus", "thing", "blorptzes"]
    assert [lemma(word) for word in words] == lemmas


def test_the_commonest_words_come_first():
    frequencies = [zipf(word) for word in commonest(15_000)]
    assert commonest(1) == ["the"]
    assert len(frequencies) == 15_000
    assert frequencies == sorted(frequencies, reverse=True)
    assert zipf("blorptz") == 0


def test_a_story_gives_its_words_and_lemmas_but_no_names(without_model):
    found = story.story_words("My Dad can’t see Leo.\nThe 3 mice ran, the blorptz ran!")
    assert [(word.word, word.lemma, word.uses) for word in found] == [
        ("my", "my", 1),
        ("dad", "dad", 1),
        ("can", "can", 1),
        ("not", "not", 1),
        ("see", "see", 1),
        ("the", "the", 2),
        ("mice", "mouse", 1),
        ("ran", "run", 2),
    ]
    assert story.story_words(" \n") == []


def test_a_name_that_opens_a_sentence_is_left_out_too(without_model):
    found = story.story_words("Marcus fell. Keisha cried. Then Dad came. Bears growl. Can't stop.")
    words = "fell cried then dad came bears growl can not stop"
    assert " ".join(word.word for word in found) == words


def check_a_childs_own_forms():
    def lemmas(text):
        return " ".join(word.lemma for word in story.story_words(text))

    verbs = "they goed, runned, falled, eated, bited, flied, singed, broked and sawed"
    assert lemmas(verbs) == "they go run fall eat bite fly sing break and see"
    assert lemmas("two mouses, foots, sheeps and pumpkins") == "two mouse foot sheep and pumpkin"
    assert lemmas("We seed lions") == "we see lion"
    assert lemmas("Dad seed a cat") == "dad see a cat"
    assert lemmas("Give the seed some water") == "give the seed some water"
    assert lemmas("my blorpted") == "my"


def test_a_childs_own_regular_forms_count_as_their_words(without_model):
    check_a_childs_own_forms()


@needs_model
def test_a_childs_own_regular_forms_count_as_their_words_with_the_model():
    check_a_childs_own_forms()


@needs_model
def test_the_model_reads_a_word_in_its_sentence():
    found = story.story_words("Maya saw a man who cut wood with a saw.")
    assert [word.lemma for word in found if word.word in ("maya", "saw")] == ["see", "saw"]


def test_a_story_past_the_limit_is_refused():
    with pytest.raises(WordRacerError, match="limit is 20,000"):
        story.story_words("a " * 10_001)

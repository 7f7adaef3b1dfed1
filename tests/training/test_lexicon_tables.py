import numpy as np
import pytest
import spacy

from training.lexicon import kinds, table
from wordracer.lexicon import words
from wordracer.lexicon.kinds import overlap

RULES = {"noun": [["s", ""]], "verb": [], "adj": []}
NOUNS = """  licence text
001 05 n 01 animal 0 000 | a living thing
002 05 n 01 canid 0 001 @ 001 n 0000 | too rare to keep
003 05 n 02 dog 0 hound 0 001 @ 002 n 0000 | barks
004 05 n 01 cat 0 001 @ 001 n 0000 | meows
005 08 n 01 paw 0 001 #p 004 n 0000 | a cat's foot
"""
SENSES = {"animal": "001", "dog": "003", "hound": "003", "cat": "004", "paw": "005"}


@pytest.fixture
def models(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDRACER_MODELS", str(tmp_path))
    return tmp_path


def test_a_small_table_gives_back_what_went_in(models):
    nlp = spacy.blank("en")
    lookups = spacy.lookups.Lookups()
    lookups.add_table("lemma_rules", RULES)
    lookups.add_table("lemma_exc", {pos: {} for pos in RULES})
    lookups.add_table("lemma_index", {"noun": ["cat"], "verb": [], "adj": [], "adv": []})
    nlp.add_pipe("lemmatizer", config={"mode": "rule"}).initialize(lookups=lookups)
    nlp.disable_pipe("lemmatizer")
    spellings = ["the", "cat", "cats"]
    vectors = np.random.default_rng(0).normal(size=(3, 300)).astype(np.float32)
    for word, vector in zip(spellings, vectors, strict=True):
        nlp.vocab.set_vector(word, vector)

    np.save(models / "lexicon.npy", table.build(table.choose_words(["cats", "cat"], nlp, 3), nlp))

    assert words.commonest(10) == spellings
    assert np.array([words.vector(word) for word in spellings]) == pytest.approx(vectors, abs=2e-3)
    assert (words.lemma("cats"), words.zipf("the")) == ("cat", 7.73)


def test_a_small_wordnet_gives_synonyms_kinds_and_parts(models, monkeypatch):
    index = "".join(f"{word} n 1 0 1 0 {offset}\n" for word, offset in SENSES.items())
    for name, text in {"data.noun": NOUNS, "index.noun": index}.items():
        (models / name).write_text(text)
        (models / name).with_suffix(".verb").touch()
    monkeypatch.setattr(kinds, "SHIPPED", models)

    kinds.main(models)

    assert all(overlap(*pair) for pair in [("dog", "hound"), ("animal", "dogs"), ("paw", "cat")])
    assert not any(overlap(*pair) for pair in [("dog", "cat"), ("paw", "dog"), ("bird", "duck")])

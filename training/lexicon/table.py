"""Build the shipped table of common words: GloVe vector, lemma and frequency.

python -m training.lexicon.table CORPORA
"""

import csv
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import spacy
import wordfreq
from spacy.language import Language

from wordracer.fitted import SHIPPED
from wordracer.lexicon.curriculum import curriculum
from wordracer.lexicon.spacy_model import MODEL
from wordracer.lexicon.words import LOW_BITS, ROW

SIZE = 19_800
PLAIN_WORD = re.compile(rf"(?=.{{1,{ROW['word'].itemsize}}}$)[a-z]+('[a-z]+)?")


def children_words(corpora: Path) -> set[str]:
    """The words that must be in the table, however rare they are in adults' writing."""
    vocabulary = corpora / "vocabulary"
    words = set((vocabulary / "fry_1000.txt").read_text(encoding="utf-8").lower().split())
    for entry in curriculum().values():
        words.update([entry.word, *entry.alternatives, *entry.also_shows])
    for name in ("wordbank/items.csv", "pictures/garden.csv", "../original/words.csv"):
        with (vocabulary / name).open(encoding="utf-8") as file:
            for row in csv.DictReader(file):
                words.update(v for k, v in row.items() if k.startswith(("word", "distractor")))
    return {part for word in words for part in re.split("[ -]", word.lower())}


def choose_words(needed: Iterable[str], nlp: Language, size: int) -> list[str]:
    """The needed words and the commonest others that have a vector, most frequent first."""
    words = {word for word in needed if PLAIN_WORD.fullmatch(word)}
    for word in wordfreq.iter_wordlist("en"):
        if len(words) >= size:
            break
        if PLAIN_WORD.fullmatch(word) and not word.endswith("'s") and nlp.vocab.has_vector(word):
            words.add(word)
    return sorted(words, key=lambda word: (-wordfreq.zipf_frequency(word, "en"), word))


def lemmas(words: Sequence[str], nlp: Language) -> list[str]:
    """spaCy's lemma of each word standing alone, if that is one of the words."""
    lookups = nlp.get_pipe("lemmatizer").lookups
    index, rules, irregular = (lookups.get_table(f"lemma_{t}") for t in ("index", "rules", "exc"))
    headwords = {pos: set(index[pos]) for pos in ("noun", "verb", "adj", "adv")}
    known = set(words)

    def by_rule(word: str) -> Iterable[str]:
        for pos in ("noun", "verb", "adj"):
            yield from irregular[pos].get(word, ())
            stems = (word.removesuffix(old) + new for old, new in rules[pos] if word.endswith(old))
            yield from (stem for stem in stems if len(stem) > 2 and stem in headwords[pos])

    found = []
    for word, doc in zip(words, nlp.pipe(words, batch_size=2000), strict=True):
        guesses = [doc[0].lemma_.lower()] if len(doc) == 1 else []
        # With no sentence around it, the tagger takes many an inflected word for a name.
        if not doc[0].is_stop and not any(word in listed for listed in headwords.values()):
            guesses = [*by_rule(word), *guesses]
        found.append(next((guess for guess in guesses if guess in known), word))
    return found


def build(words: Sequence[str], nlp: Language) -> np.ndarray:
    rows = {word: row for row, word in enumerate(words)}
    vectors = np.array([nlp.make_doc(word).vector for word in words])
    for row, word in enumerate(words):  # The tokenizer splits a few whole words, such as "wed".
        if nlp.vocab.has_vector(word):
            vectors[row] = nlp.vocab.get_vector(word)
    table = np.zeros(len(words), ROW)
    table["word"] = words
    table["lemma_row"] = [rows[lemma] for lemma in lemmas(words, nlp)]
    table["centizipf"] = [round(100 * wordfreq.zipf_frequency(word, "en")) for word in words]
    table["step"] = np.abs(vectors).max(axis=1) / (2 ** (7 + LOW_BITS) - 1)
    steps = np.rint(vectors / np.maximum(table["step"], 1e-12)[:, None]).astype(np.int16)
    table["high_byte"] = steps >> LOW_BITS
    for bit in range(LOW_BITS):
        table["low_bits"][:, bit] = np.packbits(steps >> bit & 1, axis=1)
    return table


def main(corpora: Path) -> None:
    nlp = spacy.load(MODEL, exclude=["parser", "ner", "senter"])
    table = build(choose_words(children_words(corpora), nlp, SIZE), nlp)
    np.save(SHIPPED / "lexicon.npy", table)
    print(f"{len(table):,} words in {table.nbytes / 1e6:.1f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

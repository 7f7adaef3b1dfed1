"""The words that a child used in a story."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from wordracer.errors import WordRacerError
from wordracer.lexicon import spacy_model
from wordracer.lexicon.curriculum import curriculum
from wordracer.lexicon.pronunciations import normal_spelling, pronunciations
from wordracer.lexicon.words import lemma, unit_vectors, zipf

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Token

MOST_CHARACTERS = 20_000

_ENDING = re.compile(r"(.*?[aeiouy].*?)(ed|(?<!s)s|(?<=[sxzhoi])es)")
_COMMON_ZIPF = 3.5
_FIRST_NAMES = (
    "ahmed",
    "carlos",
    "david",
    "emma",
    "jennifer",
    "kevin",
    "lucy",
    "maria",
    "michael",
    "sarah",
)
_NAME_COSINE = 0.42
_SUBJECTS = frozenset({"i", "you", "he", "she", "we", "they", "who"})
_DETERMINERS = frozenset({"a", "an", "the", "my", "your", "his", "her", "our", "their", "some"})
_OBJECTS = _DETERMINERS | {"me", "you", "him", "it", "us", "them"}


@dataclass(frozen=True)
class StoryWord:
    word: str
    lemma: str
    uses: int


def story_words(text: str) -> list[StoryWord]:
    """Each word of the story, in order of first use, without names, numerals and misspellings.

    Where spaCy's model is installed it reads each word in context, and so tells "a saw" from "we
    saw"; otherwise the shipped table gives a word's usual lemma. A child's own regular form, such
    as "goed" or "foots", counts as its word. A name in lower case, or an opening one that is also a
    word ("Grace"), is kept.
    """
    if len(text) > MOST_CHARACTERS:
        raise WordRacerError(
            f"The story has {len(text):,} characters and the limit is {MOST_CHARACTERS:,}. "
            "Add it in parts."
        )
    everyday = {name for e in curriculum().values() for name in (e.word, *e.alternatives)}
    uses: Counter[tuple[str, str]] = Counter()
    text = text.replace("’", "'")
    for token in _pipeline()(text):
        # The norm spells out the halves of "can't", but also respells whole words.
        word = normal_spelling(token.norm_ if _in_contraction(token, text) else token.text)
        if _is_name(token) and not {word, lemma(word)} & everyday:
            continue
        if word not in everyday and (stem := _regular_stem(word)):
            uses[word, lemma(stem)] += 1
        elif word == "seed" and _is_verb(token):  # The one such form that is also a common word.
            uses[word, "see"] += 1
        elif _is_known(word):
            in_context = token.lemma_.lower() if token.pos_ != "PROPN" else ""
            uses[word, in_context if _is_known(in_context) else lemma(word)] += 1
    return [StoryWord(word, base, count) for (word, base), count in uses.items()]


def _is_known(word: str) -> bool:
    return word[:1].isalpha() and bool(zipf(word) or pronunciations(word))


def _regular_stem(word: str) -> str | None:
    """The common word that an uncommon one adds -ed or -s to: "run" for "runned"."""
    if zipf(word) or not (found := _ENDING.fullmatch(word)):
        return None
    stem, ending = found.groups()
    if ending == "s":
        stems = [stem]
    elif re.search(r"(?<![aeiou])[aeiou][^aeiouwxy]$", stem):  # "Bit" would have given "bitted".
        stems = [f"{stem}e", stem]
    else:
        undoubled, with_y = re.sub(r"([^aeiou])\1$", r"\1", stem), re.sub(r"i$", "y", stem)
        stems = sorted((stem, f"{stem}e", undoubled, with_y), key=zipf, reverse=True)
    return next((each for each in stems if zipf(each) >= _COMMON_ZIPF), None)


def _is_verb(token: "Token") -> bool:
    """By its neighbours: "we seed" and "Mom seed a cat", but not "give the seed some water"."""
    before = token.doc[token.i - 1 : token.i].text.lower() if token.i else ""
    after = token.doc[token.i + 1 : token.i + 2].text.lower()
    return before in _SUBJECTS or (after in _OBJECTS and before not in _DETERMINERS)


def _in_contraction(token: "Token", text: str) -> bool:
    """Whether the tokenizer cut it from a longer word, such as "can't" or "gonna"."""
    start, end = token.idx, token.idx + len(token)
    beside = text[max(start - 1, 0) : start] + text[end : end + 1]
    return any(character.isalpha() or character == "'" for character in beside)


def _is_name(token: "Token") -> bool:
    if not token.is_title or token.text == "I":
        return False
    if token.pos_:
        return token.pos_ == "PROPN"
    mid_sentence = token.i > 0 and (token.nbor(-1).is_alpha or token.nbor(-1).text == ",")
    return mid_sentence or _looks_like_a_name(normal_spelling(token.norm_))


def _looks_like_a_name(word: str) -> bool:
    """It is rare, or means much what first names do. This also loses an opening "Hello"."""
    vector, *names = unit_vectors([word, *_FIRST_NAMES])
    typical = np.mean(names, axis=0)
    return not zipf(word) or bool(vector @ typical >= _NAME_COSINE * np.linalg.norm(typical))


@cache
def _pipeline() -> "Language":
    import spacy

    if not (model := spacy_model.folder()):
        return spacy.blank("en")
    # The tagger needs the vectors, but only a few rows of their 400 MB.
    nlp = spacy.load(model, exclude=["parser", "ner", "senter", "strings", "vectors"])
    nlp.vocab.vectors.from_disk(model / "vocab", exclude=["strings", "vectors"])
    nlp.vocab.vectors.data = np.load(model / "vocab" / "vectors", mmap_mode="r")
    return nlp

"""Wrong pictures for "find the ...": near enough to tempt, never a right answer too.

They are drawn from the nearest in meaning, those of the word's own theme first. Passed over are:

- a synonym, category, kind or part of the word, by WordNet;
- a word that sounds the same, or is another form of it;
- a picture with the word among its `alternatives` or `also_shows`, and the reverse;
- a teacher's word whose vector is so close that it may be a synonym;
- any other theme, for colors, shapes, numbers, the body and actions.

What else a teacher's own picture shows cannot be known.
"""

import random
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from wordracer.lexicon.curriculum import Entry, curriculum
from wordracer.lexicon.kinds import overlap
from wordracer.lexicon.pronunciations import normal_spelling, parts, pronunciations
from wordracer.lexicon.words import lemma, unit_vectors

# Most pictures have a color, a shape, a number of things, a body or something going on in them.
_THEMES_KEPT_APART = frozenset({"colors", "shapes", "numbers", "body", "actions"})
# A vector blends a word's meanings, and puts "chicken" beside "salad". The theme tells which.
_SAME_THEME_BONUS = 0.5
# WordNet misses some synonyms ("sofa", "loveseat"), and their vectors are at least this close.
_SYNONYM_COSINE = 0.7
_SHORTLIST_PER_PICTURE = 2


def distractors(
    word: str, candidates: Iterable[str], seed: int | str, count: int = 3
) -> tuple[str, ...]:
    """`count` of the candidates, drawn from the nearest in meaning that are plainly not the word.

    Candidates are words that have a picture. Built-in words make up for too few fair ones.
    """
    built_in = curriculum()
    target = normal_spelling(word)
    shuffle = random.Random(f"{seed} {target}").shuffle

    def draw(pool: Iterable[str]) -> Iterator[str]:
        fair = _fair_by_nearness(target, tuple(sorted(set(pool))), built_in)
        while shortlist := list(islice(fair, _SHORTLIST_PER_PICTURE * count)):
            shuffle(shortlist)
            yield from shortlist

    chosen: list[str] = []
    for other in chain(draw(candidates), draw(built_in)):
        if len(chosen) == count:
            break
        if not any(
            _same_name(normal_spelling(other), normal_spelling(c), built_in) for c in chosen
        ):
            chosen.append(other)
    return tuple(chosen)


def _fair_by_nearness(
    target: str, pool: tuple[str, ...], built_in: dict[str, Entry]
) -> Iterator[str]:
    cosines = _unit_vectors(pool) @ unit_vectors([target])[0]
    theme = built_in[target].theme if target in built_in else None
    same_theme = np.array([word in built_in and built_in[word].theme == theme for word in pool])
    for index in np.argsort(-cosines - _SAME_THEME_BONUS * same_theme, kind="stable"):
        other = normal_spelling(pool[index])
        listed = target in built_in and other in built_in
        if (listed or cosines[index] < _SYNONYM_COSINE) and _is_fair(target, other, built_in):
            yield pool[index]


def _is_fair(target: str, other: str, built_in: dict[str, Entry]) -> bool:
    entry, others_entry = built_in.get(target), built_in.get(other)
    themes = {known.theme for known in (entry, others_entry) if known}
    if entry and themes & _THEMES_KEPT_APART and (len(themes) > 1 or not others_entry):
        return False
    return not (
        _same_name(target, other, built_in)
        or _shows(others_entry, target)
        or _shows(entry, other)
        or overlap(target, other)
        or overlap(_head(target), _head(other))
    )


def _same_name(word: str, other: str, built_in: dict[str, Entry]) -> bool:
    """One word in two forms, two that sound alike, or a picture and another name for it."""
    return (
        lemma(word) == lemma(other)
        or not set(pronunciations(word)).isdisjoint(pronunciations(other))
        or (word in built_in and _among(other, built_in[word].alternatives))
        or (other in built_in and _among(word, built_in[other].alternatives))
    )


def _shows(entry: Entry | None, word: str) -> bool:
    return entry is not None and _among(word, [*entry.also_shows, *entry.theme.split()])


def _among(word: str, names: Iterable[str]) -> bool:
    return lemma(word) in map(lemma, names)


def _head(name: str) -> str:
    """A fire truck is a truck."""
    return (parts(name) or [name])[-1]


@lru_cache(maxsize=8)
def _unit_vectors(pool: tuple[str, ...]) -> NDArray[np.float32]:
    return unit_vectors(pool)

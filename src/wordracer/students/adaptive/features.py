"""What can be told of a word that no child has answered: its frequency, length, sounds, meaning."""

from collections.abc import Sequence

import numpy as np

from wordracer.lexicon.norms import MASTERY_YEAR
from wordracer.lexicon.phonemes import VOWELS, Pronunciation
from wordracer.lexicon.pronunciations import pronunciations
from wordracer.lexicon.words import DIMENSIONS, unit_vectors, zipf
from wordracer.students.model import Floats

CONSTANT = 3.0
FORM_FEATURES = 6
FEATURES = FORM_FEATURES + DIMENSIONS
_RAREST_ZIPF = 2.8  # A little below the lexicon's rarest word.


def usual_sounds(word: str) -> Pronunciation:
    return next(iter(pronunciations(word)), ())


def features(words: Sequence[str]) -> Floats:
    """One row a word, led by a constant. Each is scaled by how much it is expected to matter."""
    forms = np.array([_form(word) for word in words]).reshape(-1, FORM_FEATURES)
    return np.hstack([forms, unit_vectors(words)])


def _form(word: str) -> tuple[float, ...]:
    sounds = usual_sounds(word)
    length = min(len(sounds) or 0.8 * len(word), 12)
    syllables = min(sum(sound in VOWELS for sound in sounds) or length / 2.7, 5)
    years = [MASTERY_YEAR.get(sound, 2) for sound in sounds] or [3]
    return (
        CONSTANT,
        0.45 * (max(zipf(word), _RAREST_ZIPF) - 4.5),
        0.06 * (length - 4),
        0.12 * (syllables - 1.5),
        0.08 * (years[0] - 3),
        0.06 * (max(years) - 3.5),
    )

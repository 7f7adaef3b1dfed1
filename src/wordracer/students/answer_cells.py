"""What the cells of a table of answers mean."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from math import nan

from wordracer.errors import WordRacerError
from wordracer.lexicon.phonemes import parse_phones
from wordracer.lexicon.pronunciations import normal_spelling
from wordracer.students.answers import KINDS
from wordracer.students.evidence import Sound
from wordracer.tables import values
from wordracer.tables.cells import tidy
from wordracer.tables.values import optional

MAX_AGE_MONTHS = 1500
MAX_CHOICES = 100
MAX_WORD_LETTERS = 60

_COUNT = re.compile(r"\d+(\.\d*)?")


def _kind(text: str) -> int:
    if text.lower() not in KINDS:
        raise WordRacerError(f"{text[:40]!r} is no kind of answer. Write {', '.join(KINDS)}.")
    return KINDS.index(text.lower())


score = optional(values.parse_score, nan)
age_months = optional(lambda text: values.parse_number(text, 0, MAX_AGE_MONTHS), nan)
choices = optional(lambda text: values.parse_whole_number(text, 0, MAX_CHOICES), 0)
flag = optional(values.parse_yes_no, False)
kind = optional(_kind, nan)


def word(text: str) -> str:
    """The word as the lexicon spells it."""
    spelling = normal_spelling(unicodedata.normalize("NFKC", text)).rstrip(".")
    if text and not spelling:
        raise WordRacerError(f"{text[:40]!r} has no letters. Write a word.")
    if len(spelling) > MAX_WORD_LETTERS:
        raise WordRacerError(f"This is over {MAX_WORD_LETTERS} letters long. Write one word.")
    if not spelling.isprintable():
        raise WordRacerError(f"{spelling!r} holds an invisible character. Type it again.")
    return spelling


def time_parser(column: Iterable[str]) -> Callable[[str], float]:
    """Seconds since 1970. The whole column shows whether it holds dates or counts from 0."""
    texts = [tidy(cell) for cell in column if not values.is_missing(cell)]
    if all(map(_COUNT.fullmatch, texts)) and any(
        float(text) < values.SPREADSHEET_DAYS[0] for text in texts
    ):
        return optional(lambda text: values.parse_number(text, 0, 5e9), nan)
    day_first = values.day_comes_first(texts)
    return optional(lambda text: values.parse_time(text, day_first).timestamp(), nan)


def sounds(phones: str, scores: str, heard: str) -> tuple[Sound, ...]:
    """From "K AE T", "0.2 0.9 0.9" and "T AE -". With no `heard`, each sound is heard as meant."""
    if values.is_missing(scores):
        return ()
    phonemes = parse_phones(phones.replace("|", " "))
    marks = [values.parse_score(text) for text in scores.split()]
    outcomes = [None if text == "-" else parse_phones(text)[0] for text in heard.split()]
    if len(marks) != len(phonemes) or len(outcomes) not in (0, len(phonemes)):
        raise WordRacerError(
            f"There are {len(phonemes)} phones, {len(marks)} scores and {len(outcomes)} heard. "
            "Give one for each phone."
        )
    return tuple(map(Sound, phonemes, marks, outcomes or phonemes))

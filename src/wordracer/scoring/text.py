"""From written text to the words that a scorer listens for."""

import re
import unicodedata
from itertools import chain, islice, product

from wordracer.errors import WordRacerError
from wordracer.lexicon.phonemes import Pronunciation, parse_phones
from wordracer.lexicon.pronunciations import normal_spelling, pronunciations, without_accents
from wordracer.scoring.result import ExpectedWord

# Each is well over what fits in the longest recording.
MAX_CHARACTERS, MAX_WORDS, MAX_WORD_PHONEMES = 5000, 200, 60

_TOKEN = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?(?:st|nd|rd|th)?(?!-?\w)|[^\W_]+(?:['-][^\W_]+)*")
_ONES = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = ("", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ORDINALS = {
    "one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth",
    "nine": "ninth", "twelve": "twelfth",
}  # fmt: skip


def expected_words(text: str, phones: str | None = None) -> tuple[ExpectedWord, ...]:
    """A word that is not in the dictionary, and is given no phones, has no pronunciations.

    `phones` is ARPAbet with "|" between words; an empty part leaves its word to the dictionary.
    """
    phones = (phones or "").strip()
    if max(len(text), len(phones)) > MAX_CHARACTERS:
        raise WordRacerError(f"The text is over {MAX_CHARACTERS} characters long. Split it.")
    words = _TOKEN.findall(normal_spelling(unicodedata.normalize("NFKC", text.replace("ʼ", "'"))))
    if not 0 < len(words) <= MAX_WORDS:
        raise WordRacerError(f"The text has {len(words)} words. Give from 1 to {MAX_WORDS}.")
    given = [parse_phones(part) for part in phones.split("|")] if phones else [()] * len(words)
    if len(given) == 1:  # "ice cream" with one string of phones is one word.
        words = [" ".join(words)]
    if len(given) != len(words):
        raise WordRacerError(
            f"The text has {len(words)} words but the phones have {len(given)}. "
            "Put | between the phones of each word and the next."
        )
    expected = tuple(
        ExpectedWord(word, (own,) if own else _look_up(word))
        for word, own in zip(words, given, strict=True)
    )
    if any(len(way) > MAX_WORD_PHONEMES for word in expected for way in word.pronunciations):
        raise WordRacerError(f"A word has over {MAX_WORD_PHONEMES} phonemes. Split it.")
    return expected


def _look_up(word: str) -> tuple[Pronunciation, ...]:
    if found := pronunciations(word):
        return found
    parts = re.findall(r"\d+(?:,\d{3})*(?:(?:st|nd|rd|th)$)?|\.|[^\d.-]+", without_accents(word))
    readings = islice(product(*map(_readings, parts)), 4)
    if "." in parts:  # Decimals are read a digit at a time.
        readings = islice(product(_readings(parts[0]), ["point"], *map(_readings, parts[2])), 4)
    return tuple(dict.fromkeys(chain.from_iterable(pronunciations(" ".join(r)) for r in readings)))


def _readings(part: str) -> list[str]:
    """The ways to read out a number: 21, 3rd, 1984, 007."""
    match = re.fullmatch(r"([\d,]+)(\D*)", part)
    if not match:
        return [part]
    digits = match[1].replace(",", "")
    readings = [" ".join(_ONES[int(digit)] for digit in digits)]
    if len(digits) > 9 or digits.startswith("0"):
        return readings
    number = int(digits)
    if match[2]:
        *head, last = _spelled(number).split()
        return [" ".join([*head, _ORDINALS.get(last, re.sub("y$", "ie", last) + "th")])]
    if 1100 <= number < 2100 and number % 100 >= 10:
        readings.insert(0, f"{_spelled(number // 100)} {_spelled(number % 100)}")
    return [_spelled(number), *readings] if number > 99 else [_spelled(number)]


def _spelled(number: int) -> str:
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            count, rest = divmod(number, size)
            return f"{_spelled(count)} {name} {_spelled(rest) if rest else ''}".strip()
    if number < 20:
        return _ONES[number]
    return f"{_TENS[number // 10]} {_ONES[number % 10] if number % 10 else ''}".strip()

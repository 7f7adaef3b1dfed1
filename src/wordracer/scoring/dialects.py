"""The regular features of varieties of English, which are not errors.

An adult chooses a child's variety. It is never inferred from a voice.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from wordracer.errors import WordRacerError
from wordracer.lexicon.phonemes import VOWELS, Pronunciation

DIALECTS = {
    "": "General American",
    "african-american": "African American English",
    "spanish-influenced": "Spanish-influenced English",
    "non-rhotic": "Non-rhotic (no R after a vowel)",
}

# A rule is "phoneme > what else may be said / context". In it "-" is nothing, "_" the phoneme's
# place, "#" an edge of the word, "a|b" either sound and "!a" any other sound.
_VOWEL = "|".join(sorted(VOWELS))
_MERGERS = (
    "AA > AO / _ !R",  # cot-caught
    "AO > AA / _ !R",
    "EH > IH / _ M|N|NG",  # pin-pen
    "IH > EH / _ M|N",
    "AE > EH / _ R",  # marry-merry
)
# One vowel when unstressed, as in "rabbit". After the first syllable they seldom have the stress.
_WEAK_VOWELS = {"AH": "IH", "IH": "AH"}
_NON_RHOTIC = (f"R > - AH / {_VOWEL} _ !{_VOWEL}", "ER > AH / _ #|Z|D")
_RULES = {
    "": (),
    "non-rhotic": _NON_RHOTIC,
    "african-american": (
        *_NON_RHOTIC,
        "TH > T F / _",
        "DH > D V / _",
        f"L > - OW UH / {_VOWEL} _ !{_VOWEL}",
        "NG > N / IH _ #",
        "T > - / P|K|F|S|SH|CH _ #",  # A final cluster of equal voicing loses its stop.
        "K > - / S _ #",
        "P > - / S _ #",
        "D > - / N|M|L|Z|V|B|G|JH _ #",
        "B > P / _ #",
        "D > T / _ #",
        "G > K / _ #",
        f"T > - / {_VOWEL} _ #",
        f"D > - / {_VOWEL} _ #",
        f"N > - / {_VOWEL} _ #",
    ),
    "spanish-influenced": (
        "IH > IY / _",
        "UH > UW / _",
        "AE > EH AA / _",
        "V > B / _",
        "Z > S / _",
        "SH > CH / _",
        "ZH > CH / _",
        "JH > CH / _",
        "TH > T / _",
        "DH > D / _",
        # Spanish words end only in a vowel or in S, N, R, L or D.
        *(f"{stop} > - / _ #" for stop in ("P", "B", "T", "K", "G")),
        "D > - / N|L|R _ #",
    ),
}


@dataclass(frozen=True)
class ExpectedSound:
    """One place in a word, and what counts as right there."""

    phoneme: str
    also: tuple[str, ...] = ()
    optional: bool = False


def check_dialect(dialect: str) -> None:
    if dialect not in DIALECTS:
        names = ", ".join(name for name in DIALECTS if name)
        raise WordRacerError(f"There is no dialect {dialect!r}. Choose one of {names}.")


@lru_cache(maxsize=4096)
def sounds(phones: Pronunciation, dialect: str = "") -> tuple[ExpectedSound, ...]:
    check_dialect(dialect)
    padded = ("#", *phones, "#")
    result: list[ExpectedSound] = []
    for before, phoneme, after in zip(padded, phones, padded[2:], strict=False):
        also = [
            said
            for left, right, allowed in _parsed(dialect).get(phoneme, ())
            if _fits(left, before) and _fits(right, after)
            for said in allowed
        ]
        past_first_syllable = any(earlier.phoneme in VOWELS for earlier in result)
        if phoneme in _WEAK_VOWELS and past_first_syllable and after != "#":
            also.append(_WEAK_VOWELS[phoneme])
        optional = "-" in also and before != "#"
        result.append(ExpectedSound(phoneme, tuple(said for said in also if said != "-"), optional))
    return tuple(result)


@lru_cache
def _parsed(dialect: str) -> dict[str, list[tuple[str, str, list[str]]]]:
    rules: dict[str, list[tuple[str, str, list[str]]]] = {}
    for rule in (*_MERGERS, *_RULES[dialect]):
        phoneme, allowed, left, right = (part.strip() for part in re.split("[>/_]", rule))
        rules.setdefault(phoneme, []).append((left, right, allowed.split()))
    return rules


def _fits(context: str, neighbour: str) -> bool:
    if context.startswith("!"):
        return not _fits(context[1:], neighbour)
    return not context or neighbour in context.split("|")

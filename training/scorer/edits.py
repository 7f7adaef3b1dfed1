"""Pronunciations one sound apart, for made errors in speech and wrong texts for real speech."""

import random

from wordracer.lexicon.phonemes import CONSONANTS, PHONEMES, VOWELS

_ALIKE = (
    "P B, T D, K G, F V, S Z, CH JH, SH ZH, TH DH, P T K, B D G, M N NG, F TH S SH, V DH Z, "
    "R W L Y, F P, V B W, S T TH, Z D DH, SH CH T, JH D ZH, N D L, M B, K T, G D, R W, HH K F, "
    "IY IH EY, IH EH AE, EH EY, AE AH AA, AA AO OW, AH UH ER, UH UW OW, AY EY AE, AW AA OW, OY AY"
)
ALIKE = {
    phoneme: [
        other
        for group in map(str.split, _ALIKE.split(", "))
        if phoneme in group
        for other in group
        if other != phoneme
    ]
    for phoneme in PHONEMES
}
_VOWELS = sorted(VOWELS)
_CLUSTERING = "S S S Z Z T T D L L R R N K P W AH IY ER".split()  # noqa: SIM905


def rival(phoneme: str, rng: random.Random) -> str:
    """Another vowel or consonant, as often as not one that sounds like it."""
    if rng.random() < 0.5:
        return rng.choice(ALIKE[phoneme])
    return rng.choice([p for p in (_VOWELS if phoneme in VOWELS else CONSONANTS) if p != phoneme])


def extra(phones: list[str], rng: random.Random) -> tuple[int, str]:
    """Where to add a sound, and which: never a copy of its neighbour."""
    index = rng.choice([0, len(phones), rng.randint(0, len(phones))])
    choices = _CLUSTERING if rng.random() < 0.6 else CONSONANTS
    return index, rng.choice([p for p in choices if p not in phones[max(index - 1, 0) : index + 1]])

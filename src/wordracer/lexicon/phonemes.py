"""The 39 ARPAbet phonemes of American English."""

from wordracer.errors import WordRacerError

Pronunciation = tuple[str, ...]

IPA = {
    "AA": "ɑ", "AE": "æ", "AH": "ʌ", "AO": "ɔ", "AW": "aʊ", "AY": "aɪ", "B": "b", "CH": "tʃ",
    "D": "d", "DH": "ð", "EH": "ɛ", "ER": "ɝ", "EY": "eɪ", "F": "f", "G": "ɡ", "HH": "h",
    "IH": "ɪ", "IY": "i", "JH": "dʒ", "K": "k", "L": "l", "M": "m", "N": "n", "NG": "ŋ",
    "OW": "oʊ", "OY": "ɔɪ", "P": "p", "R": "ɹ", "S": "s", "SH": "ʃ", "T": "t", "TH": "θ",
    "UH": "ʊ", "UW": "u", "V": "v", "W": "w", "Y": "j", "Z": "z", "ZH": "ʒ",
}  # fmt: skip
PHONEMES = tuple(IPA)
PHONEME_INDEX = {phoneme: index for index, phoneme in enumerate(PHONEMES)}
VOWELS = frozenset(phoneme for phoneme in PHONEMES if phoneme[0] in "AEIOU")
CONSONANTS = tuple(phoneme for phoneme in PHONEMES if phoneme not in VOWELS)


def parse_phones(phones: str) -> Pronunciation:
    """Read ARPAbet such as "K AE1 T", in any letter case, without its stress digits."""
    pronunciation = tuple(phone.rstrip("012") for phone in phones.upper().split())
    for phoneme in pronunciation:
        if phoneme not in IPA:
            raise WordRacerError(
                f"{phoneme!r} is not an ARPAbet phoneme. Write phones like 'K AE T'."
            )
    return pronunciation

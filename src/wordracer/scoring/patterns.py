"""The developmental pattern behind a wrong sound."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from wordracer.lexicon.phonemes import VOWELS

PATTERNS = {
    "fronting": "Fronting (cat → tat)",
    "stopping": "Stopping (sun → tun)",
    "gliding": "Gliding (rabbit → wabbit)",
    "cluster_reduction": "Cluster reduction (spoon → poon)",
    "final_consonant_deletion": "Final consonant deletion (boat → boa)",
}

# What a child says instead, the usual sound first. Young children's voicing varies, so either
# stop of a pair counts.
SUBSTITUTES = {
    "fronting": {"K": ("T", "D"), "G": ("D", "T"), "NG": ("N",)},
    "stopping": {
        "F": ("P", "B"), "V": ("B", "P"), "TH": ("T", "D"), "DH": ("D", "T"), "S": ("T", "D"),
        "Z": ("D", "T"), "SH": ("T", "D"), "ZH": ("D", "T"), "CH": ("T", "D"), "JH": ("D", "T"),
    },
    "gliding": {"R": ("W",), "L": ("W", "Y")},
}  # fmt: skip

Position = Literal["initial", "medial", "final"]


@dataclass(frozen=True)
class SoundError:
    index: int
    phoneme: str
    heard: str | None
    pattern: str | None  # None: it follows none of PATTERNS.
    position: Position


def find_errors(pairs: Sequence[tuple[str, str | None]]) -> tuple[SoundError, ...]:
    """The errors among one word's (phoneme, heard) pairs; heard is None for a sound left out."""
    phones = [phoneme for phoneme, _ in pairs]
    return tuple(
        SoundError(index, phoneme, heard, _pattern(pairs, index), position(phones, index))
        for index, (phoneme, heard) in enumerate(pairs)
        if heard != phoneme
    )


def position(phones: Sequence[str], index: int) -> Position:
    """Every consonant of a word's first or last cluster is initial or final."""
    cluster = _cluster(phones, index)
    if cluster.start == 0:
        return "initial"
    return "final" if cluster.stop == len(phones) else "medial"


def _cluster(phones: Sequence[str], index: int) -> range:
    start, stop = index, index + 1
    if phones[index] not in VOWELS:
        while start > 0 and phones[start - 1] not in VOWELS:
            start -= 1
        while stop < len(phones) and phones[stop] not in VOWELS:
            stop += 1
    return range(start, stop)


def _pattern(pairs: Sequence[tuple[str, str | None]], index: int) -> str | None:
    phoneme, heard = pairs[index]
    if heard is not None:
        return next((p for p, said in SUBSTITUTES.items() if heard in said.get(phoneme, ())), None)
    if phoneme in VOWELS:
        return None
    phones = [phoneme for phoneme, _ in pairs]
    if any(pairs[other][1] is not None for other in _cluster(phones, index)):
        return "cluster_reduction"
    return "final_consonant_deletion" if position(phones, index) == "final" else None

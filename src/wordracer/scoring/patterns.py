"""The developmental pattern behind a wrong sound."""

from collections.abc import Sequence
from dataclasses import dataclass

from wordracer.lexicon.phonemes import VOWELS
from wordracer.lexicon.positions import Position, cluster, position

PATTERNS = {
    "fronting": "Fronting (cat → tat)",
    "stopping": "Stopping (sun → tun)",
    "gliding": "Gliding (rabbit → wabbit)",
    "cluster_reduction": "Cluster reduction (spoon → poon)",
    "final_consonant_deletion": "Final consonant deletion (boat → boa)",
}

# What a child says instead, the usual sound first. Young children's voicing varies, so either
# stop of a pair counts.
SUBSTITUTES: dict[str, dict[str, tuple[str, ...]]] = {
    "fronting": {"K": ("T", "D"), "G": ("D", "T"), "NG": ("N",)},
    "stopping": {
        "F": ("P", "B"), "V": ("B", "P"), "TH": ("T", "D"), "DH": ("D", "T"), "S": ("T", "D"),
        "Z": ("D", "T"), "SH": ("T", "D"), "ZH": ("D", "T"), "CH": ("T", "D"), "JH": ("D", "T"),
    },
    "gliding": {"R": ("W",), "L": ("W", "Y")},
}  # fmt: skip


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


def _pattern(pairs: Sequence[tuple[str, str | None]], index: int) -> str | None:
    phoneme, heard = pairs[index]
    if heard is not None:
        return next((p for p, said in SUBSTITUTES.items() if heard in said.get(phoneme, ())), None)
    if phoneme in VOWELS:
        return None
    phones = [phoneme for phoneme, _ in pairs]
    if any(pairs[other][1] is not None for other in cluster(phones, index)):
        return "cluster_reduction"
    return "final_consonant_deletion" if position(phones, index) == "final" else None

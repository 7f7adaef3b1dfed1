"""What a scorer is asked, and what it answers."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol

from wordracer.lexicon.phonemes import Pronunciation

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Reason = Literal["no_speech", "too_noisy", "unreadable", "too_long", "unknown_word"]


@dataclass(frozen=True)
class ExpectedWord:
    """A word and every pronunciation that counts as right, before any dialect is applied."""

    word: str
    pronunciations: tuple[Pronunciation, ...]
    # Those of other fair names for a picture. They are tried only if a lone word is not accepted.
    alternatives: tuple[Pronunciation, ...] = ()


@dataclass(frozen=True)
class PhonemeScore:
    phoneme: str
    score: float
    heard: str | None  # The phoneme itself if it counts as right; None if it was left out.
    start_s: float
    end_s: float


@dataclass(frozen=True)
class WordScore:
    word: str
    score: float
    other_word: bool
    phonemes: tuple[PhonemeScore, ...]
    sound_added: bool = False


@dataclass(frozen=True)
class Score:
    """A recording's score from 0 to 1, or None and the reason why it has none."""

    score: float | None
    accepted: bool = False
    words: tuple[WordScore, ...] = ()
    reason: Reason | None = None

    @property
    def status(self) -> Literal["scored", "unscored"]:
        return "unscored" if self.score is None else "scored"


class Scorer(Protocol):
    @property
    def version(self) -> str:
        """Stored with each piece of evidence."""

    def score(
        self, words: tuple[ExpectedWord, ...], samples: "NDArray[np.float32]", dialect: str = ""
    ) -> Score:
        """Score mono 16 kHz samples from -1 to 1. Safe to call from several threads."""

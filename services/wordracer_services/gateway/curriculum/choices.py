"""The forms with which a teacher assigns an activity and sets targets."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from wordracer.errors import WordRacerError
from wordracer.game.assignment import Assignment, Kind, Targets
from wordracer.game.wordbook import Source, WordChoice
from wordracer.lexicon.phonemes import PHONEMES
from wordracer.lexicon.positions import Position
from wordracer.lexicon.word_list import read_pasted
from wordracer.reports.sounds import CONSONANTS
from wordracer_services.gateway.forms import Id
from wordracer_services.gateway.school.play_settings import Minutes

MAX_ROUNDS = 500
MAX_TYPED_WORDS = 500
MAX_NAMES = 100

SOUNDS = {
    sound.phoneme: f"{sound.letters} as in {sound.example}"
    for sound in sorted(CONSONANTS.values(), key=lambda sound: sound.letters)
} | {"ER": "er as in bird"}

_WHAT_TO_CHOOSE = {
    "themes": "Tick at least one theme.",
    "lists": "Tick at least one list.",
    "typed": "Type at least one word.",
    "sounds": "Choose at least one sound.",
    "pairs": "Choose the two sounds of the pairs.",
}


def _phoneme(text: str) -> str:
    if text not in PHONEMES:
        raise WordRacerError("Choose one of the sounds offered")
    return text


Sound = Annotated[str, AfterValidator(_phoneme)]
Sounds = Annotated[list[Sound], Field(max_length=len(PHONEMES))]
Names = Annotated[list[Id], Field(max_length=MAX_NAMES)]
Count = Annotated[int, Field(ge=1, le=MAX_ROUNDS)]


class AssignmentForm(BaseModel):
    kind: Kind = "race"
    when: Literal["once", "newcomers", "usual"] | None = None
    source: Source = "all"
    themes: Names
    lists: Names
    words: str = ""
    sounds: Sounds
    pair: Sounds
    at: Position | None = None
    minutes: Minutes | None = None
    rounds: Count | None = None
    attempts: Count | None = None
    no_corrections: bool = False
    as_text: bool = False

    @property
    def once(self) -> bool:
        """Unless told otherwise, a race and a drill are for every turn."""
        return self.when != "usual" if self.when else self.kind not in ("race", "drill")

    def assignment(self) -> Assignment:
        newcomers_only = self.when == "newcomers"
        if self.kind == "practice":
            return Assignment("practice", newcomers_only=newcomers_only)
        limits = (self.minutes, self.rounds, self.attempts)
        corrects = not self.no_corrections
        return Assignment(self.kind, self._words(), *limits, corrects, self.as_text, newcomers_only)

    def _words(self) -> WordChoice:
        if self.source in ("all", "paper"):
            return WordChoice(self.source)
        ticked = {"themes": self.themes, "lists": self.lists, "sounds": self.sounds}
        names = (ticked | {"pairs": self.pair}).get(self.source)
        names = _typed(self.words, "Words") if names is None else names
        if not names or (self.source == "pairs" and len(names) != 2):
            raise WordRacerError(_WHAT_TO_CHOOSE[self.source])
        at = self.at if self.source in ("sounds", "pairs") else None
        return WordChoice(self.source, tuple(names), at)


class TargetsForm(BaseModel):
    sounds: Sounds
    probes: str = ""

    def targets(self) -> Targets:
        return Targets(frozenset(self.sounds), frozenset(_typed(self.probes, "Probe words")))


def _typed(text: str, label: str) -> list[str]:
    if sum(map(text.count, ",;\t\n")) > 2 * MAX_TYPED_WORDS:
        raise _too_many(label)
    words = [listed.word for listed in read_pasted(text, label)] if text.strip() else []
    if len(words) > MAX_TYPED_WORDS:
        raise _too_many(label)
    return words


def _too_many(label: str) -> WordRacerError:
    return WordRacerError(f"{label}: type at most {MAX_TYPED_WORDS}. Make a list under Own words.")

"""The grader's examples: real speech against its own text, and against texts that are wrong."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from training.scorer.edits import extra, rival
from training.scorer.scenes import Clip, Studio, excerpt, join, pause
from training.scorer.utterances import Utterance
from wordracer.audio.resample import Samples
from wordracer.evaluation.speechocean import RatedWord
from wordracer.evaluation.word_pairs import edit_distance, passes_for
from wordracer.scoring.acoustics import Encoder, Frames
from wordracer.scoring.alignment import align
from wordracer.scoring.dialects import sounds
from wordracer.scoring.features import describe
from wordracer.scoring.local import has_speech
from wordracer.scoring.spectrogram import Floats, log_mel

UNKNOWN = float("nan")
_WRONG_SOUND, _WRONG_WORD = 0.02, 0.3  # What the experts give for a plain substitution.
_ARTICLES = ("a", "the", "an")


@dataclass(frozen=True)
class Text:
    """A word to listen for, and the grades that the recording deserves against it."""

    word: RatedWord
    kind: str = "true"  # Or "replaced", "omitted", "added", "several", "unrelated".

    @property
    def word_grades(self) -> tuple[float, float, float]:
        clean = min(self.word.phone_scores) >= 0.8 or self.kind in ("replaced", "omitted")
        other = 0 if self.word.accuracy >= 0.3 else UNKNOWN
        added = float(self.kind == "added") if clean else UNKNOWN
        return self.word.accuracy, 1 if self.kind == "unrelated" else other, added

    @property
    def sound_grades(self) -> list[tuple[float, float]]:
        """Each sound's score and, where a made error tells, whether it was left out."""
        omitted = {"replaced": 0, "omitted": 1}.get(self.kind, UNKNOWN)
        return [(s, omitted if s == _WRONG_SOUND else UNKNOWN) for s in self.word.phone_scores]


@dataclass(frozen=True)
class Take:
    """A clip as the encoder heard it, and the texts to set against it."""

    frames: Frames
    readings: list[list[Text]]  # The first is the true one.
    setting: str  # "sentence", "word" or "harsh"
    source: str
    fold: int
    age: int


@dataclass(frozen=True)
class Example:
    text: Text
    take: Take
    sounds: Floats
    context: Floats


def _edited(word: RatedWord, kind: str, rng: random.Random) -> RatedWord:
    phones, scores = list(word.phones), list(word.phone_scores)
    index = rng.randrange(len(phones))
    if kind == "replaced":
        phones[index], scores[index] = rival(phones[index], rng), _WRONG_SOUND
    elif kind == "omitted":
        index, phoneme = extra(phones, rng)
        phones.insert(index, phoneme)
        scores.insert(index, _WRONG_SOUND)
    else:
        del phones[index], scores[index]
    return RatedWord(word.word, tuple(phones), tuple(scores), _WRONG_WORD)


def wrong_text(word: RatedWord, others: Sequence[RatedWord], rng: random.Random) -> Text | None:
    """None if the draw happens to be no error, or not the kind of error meant."""
    kinds = ("replaced", "omitted", "added", "several", "unrelated")
    (kind,) = rng.choices(kinds, [10, 3, 3, 2, 3])
    if kind == "unrelated":
        other = rng.choice(others).phones
        distance = edit_distance(word.phones, other)
        if distance < max(3, len(other) // 2 + 1) and distance < max(len(other), len(word.phones)):
            return None
        scores = tuple(UNKNOWN if p in word.phones else _WRONG_SOUND for p in other)
        return Text(RatedWord("", other, scores, 0.05), kind)
    if kind in ("added", "several") and len(word.phones) < 3:
        return None
    if kind == "several":
        edited = word
        for _ in range(2 if len(word.phones) < 6 else 3):
            edited = replace(_edited(edited, rng.choice(kinds[:2]), rng), accuracy=0.2)
    else:
        edited = _edited(word, kind, rng)
    doubled = any(a == b for a, b in pairwise(edited.phones))
    return None if doubled or passes_for(word.phones, edited.phones) else Text(edited, kind)


def examples(take: Take) -> Iterator[Example]:
    for number, texts in enumerate(take.readings if has_speech(take.frames) else ()):
        placed = align(take.frames.log_probs, [[sounds(text.word.phones)] for text in texts])
        inputs = describe(take.frames, placed)
        for text, rows, context in zip(texts, inputs["sounds"], inputs["context"], strict=True):
            if number == 0 or text.kind != "true":
                rows = rows[: len(text.word.phones)]
                yield Example(text, take, rows.astype(np.float16), context.astype(np.float16))


class Listener:
    """Makes takes with an encoder that has not been trained on their speakers."""

    def __init__(self, encoder: Encoder, studio: Studio, words: Sequence[RatedWord]) -> None:
        self._encoder, self._studio, self._words = encoder, studio, words
        self._rng = random.Random(int(studio.rng.integers(1 << 30)))

    def takes(self, utterance: Utterance) -> Iterator[Take]:
        def take(samples: Samples, readings: list[list[Text]], setting: str) -> Take:
            about = (utterance.source, utterance.fold, utterance.age)
            return Take(self._encoder(log_mel(samples)), readings, setting, *about)

        if utterance.source == "sentence":
            texts = [Text(word) for word in utterance.words]
            changed = [(self._rng.random() < 0.3 and self._wrong(t.word)) or t for t in texts]
            yield take(utterance.samples, [texts, changed], "sentence")
        for index, word in enumerate(utterance.words):
            for setting in ("word", "harsh") * (3 if utterance.source == "command" else 1):
                harsh = setting == "harsh"
                clip = self._spoken(utterance, index, hesitant=harsh)
                clip = self._studio.perform(clip, utterance.age, harshness=harsh)
                texts = [Text(word), *(self._wrong(word) for _ in range(2))]
                yield take(clip.samples, [[text] for text in texts if text], setting)

    def _wrong(self, word: RatedWord) -> Text | None:
        well_said = word.good and min(word.phone_scores) >= 0.7
        return wrong_text(word, self._words, self._rng) if well_said else None

    def _spoken(self, utterance: Utterance, index: int, *, hesitant: bool) -> Clip:
        """The word alone or, now and then, after an article, another word or a false start."""
        cut, rng = self._studio.cut, self._rng
        after_article = index and utterance.words[index - 1].word in _ARTICLES
        clip = cut(utterance, index - bool(hesitant and after_article), index)
        if not hesitant or rng.random() < 0.8:
            return clip
        if rng.random() < 0.5:
            other = rng.randrange(len(utterance.words))
            lead = cut(utterance, other, other)
        else:
            start, stop = utterance.edges[index][:2]
            lead = excerpt(utterance, start, stop + 2)
        return join(lead, pause(rng.randint(2, 20)), clip)

"""The grader's examples: real speech against its own text, and against texts that are wrong."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from training.scorer.edits import extra, rival
from training.scorer.scenes import Clip, Studio, excerpt, join, pause
from training.scorer.utterances import Utterance
from wordracer.evaluation.speechocean import RatedWord
from wordracer.evaluation.word_pairs import edit_distance, passes_for
from wordracer.scoring.acoustics import Encoder, Frames
from wordracer.scoring.alignment import align
from wordracer.scoring.dialects import sounds
from wordracer.scoring.features import describe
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


@dataclass(frozen=True)
class Example:
    text: Text
    setting: str  # "sentence", "word" or "harsh"
    source: str
    fold: int
    age: int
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
    (kind,) = rng.choices(kinds, [10, 3, 2, 2, 3])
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


class ExampleMaker:
    def __init__(self, encoder: Encoder, studio: Studio, words: Sequence[RatedWord]) -> None:
        self._encoder, self._studio, self._words = encoder, studio, words
        self._rng = random.Random(int(studio.rng.integers(1 << 30)))

    def examples(self, utterance: Utterance) -> Iterator[Example]:
        if utterance.source == "sentence":
            yield from self._sentence(utterance)
        for index, word in enumerate(utterance.words):
            for setting, harshness in (("word", 0), ("harsh", 1)):
                clip = self._spoken(utterance, index, hesitant=setting == "harsh")
                clip = self._studio.perform(clip, utterance.age, harshness)
                frames = self._encoder(log_mel(clip.samples))
                for text in (Text(word), self._wrong(word)):
                    if text:
                        yield from self._placed(frames, [text], setting, utterance)

    def _sentence(self, utterance: Utterance) -> Iterator[Example]:
        frames = self._encoder(log_mel(utterance.samples))
        texts = [Text(word) for word in utterance.words]
        yield from self._placed(frames, texts, "sentence", utterance)
        texts = [(self._rng.random() < 0.25 and self._wrong(t.word)) or t for t in texts]
        changed = self._placed(frames, texts, "sentence", utterance)
        yield from (example for example in changed if example.text.kind != "true")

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

    def _placed(
        self, frames: Frames, texts: list[Text], setting: str, utterance: Utterance
    ) -> Iterator[Example]:
        placed = align(frames.log_probs, [[sounds(text.word.phones)] for text in texts])
        inputs = describe(frames, placed)
        for text, rows, context in zip(texts, inputs["sounds"], inputs["context"], strict=True):
            rows = rows[: len(text.word.phones)].astype(np.float16)
            about = (utterance.source, utterance.fold, utterance.age)
            yield Example(text, setting, *about, rows, context.astype(np.float16))

"""Measure a scorer against experts, against wrong texts, in noise and on native adults."""

import logging
import random
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from wordracer.audio.decode import decode
from wordracer.audio.resample import RATE, Samples, resample
from wordracer.evaluation.scoring_figures import Measure, Speaker, Tally
from wordracer.evaluation.speech_commands import Command, background_files, read_commands
from wordracer.evaluation.speechocean import (
    Cut,
    RatedWord,
    Sentence,
    cut_words,
    read_sentences,
    set_aside_speakers,
)
from wordracer.evaluation.word_pairs import WordPairs
from wordracer.lexicon.phonemes import Pronunciation
from wordracer.lexicon.pronunciations import pronunciations
from wordracer.scoring.local import load_scorer
from wordracer.scoring.patterns import SUBSTITUTES, find_errors
from wordracer.scoring.result import ExpectedWord, Score, Scorer, WordScore
from wordracer.scoring.verdict import word_errors

SENTENCES, WORDS, NATIVE = "Sentences", "Single words", "Native adults"
_BABBLE_DB, _TALKERS = 10, 5

log = logging.getLogger(__name__)


def evaluate_scoring(corpora: Path, scorer: Scorer | None = None) -> Tally:
    """Every trial, on the speakers and noises that were set aside."""
    sentences = read_sentences(corpora)
    trials = Trials(scorer or load_scorer(), Tally())
    trials.corpus(sentences, set_aside_speakers(sentences))
    trials.commands([command for command in read_commands(corpora) if command.set_aside])
    trials.noises([decode(file) for file in background_files(corpora, set_aside=True)])
    return trials.tally


def agreement(setting: str, level: str) -> Measure:
    return Measure(f"{setting}: {level} score against the raters", "Pearson")


def tally_agreement(
    tally: Tally, setting: str, speaker: Speaker, rated: RatedWord, word: WordScore | None
) -> None:
    """A word that got no score counts as scoring 0."""
    score = word.score if word else 0
    scores = [sound.score for sound in word.phonemes] if word else [0] * len(rated.phones)
    for phoneme, truth, value in zip(rated.phones, rated.phone_scores, scores, strict=False):
        tally.add(agreement(setting, "phoneme"), speaker, value, truth, f"phoneme {phoneme}")
        calibration = Measure(f"{setting}: phoneme score", "calibration error")
        tally.add(calibration, Speaker(speaker.name), value, truth)
    tally.add(agreement(setting, "word"), speaker, score, rated.accuracy)
    if rated.good or rated.bad:
        tally.add(Measure(f"{setting}: good against bad", "AUC"), speaker, score, rated.good)


class Trials:
    """Each trial's cuts, texts and noise follow from the clip's own name, never from the scorer."""

    def __init__(self, scorer: Scorer, tally: Tally) -> None:
        self.scorer, self.tally = scorer, tally
        self._pairs = WordPairs()

    def corpus(self, sentences: Sequence[Sentence], speakers: Collection[str]) -> None:
        theirs = [sentence for sentence in sentences if sentence.speaker in speakers]
        talkers = [decode(s.file) for s in random.Random(0).sample(theirs, min(40, len(theirs)))]
        by_sentence = groupby(cut_words(sentences, speakers), lambda cut: cut.sentence)
        for number, (sentence, cuts) in enumerate(by_sentence, 1):
            speaker = Speaker(sentence.speaker, sentence.age)
            words = tuple(ExpectedWord(word.word, (word.phones,)) for word in sentence.words)
            scored = self.scorer.score(words, decode(sentence.file)).words or [None] * len(words)
            for rated, word in zip(sentence.words, scored, strict=True):
                tally_agreement(self.tally, SENTENCES, speaker, rated, word)
            for cut in cuts:
                self._cut(cut, speaker, talkers)
            if number % 100 == 0:
                log.info("Scored %d of %d sentences", number, len(theirs))

    def _cut(self, cut: Cut, speaker: Speaker, talkers: Sequence[Samples]) -> None:
        rated, rng = cut.word, random.Random(f"{cut.sentence.file.name} {cut.start_s}")
        as_rated = ExpectedWord(rated.word, (rated.phones,))
        score = self._score(as_rated, cut.samples)
        tally_agreement(self.tally, WORDS, speaker, rated, score.words[0] if score.words else None)
        text = ExpectedWord(rated.word, pronunciations(rated.word) or (rated.phones,))
        if text != as_rated:  # The game knows only the dictionary's pronunciations.
            score = self._score(text, cut.samples)
        if rated.bad:
            self._share(f"{WORDS}: bad attempts accepted", speaker, score.accepted)
        if rated.good:
            self._well_said(WORDS, speaker, text, rated.phones, cut.samples, score, rng)
            noisy = self._score(text, _in_babble(cut.samples, talkers, rng))
            self._share(f"{WORDS}: good attempts accepted in babble", speaker, noisy.accepted)

    def commands(self, commands: Sequence[Command]) -> None:
        for command in commands:
            speaker, samples = Speaker(command.speaker), decode(command.file)
            text = ExpectedWord(command.word, pronunciations(command.word))
            rng, score = random.Random(command.file.name), self._score(text, samples)
            self._well_said(NATIVE, speaker, text, text.pronunciations[0], samples, score, rng)
            theirs = [c for c in commands if c.speaker == command.speaker and c != command]
            other = decode(rng.choice(theirs or commands).file)
            changes: dict[str, Samples] = {
                "at 8 kHz": resample(resample(samples, RATE, RATE // 2), RATE // 2),
                "20 dB quieter": (
                    resample(np.round(samples * 3276.8).astype(np.int16), RATE)
                ).astype(np.float32),
                "said twice": np.tile(samples, 2),
                "after another word": np.concatenate([other, samples]),
            }
            for change, changed in changes.items():
                accepted = self._score(text, changed).accepted
                self._share(f"{NATIVE}: accepted {change}", speaker, accepted)

    def noises(self, clips: Sequence[Samples]) -> None:
        rng = random.Random(0)
        for number, clip in enumerate(clips):
            speaker = Speaker(str(number))
            score = self._score(self._pairs.unrelated((), rng), clip)
            self._share("No speech: accepted", speaker, score.accepted)
            self._share("No speech: given a score", speaker, score.score is not None)

    def _well_said(
        self,
        setting: str,
        speaker: Speaker,
        text: ExpectedWord,
        said: Pronunciation,
        samples: Samples,
        right: Score,
        rng: random.Random,
    ) -> None:
        """A good attempt against its own text, and against texts that it is not."""

        def against(kind: str, wrong_text: ExpectedWord) -> Score:
            wrong = self._score(wrong_text, samples)
            measure = Measure(f"{setting}: right text against one {kind}", "AUC")
            self.tally.add(measure, speaker, right.score or 0, 1)
            self.tally.add(measure, speaker, wrong.score or 0, 0)
            self._share(f"{setting}: accepted though {kind}", speaker, wrong.accepted)
            other = any(word.other_word for word in wrong.words)
            self._share(f"{setting}: called another word when {kind}", Speaker(speaker.name), other)
            return wrong

        self._share(f"{setting}: good attempts accepted", speaker, right.accepted)
        against("unrelated", self._pairs.unrelated(said, rng))
        if pairs := self._pairs.replaced(text.word, said):
            near, error = rng.choice(pairs)
            scores = [p.score for w in against("a phoneme away", near).words for p in w.phonemes]
            found = bool(scores) and np.argmin(scores) == error.index
            self._share(f"{setting}: the lowest phoneme is the changed one", speaker, found)
        self._patterns(setting, Speaker(speaker.name), text.word, said, samples, right, rng)

    def _patterns(
        self,
        setting: str,
        speaker: Speaker,
        spelling: str,
        said: Pronunciation,
        samples: Samples,
        right: Score,
        rng: random.Random,
    ) -> None:
        for pattern, pairs in self._pairs.by_pattern(spelling, said).items():
            text, error = rng.choice(pairs)
            errors = [e for word in self._score(text, samples).words for e in word_errors(word)]
            named = any((e.index, e.pattern) == (error.index, pattern) for e in errors)
            self._share(f"{setting}: {pattern} caught and named", speaker, named, error.position)
        for word in right.words:
            alarms = {(error.index, error.pattern) for error in word_errors(word)}
            for index, pattern, position in _chances([p.phoneme for p in word.phonemes]):
                alarm = (index, pattern) in alarms
                self._share(f"{setting}: {pattern} false alarms", speaker, alarm, position)

    def _score(self, word: ExpectedWord, samples: Samples) -> Score:
        return self.scorer.score((word,), samples)

    def _share(self, name: str, speaker: Speaker, happened: bool | np.bool_, *groups: str) -> None:
        self.tally.add(Measure(name, "share"), speaker, float(happened), 1, *groups)


def _chances(phones: list[str]) -> Iterator[tuple[int, str, str]]:
    """Each (index, pattern, position) at which one error would follow a pattern."""
    for index, phoneme in enumerate(phones):
        usual = [said[phoneme][0] for said in SUBSTITUTES.values() if phoneme in said]
        for heard in (None, *usual):
            (error,) = find_errors([(p, heard if i == index else p) for i, p in enumerate(phones)])
            if error.pattern:
                yield index, error.pattern, error.position


def _in_babble(samples: Samples, talkers: Sequence[Samples], rng: random.Random) -> Samples:
    babble = np.zeros_like(samples)
    for talker in rng.choices(talkers, k=_TALKERS):
        babble += (
            np.resize(np.roll(talker, rng.randrange(len(talker))), len(samples)) / talker.std()
        )
    return samples + babble * np.float32(samples.std() / babble.std() / 10 ** (_BABBLE_DB / 20))

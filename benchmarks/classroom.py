"""Classroom scenes built from recordings: a child's word, a tap, room noise and other children."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordracer.audio.decode import decode
from wordracer.audio.resample import RATE
from wordracer.evaluation.speech_commands import background_files, read_commands
from wordracer.evaluation.speechocean import cut_words, read_sentences, set_aside_speakers
from wordracer.lexicon.pronunciations import pronunciations

Sound = NDArray[np.float32]

STEP = RATE // 100
LIVE_S = 5.5
OLDEST_CHILD = 10
LIKE_UM = ("am", "an", "arm", "i'm", "on")


@dataclass(frozen=True)
class Word:
    speaker: str
    text: str
    sound: Sound


@dataclass(frozen=True)
class Sentence:
    speaker: str
    sound: Sound


@dataclass(frozen=True)
class Setting:
    """Who is heard. `others_db` is the other children together, against the child's word."""

    others: int = 0
    others_db: float = -10
    others_start_after_tap: bool = False
    um: bool = False
    before_tap: bool = False
    silent: bool = False
    called_out_db: float | None = None
    """With a silent child: someone further off says the word, this loud against the child."""


@dataclass(frozen=True)
class Scene:
    """One attempt's stream. `word` is where the child's word lies in it, or would have."""

    samples: NDArray[np.int16]
    room_samples: int
    lead_samples: int
    word: slice


def level_db(sound: Sound) -> float:
    return float(10 * np.log10(np.mean(np.square(sound)) + 1e-12))


def at_level(sound: Sound, decibels: float) -> Sound:
    return sound * 10 ** ((decibels - level_db(sound)) / 20)


def trimmed(sound: Sound, recording: Sound) -> Sound:
    """The word alone, without what is 30 dB under its peak or lost in its recording's hiss."""
    power = _powers(sound)
    hiss = min(4 * np.percentile(_powers(recording), 15), power.max() / 30)
    heard = np.flatnonzero(power >= max(power.max() / 1000, hiss))
    runs = np.split(heard, np.flatnonzero(np.diff(heard) > 20) + 1)  # No word has a 200 ms gap.
    word = max(runs, key=lambda run: power[run].sum())
    return sound[word[0] * STEP : (word[-1] + 1) * STEP]


def _powers(sound: Sound) -> Sound:
    return sound[: len(sound) // STEP * STEP].reshape(-1, STEP).var(axis=1)


def samples_in(seconds: float) -> int:
    return round(seconds * RATE)


@dataclass(frozen=True)
class Classroom:
    """The sounds that scenes are made of. No child is heard talking behind their own word."""

    words: Sequence[Word]
    sentences: Sequence[Sentence]
    ums: Sequence[Sound]
    noises: Sequence[Sound]

    def scene(
        self, word: Word, setting: Setting, rng: np.random.Generator, previous: Word | None = None
    ) -> Scene:
        """`previous` is the child's last word, if the room audio is to hold it."""
        room, lead = samples_in(rng.uniform(0.5, 2)), samples_in(rng.uniform(0.5, 1.5))
        if setting.before_tap:
            lead = samples_in(1.5)
        tap, word_db = room + lead, level_db(word.sound)
        length = tap + samples_in(LIVE_S)

        noise = self.noises[rng.integers(len(self.noises))]
        mix = np.resize(at_level(noise, word_db - rng.uniform(25, 45)), length)
        if setting.others:
            others = sum(self._talker(word.speaker, length, rng) for _ in range(setting.others))
            begin = tap + samples_in(rng.uniform(0, 1)) if setting.others_start_after_tap else 0
            mix[begin:] += at_level(others, word_db + setting.others_db)[: length - begin]
        if previous is not None:
            _add(mix[:room], previous.sound, rng.integers(room))
        _add(
            mix, _thump(word_db + rng.uniform(-15, 15), rng), tap - samples_in(rng.uniform(0, 0.1))
        )

        start = tap + samples_in(rng.uniform(0.1, 2))
        if setting.before_tap:
            start = max(room, tap - len(word.sound) + samples_in(rng.uniform(-0.6, 0.3)))
        if setting.um:
            um = at_level(self.ums[rng.integers(len(self.ums))], word_db + rng.uniform(-8, 2))
            _add(mix, um, start)
            start += len(um) + samples_in(0.4)
        if not setting.silent:
            _add(mix, word.sound, start)
        elif setting.called_out_db is not None:
            _add(mix, at_level(word.sound, word_db + setting.called_out_db), start)
        samples = (np.clip(mix, -1, 1) * 32767).astype(np.int16)
        return Scene(samples, room, lead, slice(start, start + len(word.sound)))

    def _talker(self, child: str, length: int, rng: np.random.Generator) -> Sound:
        """One other child reading sentence after sentence, with the pauses between them."""
        strangers = [sentence for sentence in self.sentences if sentence.speaker != child]
        speaker = strangers[rng.integers(len(strangers))].speaker
        own = [sentence.sound for sentence in strangers if sentence.speaker == speaker]
        talk = np.concatenate([at_level(own[i], 0) for i in rng.integers(len(own), size=5)])
        return np.resize(np.roll(talk, rng.integers(len(talk))), length)


def read_classroom(corpora: Path, *, set_aside: bool) -> Classroom:
    """speechocean762's children: those set aside, or the others. Words have 3 phonemes or more."""
    corpus, read = read_sentences(corpora), cache(decode)
    aside = set_aside_speakers(corpus)
    sentences = [s for s in corpus if s.age <= OLDEST_CHILD and (s.speaker in aside) == set_aside]
    words, ums = [], []
    for cut in cut_words(corpus, {sentence.speaker for sentence in sentences}):
        if len(cut.samples) < samples_in(0.2):
            continue
        sound = trimmed(cut.samples, read(cut.sentence.file))
        if cut.word.word in LIKE_UM and 0.2 < len(sound) / RATE < 0.7:
            ums.append(sound)
        elif len(cut.word.phones) >= 3 and 0.2 < len(sound) / RATE < 1.5:
            words.append(Word(cut.sentence.speaker, cut.word.word, sound))
    words = [word for word in words if pronunciations(word.text)]
    talk = [Sentence(sentence.speaker, read(sentence.file)) for sentence in sentences]
    noises = [decode(file) for file in background_files(corpora, set_aside=set_aside)]
    return Classroom(words, talk, ums, noises)


def read_adults(corpora: Path, *, set_aside: bool) -> list[Word]:
    """Speech Commands' words, each spoken alone. Every third speaker's id is set aside."""
    words = []
    for command in read_commands(corpora):
        if (int(command.speaker, 16) % 3 == 0) == set_aside:
            recording = decode(command.file)
            words.append(Word(command.speaker, command.word, trimmed(recording, recording)))
    # In a clip that is all noise, or nearly silent, the word's end cannot be found.
    return [w for w in words if 0.2 < len(w.sound) / RATE < 0.9 and level_db(w.sound) > -50]


def _thump(peak_db: float, rng: np.random.Generator) -> Sound:
    """A finger on the screen: a click and a low ring that die away in 10 to 40 ms."""
    time_s = np.arange(samples_in(0.3)) / RATE
    ring = np.sin(2 * np.pi * rng.uniform(60, 400) * time_s) + rng.normal(0, 0.3, len(time_s))
    decay = np.exp(-time_s / rng.uniform(0.01, 0.04))
    return (10 ** (peak_db / 20) * ring * decay).astype(np.float32)


def _add(mix: Sound, sound: Sound, start: int) -> None:
    place = mix[start : start + len(sound)]
    place += sound[: len(place)]

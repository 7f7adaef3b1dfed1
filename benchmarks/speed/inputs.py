"""What the features are timed on: made from the seed, at a multiple of the usual size.

Speech is that of Speech Commands' set-aside speakers if there are corpora, and else the robot's
words at random speeds, in noise. Answers come from children with nine random abilities.
"""

import csv
import io
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import openpyxl

from benchmarks.speed.school import School, build_school
from wordracer.audio.decode import decode
from wordracer.audio.resample import RATE, Samples, resample
from wordracer.audio.wav import as_wav
from wordracer.evaluation.speech_commands import read_commands
from wordracer.lexicon.assets import voice
from wordracer.lexicon.curriculum import curriculum
from wordracer.lexicon.pronunciations import pronunciations
from wordracer.lexicon.words import commonest
from wordracer.students.evidence import Evidence, Sound

Rows = Iterable[Sequence[object]]
CLIP_S = 0.95  # Thirty fit in the longest recording that is scored.


@dataclass
class Inputs:
    """Each size is given as its usual number, which `scale` multiplies."""

    folder: Path
    seed: int
    scale: float
    database_url: str
    corpora: Path | None = None

    @property
    def miniature(self) -> bool:
        return self.scale < 1

    def count(self, usual: int, least: int = 2) -> int:
        return max(least, round(usual * self.scale))

    def fixed(self, usual: int) -> int:
        """The side of a table that does not grow."""
        return min(usual, self.count(usual))

    def repeats(self, usual: int) -> int:
        return 1 if self.miniature else usual

    @cached_property
    def school(self) -> School:
        sizes = (self.count(10), 5 if self.miniature else 30, self.count(10_000), self.count(10, 4))
        return build_school(self.database_url, self.folder, *sizes)

    def words(self, count: int) -> list[str]:
        """A longer list begins with each shorter one."""
        return _shuffled_words(self.seed)[:count]

    def word_list(self, count: int) -> Path:
        return self._file(f"{count}-words.txt", "\n".join(self.words(count)).encode())

    def answers(self, children: int, count: int, *, long: bool = False) -> Path:
        """Every child has answered every word."""
        chance, words = np.random.default_rng(self.seed), self.words(count)
        loadings = np.column_stack([np.full(count, 1.5), chance.normal(0, 0.25, (count, 8))])
        margins = chance.normal(size=count) + chance.normal(size=(children, 9)) @ loadings.T
        known = (margins > chance.normal(size=margins.shape)).astype(int).tolist()
        if long:
            header = ["child", "word", "correct"]
            rows = ((n, *p) for n, row in enumerate(known) for p in zip(words, row, strict=True))
        else:
            header, rows = ["child", *words], ((n, *row) for n, row in enumerate(known))
        return self._file(f"{children}-by-{count}-{long}.csv", as_csv([header, *rows]))

    def record(self, words: Sequence[str], count: int) -> list[Evidence]:
        """One child's games of twenty scored attempts, a day apart."""
        chance, record = random.Random(self.seed), []
        for number in range(count):
            word, score = chance.choice(words), chance.betavariate(2, 0.7)
            sounds = tuple(Sound(phoneme, score, phoneme) for phoneme in pronunciations(word)[0])
            at_s = 86_400 * (1 + number // 20) + 10.0 * (number % 20)
            record.append(Evidence(word, score=score, sounds=sounds, at_s=at_s))
        return record

    def clips(self, count: int) -> list[tuple[str, Samples]]:
        chance = random.Random(self.seed)
        if self.corpora:
            aside = [each for each in read_commands(self.corpora) if each.set_aside]
            clips = [(each.word, decode(each.file)) for each in chance.choices(aside, k=count)]
        else:
            words = chance.choices([word for word in curriculum() if word.isalpha()], k=count)
            clips = [(word, _in_another_voice(word, chance)) for word in words]
        return [(word, samples[: int(CLIP_S * RATE)]) for word, samples in clips]

    def speech(self, count: int) -> tuple[str, Path]:
        """A text of so many words, and its recording."""
        words, sounds = zip(*self.clips(count), strict=True)
        return " ".join(words), self._file(f"{count}-said.wav", as_wav(np.concatenate(sounds)))

    def manifest(self, count: int) -> Path:
        """With ratings: every third clip has the text of the one before it, and is rated wrong."""
        rows, clips = [("file", "text", "rating")], self.clips(count)
        for number, (word, samples) in enumerate(clips):
            text = word if number % 3 else clips[number - 1][0]
            file = self._file(f"clip-{number}.wav", as_wav(samples))
            rows.append((file.name, text, int(text == word)))
        return self._file(f"{count}-clips.csv", as_csv(rows))

    def _file(self, name: str, content: bytes) -> Path:
        (self.folder / name).write_bytes(content)
        return self.folder / name


@cache
def _shuffled_words(seed: int) -> list[str]:
    words = [word for word in commonest(20_000)[500:] if word.isalpha() and pronunciations(word)]
    return random.Random(seed).sample(words, len(words))


def _in_another_voice(word: str, chance: random.Random) -> Samples:
    speech = resample(decode(voice(word)), chance.choice([15_000, 16_000, 17_000, 18_000]))
    samples = np.pad(speech / 2, (RATE // 10, RATE))[:RATE]
    noise = np.random.default_rng(chance.getrandbits(32)).normal(0, 1e-3, RATE)
    return (samples + noise).astype(np.float32)


def as_csv(rows: Rows) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()


def as_xlsx(rows: Rows) -> bytes:
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in rows:
        sheet.append(row)
    workbook.save(content := io.BytesIO())
    return content.getvalue()

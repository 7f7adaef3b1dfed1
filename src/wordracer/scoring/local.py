"""The scorer that runs on this machine: encode, align, grade."""

import zlib
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from wordracer.audio.decode import MAX_S
from wordracer.audio.resample import RATE, Samples
from wordracer.fitted import fitted_file
from wordracer.lexicon.phonemes import PHONEME_INDEX, PHONEMES
from wordracer.scoring.acoustics import SILENCE, Encoder, Frames, open_model
from wordracer.scoring.alignment import NEVER, OMITTED, Placed, align, roles
from wordracer.scoring.dialects import sounds
from wordracer.scoring.features import describe
from wordracer.scoring.patterns import SUBSTITUTES
from wordracer.scoring.result import ExpectedWord, PhonemeScore, Score, Scorer, WordScore
from wordracer.scoring.spectrogram import FRAME_RATE, Floats, log_mel
from wordracer.scoring.verdict import is_right, overall

ENCODER_FILE, GRADER_FILE = "scorer_encoder.onnx", "scorer_grader.onnx"
_DEAD_PEAK = 4 / 32768  # No more than dither.
_LOUD_RMS = 0.03  # -30 dB of full scale.
_LEAST_SPEECH_FRAMES = 4
_BAD_WORD = 0.5  # The most that experts give a word with a plain error.
_USUAL_ERROR_NATS = 5.0  # In naming a wrong sound, the head start of what children usually say.


class LocalScorer:
    def __init__(self, encoder: Path, grader: Path) -> None:
        self._files = (encoder, grader)
        self._encoder = Encoder(encoder)
        self._grader = open_model(grader)

    @cached_property
    def version(self) -> str:
        return "local-" + "".join(f"{zlib.crc32(path.read_bytes()):08x}" for path in self._files)

    def score(self, words: tuple[ExpectedWord, ...], samples: Samples, dialect: str = "") -> Score:
        if not words or not all(w.pronunciations and all(w.pronunciations) for w in words):
            return Score(None, reason="unknown_word")
        if len(samples) > (MAX_S + 1) * RATE:
            return Score(None, reason="too_long")
        spread = float(np.ptp(samples)) if len(samples) else 0.0
        if not np.isfinite(spread):
            return Score(None, reason="unreadable")
        if spread <= 2 * _DEAD_PEAK:
            return Score(None, reason="no_speech")
        frames = self._encoder(log_mel(samples))
        if not has_speech(frames):
            return Score(None, reason="too_noisy" if samples.std() > _LOUD_RMS else "no_speech")
        if len(words) > 1:
            return overall(self._grade(frames, words, dialect))
        return self._best_name(frames, words[0], dialect)

    def _best_name(self, frames: Frames, word: ExpectedWord, dialect: str) -> Score:
        """Tried apart, since aligned together the shorter name would win: "tub" is in "bathtub"."""
        best = self._lone_word(frames, word, dialect)
        for phones in word.alternatives:
            if best.accepted:
                break
            other = self._lone_word(frames, ExpectedWord(word.word, (phones,)), dialect)
            if other.accepted or (best.words[0].other_word and not other.words[0].other_word):
                best = other
        return best

    def _lone_word(self, frames: Frames, word: ExpectedWord, dialect: str) -> Score:
        graded = self._grade(frames, (word,), dialect)
        if graded[0].sound_added:  # What was added may be the word again.
            twice = self._grade(frames, (word, word), dialect)
            if _are_copies(twice):
                graded = (max(twice, key=lambda copy: copy.score),)
        return overall(graded)

    def _grade(
        self, frames: Frames, words: tuple[ExpectedWord, ...], dialect: str
    ) -> tuple[WordScore, ...]:
        variants = [[sounds(phones, dialect) for phones in w.pronunciations] for w in words]
        placed = align(frames.log_probs, variants)
        said = [word.without_dropped() for word in placed]
        grades = self._grader.run(None, describe(frames, said))
        return tuple(map(_word_score, words, placed, *grades))


def _are_copies(twice: tuple[WordScore, ...]) -> bool:
    """Of like length, each with every sound there and few of them wrong."""
    shorter, longer = sorted(word.phonemes[-1].end_s - word.phonemes[0].start_s for word in twice)
    return 2 * shorter > longer and all(
        not word.other_word
        and all(sound.end_s > sound.start_s for sound in word.phonemes)
        and 4 * sum(not is_right(sound.score) for sound in word.phonemes) <= len(word.phonemes)
        for word in twice
    )


def has_speech(frames: Frames) -> bool:
    return bool((frames.log_probs[:, SILENCE] < np.log(0.3)).sum() >= _LEAST_SPEECH_FRAMES)


def _word_score(
    expected: ExpectedWord, word: Placed, sound_grades: Floats, word_grades: Floats
) -> WordScore:
    accuracy = float(word_grades[0])
    other_word, sound_added = (word_grades[1:] > 0.5).tolist()
    if other_word or sound_added:
        accuracy = min(accuracy, _BAD_WORD)
    grades = iter(sound_grades.tolist())
    phonemes = []
    for index, (sound, start, end) in enumerate(
        zip(word.sounds, word.starts.tolist(), word.ends.tolist(), strict=True)
    ):
        dropped_by_dialect = sound.optional and start == end  # The grader was not shown it.
        score, omitted = (1.0, 0.0) if dropped_by_dialect else next(grades)
        heard: str | None = sound.phoneme
        if not is_right(score):
            heard = None if omitted > 0.5 else _rival(word, index)
        phonemes.append(
            PhonemeScore(sound.phoneme, score, heard, start / FRAME_RATE, end / FRAME_RATE)
        )
    return WordScore(expected.word, accuracy, other_word, tuple(phonemes), sound_added)


def _rival(word: Placed, index: int) -> str:
    """The likeliest sound to have been said instead."""
    evidence = np.where(roles(word.sounds).rivals[index], word.evidence[index], 2 * NEVER)
    for said in SUBSTITUTES.values():
        for usual in said.get(word.sounds[index].phoneme, ())[:1]:
            evidence[PHONEME_INDEX[usual]] += _USUAL_ERROR_NATS
    return PHONEMES[evidence[:OMITTED].argmax()]


def load_scorer() -> Scorer:
    """The shipped scorer, or the one in `WORDRACER_MODELS`. It is loaded once."""
    return _load(fitted_file(ENCODER_FILE), fitted_file(GRADER_FILE))


_load = cache(LocalScorer)

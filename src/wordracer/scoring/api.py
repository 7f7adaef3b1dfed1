"""Score a recording against a text."""

import os
from typing import Any

import numpy as np

from wordracer.audio.decode import AudioError, decode
from wordracer.audio.resample import RATE, resample
from wordracer.errors import WordRacerError
from wordracer.scoring.dialects import check_dialect
from wordracer.scoring.local import load_scorer
from wordracer.scoring.result import Score, Scorer, WordScore
from wordracer.scoring.text import expected_words
from wordracer.scoring.verdict import word_errors

Audio = str | os.PathLike[str] | bytes | np.ndarray


def score(
    text: str,
    audio: Audio,
    *,
    phones: str | None = None,
    dialect: str = "",
    scorer: Scorer | None = None,
) -> Score:
    """Score each sound of `text` in a file, a file's bytes or mono 16 kHz samples.

    `phones` is ARPAbet with "|" between words, in place of the dictionary's. A recording or word
    that cannot be scored gives a `reason`; a bad text, phones or dialect raises `WordRacerError`.
    """
    check_dialect(dialect)
    words = expected_words(text, phones)
    if not all(word.pronunciations for word in words):
        return Score(None, reason="unknown_word")
    if isinstance(audio, np.ndarray) and audio.ndim != 1:
        raise WordRacerError(f"The samples have shape {audio.shape}. Give one channel at 16 kHz.")
    try:
        samples = resample(audio, RATE) if isinstance(audio, np.ndarray) else decode(audio)
    except AudioError as error:
        return Score(None, reason=error.reason)
    # Samples travel between services at half precision, and every interface gives one result.
    samples = samples.astype(np.float16).astype(np.float32)
    return (scorer or load_scorer()).score(words, samples, dialect)


def as_json(score: Score, text: str, file: str | None) -> dict[str, Any]:
    return {
        "file": file,
        "text": text,
        "status": score.status,
        "reason": score.reason,
        "score": None if score.score is None else round(score.score, 4),
        "accepted": score.accepted,
        "words": [_word_json(word) for word in score.words],
    }


def _word_json(word: WordScore) -> dict[str, Any]:
    patterns = {} if word.other_word else {e.index: e.pattern for e in word_errors(word)}
    return {
        "word": word.word,
        "score": round(word.score, 4),
        "other_word": word.other_word,
        "sound_added": word.sound_added,
        "phonemes": [
            {
                "phoneme": sound.phoneme,
                "score": round(sound.score, 4),
                "heard": sound.heard,
                "pattern": patterns.get(index),
                "start_s": sound.start_s,
                "end_s": sound.end_s,
            }
            for index, sound in enumerate(word.phonemes)
        ],
    }

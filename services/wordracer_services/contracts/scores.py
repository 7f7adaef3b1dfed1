"""Words, samples and scores, to and from their messages."""

from typing import cast

import numpy as np
from numpy.typing import NDArray

from wordracer.scoring.result import ExpectedWord, PhonemeScore, Reason, Score, WordScore
from wordracer_services.contracts import speech_pb2


def pack_expected(expected: ExpectedWord) -> speech_pb2.ExpectedWord:
    return speech_pb2.ExpectedWord(
        word=expected.word,
        pronunciations=map(" ".join, expected.pronunciations),
        alternatives=map(" ".join, expected.alternatives),
    )


def unpack_expected(message: speech_pb2.ExpectedWord) -> ExpectedWord:
    own, fair = (
        tuple(tuple(each.split()) for each in spelled)
        for spelled in (message.pronunciations, message.alternatives)
    )
    return ExpectedWord(message.word, own, fair)


def pack_samples(samples: NDArray[np.float32]) -> bytes:
    """Half-precision floats: 30 s fit in one NATS message, and no level is clipped or lost."""
    return samples.astype("<f2").tobytes()


def unpack_samples(packed: bytes) -> NDArray[np.float32]:
    return np.frombuffer(packed, "<f2").astype(np.float32)


def pack_score(score: Score) -> speech_pb2.Score:
    message = speech_pb2.Score(score=score.score, accepted=score.accepted, reason=score.reason)
    for word in score.words:
        message.words.add(**vars(word) | {"phonemes": [vars(each) for each in word.phonemes]})
    return message


def unpack_score(message: speech_pb2.Score) -> Score:
    words = tuple(map(_word, message.words))
    score = message.score if message.HasField("score") else None
    return Score(score, message.accepted, words, cast(Reason | None, message.reason or None))


def _word(word: speech_pb2.WordScore) -> WordScore:
    phonemes = tuple(map(_phoneme, word.phonemes))
    return WordScore(word.word, word.score, word.other_word, phonemes, word.sound_added)


def _phoneme(each: speech_pb2.PhonemeScore) -> PhonemeScore:
    return PhonemeScore(each.phoneme, each.score, each.heard or None, each.start_s, each.end_s)

from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ExpectedWord(_message.Message):
    __slots__ = ("word", "pronunciations", "alternatives")
    WORD_FIELD_NUMBER: _ClassVar[int]
    PRONUNCIATIONS_FIELD_NUMBER: _ClassVar[int]
    ALTERNATIVES_FIELD_NUMBER: _ClassVar[int]
    word: str
    pronunciations: _containers.RepeatedScalarFieldContainer[str]
    alternatives: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, word: _Optional[str] = ..., pronunciations: _Optional[_Iterable[str]] = ..., alternatives: _Optional[_Iterable[str]] = ...) -> None: ...

class Attempt(_message.Message):
    __slots__ = ("game_id", "number", "expected", "dialect", "scorer", "usual_level_db", "keep_audio")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_FIELD_NUMBER: _ClassVar[int]
    DIALECT_FIELD_NUMBER: _ClassVar[int]
    SCORER_FIELD_NUMBER: _ClassVar[int]
    USUAL_LEVEL_DB_FIELD_NUMBER: _ClassVar[int]
    KEEP_AUDIO_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    number: int
    expected: ExpectedWord
    dialect: str
    scorer: str
    usual_level_db: float
    keep_audio: bool
    def __init__(self, game_id: _Optional[str] = ..., number: _Optional[int] = ..., expected: _Optional[_Union[ExpectedWord, _Mapping]] = ..., dialect: _Optional[str] = ..., scorer: _Optional[str] = ..., usual_level_db: _Optional[float] = ..., keep_audio: _Optional[bool] = ...) -> None: ...

class AttemptOpened(_message.Message):
    __slots__ = ("attempt", "rate_hz", "room_samples", "lead_samples")
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    RATE_HZ_FIELD_NUMBER: _ClassVar[int]
    ROOM_SAMPLES_FIELD_NUMBER: _ClassVar[int]
    LEAD_SAMPLES_FIELD_NUMBER: _ClassVar[int]
    attempt: Attempt
    rate_hz: int
    room_samples: int
    lead_samples: int
    def __init__(self, attempt: _Optional[_Union[Attempt, _Mapping]] = ..., rate_hz: _Optional[int] = ..., room_samples: _Optional[int] = ..., lead_samples: _Optional[int] = ...) -> None: ...

class AttemptClaimed(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Frame(_message.Message):
    __slots__ = ("number", "pcm")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    PCM_FIELD_NUMBER: _ClassVar[int]
    number: int
    pcm: bytes
    def __init__(self, number: _Optional[int] = ..., pcm: _Optional[bytes] = ...) -> None: ...

class UtteranceCaptured(_message.Message):
    __slots__ = ("attempt", "pcm", "level_db", "captured_at_s", "local_score")
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    PCM_FIELD_NUMBER: _ClassVar[int]
    LEVEL_DB_FIELD_NUMBER: _ClassVar[int]
    CAPTURED_AT_S_FIELD_NUMBER: _ClassVar[int]
    LOCAL_SCORE_FIELD_NUMBER: _ClassVar[int]
    attempt: Attempt
    pcm: bytes
    level_db: float
    captured_at_s: float
    local_score: Score
    def __init__(self, attempt: _Optional[_Union[Attempt, _Mapping]] = ..., pcm: _Optional[bytes] = ..., level_db: _Optional[float] = ..., captured_at_s: _Optional[float] = ..., local_score: _Optional[_Union[Score, _Mapping]] = ...) -> None: ...

class PhonemeScore(_message.Message):
    __slots__ = ("phoneme", "score", "heard", "start_s", "end_s")
    PHONEME_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    HEARD_FIELD_NUMBER: _ClassVar[int]
    START_S_FIELD_NUMBER: _ClassVar[int]
    END_S_FIELD_NUMBER: _ClassVar[int]
    phoneme: str
    score: float
    heard: str
    start_s: float
    end_s: float
    def __init__(self, phoneme: _Optional[str] = ..., score: _Optional[float] = ..., heard: _Optional[str] = ..., start_s: _Optional[float] = ..., end_s: _Optional[float] = ...) -> None: ...

class WordScore(_message.Message):
    __slots__ = ("word", "score", "other_word", "phonemes", "sound_added")
    WORD_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    OTHER_WORD_FIELD_NUMBER: _ClassVar[int]
    PHONEMES_FIELD_NUMBER: _ClassVar[int]
    SOUND_ADDED_FIELD_NUMBER: _ClassVar[int]
    word: str
    score: float
    other_word: bool
    phonemes: _containers.RepeatedCompositeFieldContainer[PhonemeScore]
    sound_added: bool
    def __init__(self, word: _Optional[str] = ..., score: _Optional[float] = ..., other_word: _Optional[bool] = ..., phonemes: _Optional[_Iterable[_Union[PhonemeScore, _Mapping]]] = ..., sound_added: _Optional[bool] = ...) -> None: ...

class Score(_message.Message):
    __slots__ = ("score", "accepted", "words", "reason")
    SCORE_FIELD_NUMBER: _ClassVar[int]
    ACCEPTED_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    score: float
    accepted: bool
    words: _containers.RepeatedCompositeFieldContainer[WordScore]
    reason: str
    def __init__(self, score: _Optional[float] = ..., accepted: _Optional[bool] = ..., words: _Optional[_Iterable[_Union[WordScore, _Mapping]]] = ..., reason: _Optional[str] = ...) -> None: ...

class UtteranceScored(_message.Message):
    __slots__ = ("game_id", "attempt", "score", "scorer_version", "level_db", "captured_at_s")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    SCORER_VERSION_FIELD_NUMBER: _ClassVar[int]
    LEVEL_DB_FIELD_NUMBER: _ClassVar[int]
    CAPTURED_AT_S_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    attempt: int
    score: Score
    scorer_version: str
    level_db: float
    captured_at_s: float
    def __init__(self, game_id: _Optional[str] = ..., attempt: _Optional[int] = ..., score: _Optional[_Union[Score, _Mapping]] = ..., scorer_version: _Optional[str] = ..., level_db: _Optional[float] = ..., captured_at_s: _Optional[float] = ...) -> None: ...

class ScoreWanted(_message.Message):
    __slots__ = ("words", "pcm", "dialect", "wanted_by_s")
    WORDS_FIELD_NUMBER: _ClassVar[int]
    PCM_FIELD_NUMBER: _ClassVar[int]
    DIALECT_FIELD_NUMBER: _ClassVar[int]
    WANTED_BY_S_FIELD_NUMBER: _ClassVar[int]
    words: _containers.RepeatedCompositeFieldContainer[ExpectedWord]
    pcm: bytes
    dialect: str
    wanted_by_s: float
    def __init__(self, words: _Optional[_Iterable[_Union[ExpectedWord, _Mapping]]] = ..., pcm: _Optional[bytes] = ..., dialect: _Optional[str] = ..., wanted_by_s: _Optional[float] = ...) -> None: ...

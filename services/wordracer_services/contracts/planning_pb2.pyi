from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class PlayedRound(_message.Message):
    __slots__ = ("word", "turn")
    WORD_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    word: str
    turn: str
    def __init__(self, word: _Optional[str] = ..., turn: _Optional[str] = ...) -> None: ...

class RoundWanted(_message.Message):
    __slots__ = ("game_id", "round", "child_id", "deck_id", "model", "policy", "seed", "played", "enrolment_id")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    CHILD_ID_FIELD_NUMBER: _ClassVar[int]
    DECK_ID_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    PLAYED_FIELD_NUMBER: _ClassVar[int]
    ENROLMENT_ID_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    round: int
    child_id: str
    deck_id: str
    model: str
    policy: str
    seed: int
    played: _containers.RepeatedCompositeFieldContainer[PlayedRound]
    enrolment_id: str
    def __init__(self, game_id: _Optional[str] = ..., round: _Optional[int] = ..., child_id: _Optional[str] = ..., deck_id: _Optional[str] = ..., model: _Optional[str] = ..., policy: _Optional[str] = ..., seed: _Optional[int] = ..., played: _Optional[_Iterable[_Union[PlayedRound, _Mapping]]] = ..., enrolment_id: _Optional[str] = ...) -> None: ...

class Belief(_message.Message):
    __slots__ = ("words", "mean", "variance", "extras", "phoneme_mean", "phoneme_variance")
    class ExtrasEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: bytes
        def __init__(self, key: _Optional[str] = ..., value: _Optional[bytes] = ...) -> None: ...
    WORDS_FIELD_NUMBER: _ClassVar[int]
    MEAN_FIELD_NUMBER: _ClassVar[int]
    VARIANCE_FIELD_NUMBER: _ClassVar[int]
    EXTRAS_FIELD_NUMBER: _ClassVar[int]
    PHONEME_MEAN_FIELD_NUMBER: _ClassVar[int]
    PHONEME_VARIANCE_FIELD_NUMBER: _ClassVar[int]
    words: _containers.RepeatedScalarFieldContainer[str]
    mean: bytes
    variance: bytes
    extras: _containers.ScalarMap[str, bytes]
    phoneme_mean: bytes
    phoneme_variance: bytes
    def __init__(self, words: _Optional[_Iterable[str]] = ..., mean: _Optional[bytes] = ..., variance: _Optional[bytes] = ..., extras: _Optional[_Mapping[str, bytes]] = ..., phoneme_mean: _Optional[bytes] = ..., phoneme_variance: _Optional[bytes] = ...) -> None: ...

class BeliefUpdated(_message.Message):
    __slots__ = ("wanted", "belief", "evidence_count")
    WANTED_FIELD_NUMBER: _ClassVar[int]
    BELIEF_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_COUNT_FIELD_NUMBER: _ClassVar[int]
    wanted: RoundWanted
    belief: Belief
    evidence_count: int
    def __init__(self, wanted: _Optional[_Union[RoundWanted, _Mapping]] = ..., belief: _Optional[_Union[Belief, _Mapping]] = ..., evidence_count: _Optional[int] = ...) -> None: ...

class RoundPlanned(_message.Message):
    __slots__ = ("game_id", "round", "word", "robot_rings", "reason", "runners_up", "evidence_count", "enough")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    WORD_FIELD_NUMBER: _ClassVar[int]
    ROBOT_RINGS_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    RUNNERS_UP_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_COUNT_FIELD_NUMBER: _ClassVar[int]
    ENOUGH_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    round: int
    word: str
    robot_rings: bool
    reason: str
    runners_up: _containers.RepeatedScalarFieldContainer[str]
    evidence_count: int
    enough: bool
    def __init__(self, game_id: _Optional[str] = ..., round: _Optional[int] = ..., word: _Optional[str] = ..., robot_rings: _Optional[bool] = ..., reason: _Optional[str] = ..., runners_up: _Optional[_Iterable[str]] = ..., evidence_count: _Optional[int] = ..., enough: _Optional[bool] = ...) -> None: ...

class BeliefWanted(_message.Message):
    __slots__ = ("child_id", "model", "words")
    CHILD_ID_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    child_id: str
    model: str
    words: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, child_id: _Optional[str] = ..., model: _Optional[str] = ..., words: _Optional[_Iterable[str]] = ...) -> None: ...

class CachedModel(_message.Message):
    __slots__ = ("fingerprint", "revision", "evidence_count", "state")
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_COUNT_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    fingerprint: str
    revision: int
    evidence_count: int
    state: bytes
    def __init__(self, fingerprint: _Optional[str] = ..., revision: _Optional[int] = ..., evidence_count: _Optional[int] = ..., state: _Optional[bytes] = ...) -> None: ...

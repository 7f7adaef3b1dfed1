from wordracer_services.contracts import speech_pb2 as _speech_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class PlayerActed(_message.Message):
    __slots__ = ("game_id", "joined", "left_seat", "rang_in_round", "finished_cue", "commanded", "chose")
    class Joined(_message.Message):
        __slots__ = ("seat", "robot_id")
        SEAT_FIELD_NUMBER: _ClassVar[int]
        ROBOT_ID_FIELD_NUMBER: _ClassVar[int]
        seat: int
        robot_id: str
        def __init__(self, seat: _Optional[int] = ..., robot_id: _Optional[str] = ...) -> None: ...
    class Commanded(_message.Message):
        __slots__ = ("command", "at_s")
        COMMAND_FIELD_NUMBER: _ClassVar[int]
        AT_S_FIELD_NUMBER: _ClassVar[int]
        command: str
        at_s: float
        def __init__(self, command: _Optional[str] = ..., at_s: _Optional[float] = ...) -> None: ...
    class Chose(_message.Message):
        __slots__ = ("round", "word")
        ROUND_FIELD_NUMBER: _ClassVar[int]
        WORD_FIELD_NUMBER: _ClassVar[int]
        round: int
        word: str
        def __init__(self, round: _Optional[int] = ..., word: _Optional[str] = ...) -> None: ...
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    JOINED_FIELD_NUMBER: _ClassVar[int]
    LEFT_SEAT_FIELD_NUMBER: _ClassVar[int]
    RANG_IN_ROUND_FIELD_NUMBER: _ClassVar[int]
    FINISHED_CUE_FIELD_NUMBER: _ClassVar[int]
    COMMANDED_FIELD_NUMBER: _ClassVar[int]
    CHOSE_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    joined: PlayerActed.Joined
    left_seat: int
    rang_in_round: int
    finished_cue: int
    commanded: PlayerActed.Commanded
    chose: PlayerActed.Chose
    def __init__(self, game_id: _Optional[str] = ..., joined: _Optional[_Union[PlayerActed.Joined, _Mapping]] = ..., left_seat: _Optional[int] = ..., rang_in_round: _Optional[int] = ..., finished_cue: _Optional[int] = ..., commanded: _Optional[_Union[PlayerActed.Commanded, _Mapping]] = ..., chose: _Optional[_Union[PlayerActed.Chose, _Mapping]] = ...) -> None: ...

class GameChanged(_message.Message):
    __slots__ = ("version", "seat", "view_json", "phase", "attempt", "over", "verdict_wait_s")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    VIEW_JSON_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    OVER_FIELD_NUMBER: _ClassVar[int]
    VERDICT_WAIT_S_FIELD_NUMBER: _ClassVar[int]
    version: int
    seat: int
    view_json: str
    phase: str
    attempt: _speech_pb2.Attempt
    over: bool
    verdict_wait_s: float
    def __init__(self, version: _Optional[int] = ..., seat: _Optional[int] = ..., view_json: _Optional[str] = ..., phase: _Optional[str] = ..., attempt: _Optional[_Union[_speech_pb2.Attempt, _Mapping]] = ..., over: _Optional[bool] = ..., verdict_wait_s: _Optional[float] = ...) -> None: ...

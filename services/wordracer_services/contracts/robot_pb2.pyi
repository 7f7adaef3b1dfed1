from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class RobotCue(_message.Message):
    __slots__ = ("game_id", "cue", "intention", "word", "milliseconds_left", "probe")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    CUE_FIELD_NUMBER: _ClassVar[int]
    INTENTION_FIELD_NUMBER: _ClassVar[int]
    WORD_FIELD_NUMBER: _ClassVar[int]
    MILLISECONDS_LEFT_FIELD_NUMBER: _ClassVar[int]
    PROBE_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    cue: int
    intention: str
    word: str
    milliseconds_left: int
    probe: int
    def __init__(self, game_id: _Optional[str] = ..., cue: _Optional[int] = ..., intention: _Optional[str] = ..., word: _Optional[str] = ..., milliseconds_left: _Optional[int] = ..., probe: _Optional[int] = ...) -> None: ...

class RobotActed(_message.Message):
    __slots__ = ("game_id", "cue", "progress")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    CUE_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    cue: int
    progress: str
    def __init__(self, game_id: _Optional[str] = ..., cue: _Optional[int] = ..., progress: _Optional[str] = ...) -> None: ...

class RobotReported(_message.Message):
    __slots__ = ("robot_id", "profile", "ready", "problem")
    ROBOT_ID_FIELD_NUMBER: _ClassVar[int]
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    READY_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    robot_id: str
    profile: str
    ready: bool
    problem: str
    def __init__(self, robot_id: _Optional[str] = ..., profile: _Optional[str] = ..., ready: _Optional[bool] = ..., problem: _Optional[str] = ...) -> None: ...

class Relayed(_message.Message):
    __slots__ = ("subject", "body")
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    subject: str
    body: bytes
    def __init__(self, subject: _Optional[str] = ..., body: _Optional[bytes] = ...) -> None: ...

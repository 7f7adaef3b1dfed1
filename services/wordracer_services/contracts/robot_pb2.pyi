from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class RobotCue(_message.Message):
    __slots__ = ("game_id", "cue", "intention", "word", "milliseconds_left")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    CUE_FIELD_NUMBER: _ClassVar[int]
    INTENTION_FIELD_NUMBER: _ClassVar[int]
    WORD_FIELD_NUMBER: _ClassVar[int]
    MILLISECONDS_LEFT_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    cue: int
    intention: str
    word: str
    milliseconds_left: int
    def __init__(self, game_id: _Optional[str] = ..., cue: _Optional[int] = ..., intention: _Optional[str] = ..., word: _Optional[str] = ..., milliseconds_left: _Optional[int] = ...) -> None: ...

class RobotActed(_message.Message):
    __slots__ = ("game_id", "cue", "progress")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    CUE_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    cue: int
    progress: str
    def __init__(self, game_id: _Optional[str] = ..., cue: _Optional[int] = ..., progress: _Optional[str] = ...) -> None: ...

"""No robot at all: the bridge's log shows each cue."""

from contextlib import AbstractAsyncContextManager, nullcontext

from wordracer_services.robot_bridge.adapter import Line
from wordracer_services.robot_bridge.profile import Command, Profile


class Log:
    def __init__(self, profile: Profile, address: str) -> None: ...

    def connect(self) -> AbstractAsyncContextManager[None]:
        return nullcontext()

    async def ping(self) -> None: ...

    async def say(self, line: Line) -> None: ...

    async def hush(self) -> None: ...

    async def move(self, command: Command) -> None: ...

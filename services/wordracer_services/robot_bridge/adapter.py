"""What the bridge asks of an adapter, which speaks one maker's protocol."""

import re
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from wordracer.errors import WordRacerError
from wordracer.plugins import load_plugin
from wordracer_services.robot_bridge.profile import Command, Profile

GROUP = "wordracer.robots"
_HOME = "wordracer_services.robot_bridge.adapters"
BUILT_IN = {
    "log": f"{_HOME}.log:Log",
    "loudspeaker": f"{_HOME}.loudspeaker:Loudspeaker",
    "magpie": f"{_HOME}.magpie:Magpie",
    "reachy_mini": f"{_HOME}.reachy_mini:ReachyMini",
    "rosbridge": f"{_HOME}.rosbridge:Rosbridge",
}


class RobotError(WordRacerError):
    """The robot did not do as it was asked. The screen stands in."""


class NoRecordingError(RobotError):
    """The robot is well, but has no way to say this line."""


@dataclass(frozen=True)
class Line:
    text: str
    recording: Path | None = None

    def recorded(self) -> Path:
        if not self.recording:
            raise NoRecordingError("This robot plays recordings, and the line has none.")
        return self.recording

    def recorded_s(self) -> float:
        from tinytag import TinyTag  # A robot with text-to-speech does without it.

        return TinyTag.get(self.recorded(), tags=False).duration or 0.0

    def fill(self, template: Any) -> Any:
        """The template with `{text}` and `{recording}` replaced in every string."""
        match template:
            case str():
                return re.sub(r"\{(text|recording)\}", lambda found: self._part(found[1]), template)
            case dict():
                return {key: self.fill(value) for key, value in template.items()}
            case list():
                return [self.fill(value) for value in template]
        return template

    def _part(self, name: str) -> str:
        if name == "recording":
            return self.recorded().stem
        # Speech engines obey <tags>, \tags\, ^tags() and #tags#: a teacher's word stays a word.
        return " ".join(re.sub(r"[^\w'’.,!?-]", " ", self.text).split())


class Adapter(Protocol):
    """Made from a profile and an address, both of which it checks at once.

    Its methods raise RobotError, OSError or aiohttp's errors, and any may be cancelled.
    """

    def connect(self) -> AbstractAsyncContextManager[None]:
        """Nothing that was sent inside may reach the robot afterwards."""

    async def ping(self) -> None:
        """Returns once the robot has answered."""

    async def say(self, line: Line) -> None:
        """Returns once the robot has fallen silent."""

    async def hush(self) -> None:
        """Stops the speech of a cancelled `say`, if the robot can."""

    async def move(self, command: Command) -> None: ...


def adapter_for(profile: Profile, address: str) -> Adapter:
    make: Callable[[Profile, str], Adapter] = load_plugin(GROUP, profile.adapter, BUILT_IN)
    return make(profile, address)

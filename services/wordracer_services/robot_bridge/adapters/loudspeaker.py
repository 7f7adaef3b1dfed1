"""The bridge's own loudspeaker, for a puppet or a robot that cannot be programmed."""

import asyncio
import shutil
import subprocess
from contextlib import AbstractAsyncContextManager, nullcontext, suppress

from wordracer.errors import WordRacerError
from wordracer_services.robot_bridge.adapter import Line, RobotError
from wordracer_services.robot_bridge.profile import (
    Command,
    Profile,
    ProfileMistakeError,
    refuse_other_keys,
    setting,
)

SLACK_S = 1.5


class Loudspeaker:
    """Runs the first of the profile's players that is installed, with the MP3's path."""

    def __init__(self, profile: Profile, address: str) -> None:
        refuse_other_keys(profile.options, "players")
        players = setting(profile.options, "players", list)
        if not players or not all(isinstance(each, list) and each for each in players):
            raise ProfileMistakeError('`players` must look like [["mpg123", "-q"]]')
        if profile.moves or profile.lines:
            raise ProfileMistakeError("a loudspeaker has no moves, and no lines of its own")
        commands = [list(map(str, player)) for player in players]
        installed = [command for command in commands if shutil.which(command[0])]
        if not installed:
            names = ", ".join(command[0] for command in commands)
            raise WordRacerError(f"The loudspeaker needs an MP3 player. Install one of: {names}.")
        self._command = installed[0]

    def connect(self) -> AbstractAsyncContextManager[None]:
        return nullcontext()

    async def ping(self) -> None: ...

    async def say(self, line: Line) -> None:
        player = await asyncio.create_subprocess_exec(
            *self._command,
            line.recorded(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        try:
            # With no sound device, a player may hang rather than fail.
            async with asyncio.timeout(line.recorded_s() + SLACK_S):
                _, complaint = await player.communicate()
        except TimeoutError:
            complaint = b"it never finished"
        finally:
            with suppress(ProcessLookupError):
                player.kill()
            await player.wait()
        if player.returncode:
            last_line = complaint.decode(errors="replace").strip().rpartition("\n")[2]
            raise RobotError(
                f"{self._command[0]} could not play ({last_line or player.returncode}). "
                "Check this computer's sound output."
            )

    async def hush(self) -> None:
        """A cancelled `say` has ended its player already."""

    async def move(self, command: Command) -> None: ...

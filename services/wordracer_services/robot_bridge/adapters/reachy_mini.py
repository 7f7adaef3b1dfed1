"""Reachy Mini, through its daemon's REST interface. It plays the game's recordings."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import aiohttp

from wordracer_services.robot_bridge.adapter import Line, RobotError
from wordracer_services.robot_bridge.profile import (
    Command,
    Profile,
    ProfileMistakeError,
    refuse_other_keys,
    setting,
)
from wordracer_services.runtime import links

LAG_S = 0.15  # The daemon reports the end of no sound, and starts each a little late.


class ReachyMini:
    """A command is the body of `POST /api/move/goto`."""

    def __init__(self, profile: Profile, address: str) -> None:
        if profile.lines:
            raise ProfileMistakeError("Reachy Mini has no text-to-speech for `lines`")
        for command in profile.commands():
            refuse_other_keys(
                command, "head_pose", "antennas", "body_yaw", "duration", "interpolation"
            )
            setting(command, "duration", float)
        self._url = links.parse_address(address, "robot", "http://HOST:8000", "http", "https")
        self._uploaded: set[str] = set()
        self._limbs = asyncio.Lock()  # The daemon refuses a move while another runs.

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[None]:
        async with links.abrupt_session(base_url=self._url.origin()) as self._session:
            self._uploaded.clear()  # A restarted robot has forgotten them.
            await self.ping()
            await self._post("motors/set_mode/enabled")
            yield

    async def ping(self) -> None:
        async with self._session.get("/api/media/status", raise_for_status=True) as reply:
            media = await reply.json()
        if not media["available"]:  # It would go on answering "ok" to every sound.
            raise RobotError(
                "Reachy Mini's daemon does not hold the loudspeaker. "
                "Stop the app that does, or look in the daemon's log for its media server."
            )

    async def say(self, line: Line) -> None:
        recording = line.recorded()
        name = f"wordracer-{recording.parent.name}-{recording.name}"
        if name not in self._uploaded:
            await self._upload(recording, name)
        await self._post("media/play_sound", json={"file": name})
        await asyncio.sleep(line.recorded_s() + LAG_S)

    async def hush(self) -> None:
        await self._post("media/stop_sound")

    async def move(self, command: Command) -> None:
        async with self._limbs:
            running = await self._post("move/goto", json=command)
            try:
                await asyncio.sleep(command["duration"] + LAG_S)
            except asyncio.CancelledError:
                with suppress(RobotError, *links.LINK_ERRORS):  # It may have just ended.
                    await self._post("move/stop", json=running)
                raise

    async def _upload(self, recording: Path, name: str) -> None:
        form = aiohttp.FormData(quote_fields=False)
        form.add_field("file", recording.read_bytes(), filename=name)
        await self._post("media/sounds/upload", data=form)
        self._uploaded.add(name)

    async def _post(self, path: str, **body: Any) -> Any:
        if self._session.closed:
            raise ConnectionError
        async with self._session.post(f"/api/{path}", **body) as reply:
            if not reply.ok:
                detail = " ".join((await reply.text()).split())[:200]
                raise RobotError(f"Reachy Mini refused {path} with HTTP {reply.status}: {detail}")
            return await reply.json()

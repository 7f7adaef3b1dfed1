"""Plays each cue once and in time, and tells the game how it is going."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import dataclass

from wordracer_services.contracts import channels
from wordracer_services.contracts.robot_pb2 import RobotActed, RobotCue
from wordracer_services.robot_bridge.adapter import NoRecordingError, RobotError
from wordracer_services.robot_bridge.robot import Robot
from wordracer_services.runtime.bus import Bus, BusError
from wordracer_services.runtime.tasks import Tasks

HEARTBEAT_S = 0.3
MARGIN_S = 0.25  # With less time left, `started` might reach the game after it gave up.
IDLE_S = 1.0  # The child sees the verdict for as long as `idle` lasts.
REMEMBERED_GAMES = 100

log = logging.getLogger(__name__)


@dataclass
class _Playing:
    cue: RobotCue
    good_until_s: float
    performance: asyncio.Task[bool]

    @property
    def left_s(self) -> float:
        return self.good_until_s - time.monotonic()


class Player:
    def __init__(self, robot: Robot, bus: Bus, tasks: Tasks) -> None:
        self.ready = False
        self.problem = "The bridge is still connecting to the robot."
        self._robot = robot
        self._bus = bus
        self._tasks = tasks
        self._newest: dict[str, int] = {}  # Of each game's cues.
        self._playing: _Playing | None = None
        self._moving: list[asyncio.Task[None]] = []
        self._voice = asyncio.Lock()

    def hear(self, cue: RobotCue, good_until_s: float) -> None:
        playing = self._playing
        if playing and (playing.cue.game_id, playing.cue.cue) == (cue.game_id, cue.cue):
            # The game answers each heartbeat with the cue again, for as long as it still wants it.
            playing.good_until_s = max(playing.good_until_s, good_until_s)
        elif cue.cue <= self._newest.get(cue.game_id, 0):
            pass  # Played already, or overtaken.
        elif good_until_s < time.monotonic() + MARGIN_S:
            log.warning("a late cue was dropped", extra={"intention": cue.intention})
        else:
            self._remember(cue)
            self.stop()
            self._playing = _Playing(cue, good_until_s, asyncio.create_task(self._perform(cue)))
            self._tasks.start(self._accompany(self._playing))

    def stop(self) -> None:
        if self._playing:
            self._playing.performance.cancel()
        while self._moving:
            self._moving.pop().cancel()

    def _remember(self, cue: RobotCue) -> None:
        self._newest.pop(cue.game_id, None)
        self._newest[cue.game_id] = cue.cue
        if len(self._newest) > REMEMBERED_GAMES:
            del self._newest[next(iter(self._newest))]

    async def _perform(self, cue: RobotCue) -> bool:
        """Ends with the speech, for which the game waits. The moves go on until the next cue."""
        async with self._voice:  # The last cue's speech is hushed first.
            if not self.ready:
                return False
            way = self._robot.way(cue.intention)
            self._moving += [asyncio.create_task(self._move(name)) for name in way]
            try:
                if line := self._robot.line(cue.intention, cue.word):
                    await self._robot.say(line)
                    self.problem = ""
                elif cue.intention == "idle":
                    await asyncio.sleep(IDLE_S)
            except NoRecordingError:
                return False
            except RobotError as error:
                log.warning("%s", error)
                self.problem = str(error)
                return False
            finally:
                log.info("cue", extra={"intention": cue.intention, "word": cue.word})
            return True

    async def _move(self, name: str) -> None:
        try:
            await self._robot.move(name)
        except RobotError as error:  # The screen would only repeat what the robot has just said.
            log.warning("%s", error, extra={"move": name})

    async def _accompany(self, playing: _Playing) -> None:
        """Sends heartbeats for as long as the game wants the cue, and then how it ended."""
        performance = playing.performance
        try:
            while not performance.done() and playing.left_s > 0:
                self._tasks.start(self._tell(playing.cue, "started"))
                await asyncio.wait([performance], timeout=min(HEARTBEAT_S, playing.left_s))
            finished = performance.done() and not performance.cancelled() and performance.result()
        finally:
            if self._playing is playing and not performance.done():
                self.stop()  # The game has paused or given up, or the link to it is lost.
        await self._tell(playing.cue, "finished" if finished else "failed")

    async def _tell(self, cue: RobotCue, progress: str) -> None:
        acted = RobotActed(game_id=cue.game_id, cue=cue.cue, progress=progress)
        with suppress(BusError):  # The game takes silence as failure.
            await self._bus.publish(channels.ROBOT_ACTED, acted)

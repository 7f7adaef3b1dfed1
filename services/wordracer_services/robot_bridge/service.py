"""Plays one robot's cues, each once, and tells the game how they are going."""

import logging
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from wordracer_services.contracts import channels, robot_pb2
from wordracer_services.runtime.bus import Bus
from wordracer_services.runtime.tasks import Tasks

log = logging.getLogger(__name__)


@asynccontextmanager
async def run(bus: Bus, robot_id: str) -> AsyncIterator[None]:
    played: deque[tuple[str, int]] = deque(maxlen=100)

    def hear(cue: robot_pb2.RobotCue) -> None:
        if cue.milliseconds_left and (cue.game_id, cue.cue) not in played:
            played.append((cue.game_id, cue.cue))
            playing.start(play(cue))

    async def play(cue: robot_pb2.RobotCue) -> None:
        log.info("cue", extra={"intention": cue.intention, "word": cue.word})
        for progress in ("started", "finished"):
            acted = robot_pb2.RobotActed(game_id=cue.game_id, cue=cue.cue, progress=progress)
            await bus.publish(channels.ROBOT_ACTED, acted)

    async with Tasks() as playing, bus.listen(channels.robot_cues(robot_id), hear):
        yield

"""Keeps one robot linked to the game."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from wordracer_services.contracts import channels
from wordracer_services.contracts.robot_pb2 import RobotCue, RobotReported
from wordracer_services.robot_bridge.adapter import RobotError
from wordracer_services.robot_bridge.freshness import PROBE_EVERY_S, Freshness
from wordracer_services.robot_bridge.player import Player
from wordracer_services.robot_bridge.robot import Robot
from wordracer_services.runtime.bus import Bus, BusError
from wordracer_services.runtime.links import Backoff
from wordracer_services.runtime.settings import Settings
from wordracer_services.runtime.tasks import Tasks

REPORT_EVERY_S = 3.0

log = logging.getLogger(__name__)


@asynccontextmanager
async def run(bus: Bus, settings: Settings) -> AsyncIterator[None]:
    robot, freshness = Robot(settings.robot, settings.robot_address), Freshness()
    cues = channels.robot_cues(settings.robot_id)

    def hear(cue: RobotCue) -> None:
        if cue.probe:
            freshness.hear_probe(cue)
        else:
            player.hear(cue, freshness.good_until_s(cue))

    async def keep_probing() -> None:
        while True:
            with suppress(BusError):
                await bus.broadcast(cues, freshness.new_probe())
            await asyncio.sleep(PROBE_EVERY_S)

    async with Tasks() as tasks:
        player = Player(robot, bus, tasks)
        async with bus.listen(cues, hear):
            tasks.start(_stay_connected(robot, player))
            tasks.start(keep_probing())
            tasks.start(_keep_reporting(bus, settings.robot_id, robot, player))
            try:
                yield
            finally:
                player.stop()


async def _stay_connected(robot: Robot, player: Player) -> None:
    backoff = Backoff()
    while True:
        try:
            async with robot.connected():
                log.info("linked to the robot")
                backoff.linked()
                player.ready, player.problem = True, ""
                await robot.watch()
        except RobotError as error:
            player.problem = str(error)
        except Exception as error:  # Whatever is at the address may answer with anything.
            log.debug("the adapter failed", exc_info=True)
            player.problem = (
                f"The robot's answer was not understood ({error!r}). Check the profile."
            )
        player.ready = False
        player.stop()
        await backoff.wait(player.problem)


async def _keep_reporting(bus: Bus, robot_id: str, robot: Robot, player: Player) -> None:
    reported, due_s = RobotReported(), 0.0
    while True:
        state = RobotReported(
            robot_id=robot_id,
            profile=robot.profile.name,
            ready=player.ready,
            problem=player.problem,
        )
        if state != reported or time.monotonic() > due_s:
            with suppress(BusError):
                await bus.publish(channels.ROBOT_REPORTED, state)
                reported, due_s = state, time.monotonic() + REPORT_EVERY_S
        await asyncio.sleep(PROBE_EVERY_S)

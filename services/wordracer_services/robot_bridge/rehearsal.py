"""Walks a robot through every intention and every move of its profile."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wordracer.game.intentions import INTENTIONS
from wordracer_services.robot_bridge.adapter import Line, RobotError
from wordracer_services.robot_bridge.robot import Robot

WORD = "cat"


@dataclass(frozen=True)
class Outcome:
    intention: str
    done: str
    seconds: float
    problems: tuple[str, ...]


async def rehearse(robot: Robot, tell: Callable[[Outcome], None]) -> None:
    """Raises RobotError if the link fails."""

    async def walk() -> None:
        untried = list(robot.profile.moves)
        for intention in INTENTIONS:
            way = robot.way(intention)
            line = robot.line(intention, WORD if intention == "say_word" else "")
            tell(await _try(robot, intention, line, way))
            untried = [name for name in untried if name not in way]
        for name in untried:
            tell(await _try(robot, "(other move)", None, [name]))

    async with robot.connected():
        tasks = [asyncio.create_task(walk()), asyncio.create_task(robot.watch())]
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        ended.pop().result()


async def _try(robot: Robot, intention: str, line: Line | None, way: Sequence[str]) -> Outcome:
    began_s = time.monotonic()
    parts = {f'"{line.text}"': robot.say(line)} if line else {}
    parts |= {name: robot.move(name) for name in way}
    problems = []
    results = await asyncio.gather(*parts.values(), return_exceptions=True)
    for part, result in zip(parts, results, strict=True):
        if isinstance(result, RobotError):
            problems.append(f"{part}: {result}")
        elif result:
            raise result
    return Outcome(intention, ", ".join(parts), time.monotonic() - began_s, tuple(problems))

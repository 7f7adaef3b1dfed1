"""`wordracer serve` and `wordracer service`."""

from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from dataclasses import replace
from functools import partial
from typing import Annotated

import typer

from wordracer.errors import WordRacerError
from wordracer_services.cli.options import option, taking
from wordracer_services.cli.settings import running
from wordracer_services.runtime.robot_pairing import RobotPairing
from wordracer_services.runtime.settings import BENCH_ROBOT, Settings

Port = Annotated[int, option("port", "The port to listen on; 0 is any.", min=0, max=65535)]
Demo = Annotated[bool, option("demo", "Show a simulated class, and keep nothing.")]
RobotId = Annotated[str, option("robot-id", "For a bridge on NATS: the id on the Robots page.")]
Gateway = Annotated[str, option("gateway", "For a paired bridge: the gateway's new address.")]


@taking(running)
def serve(settings: Settings, port: Port = 8000, demo: Demo = False) -> None:
    """Run the whole game in one process."""
    if settings.robot or settings.robot_address:
        settings = _with_robot(settings, BENCH_ROBOT)
    _run(replace(settings, port=port, demo=demo), None)


@taking(running)
def service(
    settings: Settings,
    name: Annotated[str, typer.Argument(help="Such as gateway or game-controller.")],
    port: Port = 0,
    robot_id: RobotId = "",
    gateway: Gateway = "",
) -> None:
    """Run one service alone, as any number of replicas."""
    if name == "robot-bridge":
        if not (settings.nats or robot_id):
            pairing = RobotPairing.load(settings.data_dir)
            pairing = replace(pairing, gateway=gateway or pairing.gateway)
            settings, robot_id = replace(settings, robot_pairing=pairing), pairing.robot_id
        settings = _with_robot(settings, robot_id)
    _run(replace(settings, port=port), name)


def _with_robot(settings: Settings, robot_id: str) -> Settings:
    if not settings.robot and (settings.robot_address or settings.robot_pairing):
        raise WordRacerError("Say which kind of robot this is. Give --robot, such as --robot jibo.")
    if not (robot_id.isascii() and robot_id.replace("-", "").isalnum()):
        raise WordRacerError("A bridge drives one robot. Give --robot-id as on the Robots page.")
    return replace(settings, robot=settings.robot or "log", robot_id=robot_id)


def _run(settings: Settings, only: str | None) -> None:
    import asyncio

    from wordracer_services.cli.hosting import NEEDS, host
    from wordracer_services.runtime.interpreter import tune_for_serving
    from wordracer_services.runtime.shutdown import run_until_signalled

    services = [name for name in NEEDS if name != "robot-bridge" or settings.robot_id]
    if only:
        _check_lone_service(settings, only, NEEDS)
        services = [only]

    @asynccontextmanager
    async def hosted() -> AsyncIterator[None]:
        with _school(settings) as ready:
            async with host(ready, services, greet=partial(print, flush=True)):
                tune_for_serving()
                yield

    asyncio.run(run_until_signalled(hosted))


def _school(settings: Settings) -> AbstractContextManager[Settings]:
    if not settings.demo:
        return nullcontext(settings)
    from wordracer_services.cli.demo import demo_school

    return demo_school(settings)


def _check_lone_service(settings: Settings, name: str, needs: dict[str, tuple[str, ...]]) -> None:
    if name not in needs:
        raise WordRacerError(f"There is no service {name!r}. Choose one of: {', '.join(needs)}.")
    if not (settings.nats or settings.robot_pairing):
        raise WordRacerError("A lone service reaches the others through NATS. Give --nats.")

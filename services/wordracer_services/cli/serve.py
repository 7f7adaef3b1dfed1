"""`wordracer serve`, `wordracer service` and `wordracer migrate`."""

import os
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from wordracer.errors import WordRacerError
from wordracer_services.cli.options import Models, option
from wordracer_services.runtime.addresses import public_origin
from wordracer_services.runtime.robot_pairing import RobotPairing
from wordracer_services.runtime.settings import BENCH_ROBOT, MAX_GAMES, Settings

# On Windows a roaming folder may lie on a file server, where SQLite cannot lock safely.
DATA_DIR = Path(typer.get_app_dir("wordracer", roaming=False))

Host = Annotated[str, option("host", "The address to listen on; 0.0.0.0 lets tablets in.")]
Port = Annotated[int, option("port", "The port to listen on; 0 is any.", min=0, max=65535)]
DataDir = Annotated[Path, option("data-dir", "Where the embedded database is kept.")]
Nats = Annotated[str | None, option("nats", "With JetStream: nats://[USER:PASSWORD@]HOST:PORT,...")]
Redis = Annotated[str | None, option("redis", "A Redis server: redis://HOST:PORT.")]
Database = Annotated[str | None, option("database", "postgresql://USER:PASSWORD@HOST/NAME.")]
Robot = Annotated[str, option("robot", "A robot's profile, such as jibo, or a TOML file.")]
RobotAddress = Annotated[str, option("robot-address", "The robot's own, such as ws://HOST:9090.")]
RobotId = Annotated[str, option("robot-id", "For a bridge on NATS: the id on the Robots page.")]
Gateway = Annotated[str, option("gateway", "For a paired bridge: the gateway's new address.")]
PublicUrl = Annotated[str, option("public-url", "The https address of a proxy that ends TLS.")]
HttpsPort = Annotated[
    int | None,
    option("https-port", "Without a proxy. The default is --port + 443.", min=0, max=65535),
]
Address = Annotated[str, option("address", "The host that tablets use, if not found by itself.")]
Certificate = Annotated[Path | None, option("certificate", "The school's own, with its chain.")]
Key = Annotated[Path | None, option("key", "That certificate's private key.")]
Scorer = Annotated[str, option("scorer", "Such as speechace, for children with consent for it.")]
Demo = Annotated[bool, option("demo", "Show a simulated class, and keep nothing.")]
MaxGames = Annotated[int, option("max-games", "At once on a gateway; more must wait.", min=1)]
LogLevel = Annotated[
    Literal["debug", "info", "warning"], option("log-level", "At debug, each attempt is logged.")
]


def serve(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    data_dir: DataDir = DATA_DIR,
    nats: Nats = None,
    redis: Redis = None,
    database: Database = None,
    public_url: PublicUrl = "",
    https_port: HttpsPort = None,
    address: Address = "",
    certificate: Certificate = None,
    key: Key = None,
    robot: Robot = "",
    robot_address: RobotAddress = "",
    scorer: Scorer = "local",
    demo: Demo = False,
    max_games: MaxGames = MAX_GAMES,
    models: Models = None,
    log_level: LogLevel = "info",
) -> None:
    """Run the whole game in one process."""
    settings = Settings(data_dir, host, port, nats, redis, database, scorer)
    settings = replace(settings, demo=demo, max_games=max_games)
    settings = _with_https(settings, public_url, https_port, address, certificate, key)
    if robot or robot_address:
        settings = _with_robot(settings, robot, robot_address, BENCH_ROBOT)
    _run(settings, None, log_level)


def service(
    name: Annotated[str, typer.Argument(help="Such as gateway or game-controller.")],
    host: Host = "127.0.0.1",
    port: Port = 0,
    data_dir: DataDir = DATA_DIR,
    nats: Nats = None,
    redis: Redis = None,
    database: Database = None,
    public_url: PublicUrl = "",
    https_port: HttpsPort = None,
    address: Address = "",
    certificate: Certificate = None,
    key: Key = None,
    robot: Robot = "",
    robot_address: RobotAddress = "",
    robot_id: RobotId = "",
    gateway: Gateway = "",
    scorer: Scorer = "local",
    max_games: MaxGames = MAX_GAMES,
    models: Models = None,
    log_level: LogLevel = "info",
) -> None:
    """Run one service alone, as any number of replicas."""
    settings = Settings(data_dir, host, port, nats, redis, database, scorer, max_games=max_games)
    settings = _with_https(settings, public_url, https_port, address, certificate, key)
    if name == "robot-bridge":
        if not (nats or robot_id):
            pairing = RobotPairing.load(data_dir)
            pairing = replace(pairing, gateway=gateway or pairing.gateway)
            settings, robot_id = replace(settings, robot_pairing=pairing), pairing.robot_id
        settings = _with_robot(settings, robot, robot_address, robot_id)
    _run(settings, name, log_level)


def migrate(data_dir: DataDir = DATA_DIR, database: Database = None) -> None:
    """Bring the database's tables up to this release."""
    from wordracer_services.store import schema
    from wordracer_services.store.database import create_engine

    schema.migrate(create_engine(Settings(data_dir, database=database).database_url))
    print(f"The database is at revision {schema.NEEDED}.")


def _with_https(
    settings: Settings,
    public_url: str,
    port: int | None,
    address: str,
    certificate: Path | None,
    key: Path | None,
) -> Settings:
    if key and not certificate:
        raise WordRacerError("--key goes with a certificate. Give --certificate too.")
    settings = replace(settings, https_port=port, address=address, certificate=certificate, key=key)
    return replace(settings, public_url=public_origin(public_url) if public_url else None)


def _with_robot(settings: Settings, profile: str, address: str, robot_id: str) -> Settings:
    if not profile and (address or settings.robot_pairing):
        raise WordRacerError("Say which kind of robot this is. Give --robot, such as --robot jibo.")
    if not (robot_id.isascii() and robot_id.replace("-", "").isalnum()):
        raise WordRacerError("A bridge drives one robot. Give --robot-id as on the Robots page.")
    return replace(settings, robot=profile or "log", robot_address=address, robot_id=robot_id)


def _run(settings: Settings, only: str | None, log_level: str) -> None:
    # Many small sums at once: threads inside each would only get in one another's way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    import asyncio

    from wordracer_services.cli.hosting import NEEDS, host
    from wordracer_services.runtime.interpreter import tune_for_serving
    from wordracer_services.runtime.logs import start_logging
    from wordracer_services.runtime.shutdown import run_until_signalled

    services = [name for name in NEEDS if name != "robot-bridge" or settings.robot_id]
    if only:
        _check_lone_service(settings, only, NEEDS)
        services = [only]

    @asynccontextmanager
    async def running() -> AsyncIterator[None]:
        with _school(settings) as ready:
            async with host(ready, services, greet=partial(print, flush=True)):
                tune_for_serving()
                yield

    start_logging(log_level)
    asyncio.run(run_until_signalled(running))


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

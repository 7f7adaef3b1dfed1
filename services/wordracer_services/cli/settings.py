"""The options that say how a school's servers are set up."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from wordracer.errors import WordRacerError
from wordracer_services.cli.options import DATA_DIR, Database, DataDir, Models, option, taking
from wordracer_services.runtime.addresses import public_origin
from wordracer_services.runtime.settings import MAX_GAMES, Settings

Nats = Annotated[str | None, option("nats", "With JetStream: nats://[USER:PASSWORD@]HOST:PORT,...")]
Redis = Annotated[str | None, option("redis", "A Redis server: redis://HOST:PORT.")]
PublicUrl = Annotated[str, option("public-url", "The https address of a proxy that ends TLS.")]
Address = Annotated[str, option("address", "The host that tablets use, if not found by itself.")]
Certificate = Annotated[Path | None, option("certificate", "The school's own, with its chain.")]
Key = Annotated[Path | None, option("key", "That certificate's private key.")]
Host = Annotated[str, option("host", "The address to listen on; 0.0.0.0 lets tablets in.")]
HttpsPort = Annotated[
    int | None,
    option("https-port", "Without a proxy. The default is --port + 443.", min=0, max=65535),
]
Robot = Annotated[str, option("robot", "A robot's profile, such as jibo, or a TOML file.")]
RobotAddress = Annotated[str, option("robot-address", "The robot's own, such as ws://HOST:9090.")]
Scorer = Annotated[str, option("scorer", "Such as speechace, for children with consent for it.")]
MaxGames = Annotated[int, option("max-games", "At once on a gateway; more must wait.", min=1)]
LogLevel = Annotated[
    Literal["debug", "info", "warning"], option("log-level", "At debug, each attempt is logged.")
]


def installation(
    data_dir: DataDir = DATA_DIR,
    nats: Nats = None,
    redis: Redis = None,
    database: Database = None,
    public_url: PublicUrl = "",
    address: Address = "",
    certificate: Certificate = None,
    key: Key = None,
    models: Models = None,
) -> Settings:
    """What `doctor` checks."""
    if key and not certificate:
        raise WordRacerError("--key goes with a certificate. Give --certificate too.")
    return Settings(
        data_dir,
        nats=nats,
        redis=redis,
        database=database,
        public_url=public_origin(public_url) if public_url else None,
        address=address,
        certificate=certificate,
        key=key,
    )


@taking(installation)
def running(
    settings: Settings,
    host: Host = "127.0.0.1",
    https_port: HttpsPort = None,
    robot: Robot = "",
    robot_address: RobotAddress = "",
    scorer: Scorer = "local",
    max_games: MaxGames = MAX_GAMES,
    log_level: LogLevel = "info",
) -> Settings:
    """What `serve` and `service` share. It starts their log."""
    from wordracer_services.runtime.logs import start_logging

    start_logging(log_level)
    return replace(
        settings,
        host=host,
        https_port=https_port,
        robot=robot,
        robot_address=robot_address,
        scorer=scorer,
        max_games=max_games,
    )

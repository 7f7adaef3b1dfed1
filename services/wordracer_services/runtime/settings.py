"""How a process is set up."""

from dataclasses import dataclass
from pathlib import Path

from wordracer_services.runtime.robot_pairing import RobotPairing

BENCH_ROBOT = "bench"  # The id of the robot that `serve` drives itself.
DEMO_CLASS = "demo"  # The id of the class that `serve --demo` simulates.
MAX_GAMES = 300  # For each gateway; see docs/results.md.


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    host: str = "127.0.0.1"
    port: int = 8000
    # The address of each real server. Without one, its embedded form is used.
    nats: str | None = None
    redis: str | None = None
    database: str | None = None
    scorer: str = "local"  # For the children who have consent for an outside one.
    # The robot that this process drives, and its link to a gateway where there is no NATS.
    robot: str = ""
    robot_address: str = ""
    robot_id: str = ""
    robot_pairing: RobotPairing | None = None
    public_url: str | None = None  # The origin at which a proxy, which ends TLS, offers the pages.
    # HTTPS without a proxy: its port, the host that tablets use, and the school's certificate.
    https_port: int | None = None
    address: str = ""
    certificate: Path | None = None
    key: Path | None = None
    demo: bool = False
    max_games: int = MAX_GAMES

    @property
    def database_url(self) -> str:
        return self.database or f"sqlite:///{self.data_dir / 'wordracer.db'}"

"""How a process is set up."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    host: str = "127.0.0.1"
    port: int = 8000
    # The address of each real server. Without one, its embedded form is used.
    nats: str | None = None
    redis: str | None = None
    database: str | None = None
    robot_id: str = ""

    @property
    def database_url(self) -> str:
        return self.database or f"sqlite:///{self.data_dir / 'wordracer.db'}"

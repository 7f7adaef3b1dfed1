"""What a bridge keeps from its pairing with a gateway."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from wordracer.errors import WordRacerError

FILE = "robot.json"


@dataclass(frozen=True)
class RobotPairing:
    gateway: str
    robot_id: str
    token: str = field(repr=False)
    certificate: str = ""  # The gateway's own authority, as PEM; empty to trust the system's.

    def save(self, folder: Path) -> None:
        draft = folder / f"{FILE}.new"
        draft.touch(mode=0o600)
        draft.write_text(json.dumps(asdict(self), indent=2), encoding="utf-8")
        draft.replace(folder / FILE)

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            return cls(**json.loads((folder / FILE).read_bytes()))
        except FileNotFoundError:
            raise WordRacerError(
                f"This bridge is not paired: there is no {folder / FILE}. "
                "Run `wordracer robot pair`, or give --nats and --robot-id."
            ) from None
        except (ValueError, TypeError) as error:
            raise WordRacerError(
                f"{folder / FILE} is damaged. Run `wordracer robot pair` again."
            ) from error

"""Where the fitted files are."""

import os
from pathlib import Path

from wordracer.errors import WordRacerError

SHIPPED = Path(__file__).parent / "models"


def fitted_file(name: str) -> Path:
    """The file of this name in `WORDRACER_MODELS` (`--models`) if it has one, else the shipped."""
    folder = os.environ.get("WORDRACER_MODELS")
    if not folder:
        return SHIPPED / name
    if not Path(folder).is_dir():
        raise WordRacerError(f"The models folder {folder} does not exist. Correct --models.")
    own = Path(folder, name)
    return own if own.exists() else SHIPPED / name

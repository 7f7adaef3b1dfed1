"""The Speech Commands clips: adults' single words, and noise without speech."""

import csv
import random
from dataclasses import dataclass
from pathlib import Path

SEED = 35


@dataclass(frozen=True)
class Command:
    file: Path
    word: str
    speaker: str
    set_aside: bool


def read_commands(corpora: Path) -> list[Command]:
    """Every clip. A seeded third of the speakers is set aside, never to be trained on."""
    folder = corpora / "speech" / "speech_commands"
    with (folder / "clips.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    speakers = sorted({row["speaker"] for row in rows})
    aside = set(random.Random(SEED).sample(speakers, len(speakers) // 3))
    return [
        Command(folder / row["file"], row["word"], row["speaker"], row["speaker"] in aside)
        for row in rows
    ]


def background_files(corpora: Path, *, set_aside: bool) -> list[Path]:
    """Half of the clips without speech: those set aside, or those for training."""
    files = sorted((corpora / "speech" / "speech_commands" / "background").glob("*.flac"))
    return files[set_aside::2]

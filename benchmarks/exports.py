"""Times `export`, `backup` and `restore` as whole processes, with their peak memory."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from wordracer.students.evidence import Evidence, Sound
from wordracer_services.store import children, classes, evidence, schema
from wordracer_services.store.database import create_engine

ATTEMPTS_EACH = 1_000
CAT = (Sound("K", 0.21, "T"), Sound("AE", 0.98, "AE"), Sound("T", 0.95, "T"))


def fill(folder: Path, attempts: int) -> None:
    engine = create_engine(f"sqlite:///{folder / 'wordracer.db'}")
    schema.migrate(engine)
    said = (Evidence("cat", score=0.48, sounds=CAT, at_s=1.7e9 + at) for at in range(ATTEMPTS_EACH))
    rows = [evidence.as_row(each, "race", outcome="incorrect") for each in said]
    with engine.begin() as connection:
        for number in range(attempts // ATTEMPTS_EACH):
            if number % 25 == 0:
                class_id = classes.add(connection, f"Class {number}", 0)
            child_id = children.add(connection, class_id, f"Child {number}", 0, "2019-05")
            evidence.append(connection, child_id, rows)
    engine.dispose()


def measure(*arguments: str | Path) -> str:
    began, peak = time.perf_counter(), 0
    command = [Path(sys.executable).with_name("wordracer"), *arguments]
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
    assert process.returncode == 0
    return f"{arguments[0]} {time.perf_counter() - began:.1f} s, {peak / 1e6:.0f} MB"


def main(*sizes: int) -> None:
    for attempts in sizes:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            fill(folder, attempts)
            figures = (
                measure("export", "--names", "--data-dir", folder),
                measure("backup", folder / "backup", "--data-dir", folder),
                measure("restore", folder / "backup", "--data-dir", folder / "restored"),
            )
            print(f"{attempts:,} attempts: {'; '.join(figures)}")


if __name__ == "__main__":
    main(100_000, 1_000_000)

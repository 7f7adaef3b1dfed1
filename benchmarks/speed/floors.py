"""What must be quick, as multiples of `python -c "import numpy"`, and what must be small.

The commands take turns, so that none has the quieter part of the run, and each figure is a median.
Bytes are what Chromium counts over the wire, headers included, from an empty cache.
"""

import asyncio
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.speed.clock import worker
from benchmarks.speed.commands import SERVE, run
from benchmarks.speed.inputs import Inputs
from benchmarks.speed.table import markdown, shown
from tests.support.browser import chromium, visiting
from tests.support.deployment import WORDRACER, deployed
from tests.support.game_page import GamePage, bytes_loaded
from tests.support.recordings import spoken

RUNS = 9
PAGE_KB = (1000, 400)


class Floor(NamedTuple):
    measure: str
    figure: float
    unit: str
    floor: float
    aim: float | None = None
    detail: str = ""

    @property
    def result(self) -> str:
        if self.figure > self.floor:
            return "**floor missed**"
        return "aim missed" if self.aim and self.figure > self.aim else "met"


def floors(inputs: Inputs) -> list[Floor]:
    with tempfile.TemporaryDirectory() as folder, deployed(Path(folder)) as server:
        sizes = asyncio.run(_sizes(server.url))
    return [*_starts(inputs), *sizes]


def floors_table(measured: list[Floor]) -> str:
    def row(each: Floor) -> list[str]:
        limits = (f"{limit:,g}{each.unit}" if limit else "" for limit in (each.floor, each.aim))
        figure = f"{each.figure:.{1 if each.figure < 100 else 0}f}{each.unit} {each.detail}"
        return [each.measure, figure.strip(), *limits, each.result]

    return markdown(("Measure", "Measured", "Floor", "Aim", "Result"), map(row, measured))


def _starts(inputs: Inputs) -> Iterator[Floor]:
    python, table = (sys.executable, "-c"), inputs.answers(30, 300)
    limited = {
        "`wordracer --help`": ([WORDRACER, "--help"], 3),
        "`import wordracer`": ([*python, "import wordracer"], 1),
        "`wordracer score`, one word": ([WORDRACER, "score", *inputs.speech(1)], 12, 6),
        "`wordracer predict`, 30 children by 300 words": (
            [WORDRACER, "predict", table, "--words", inputs.word_list(300)], 12, 6,
        ),
        "`wordracer serve` to ready": ([WORDRACER, "serve", *SERVE], 35, 20),
    }  # fmt: skip
    commands = [[*python, "import numpy"], *(command for command, *_ in limited.values())]
    with worker() as process:
        turns = [
            [run(process, command).times_s[0] for command in commands]
            for _ in range(inputs.repeats(RUNS))
        ]
    numpy_s, *times_s = map(median, zip(*turns, strict=True))
    for (measure, (_, *limits)), took_s in zip(limited.items(), times_s, strict=True):
        yield Floor(measure, took_s / numpy_s, "x", *limits, detail=f"({shown(took_s)})")


async def _sizes(url: str) -> list[Floor]:
    async with chromium() as browser, visiting(browser, url) as page:
        game = await GamePage.open(page, "/try")
        await page.wait_for_load_state("networkidle")
        first_load = await bytes_loaded(page)
        await game.button("Start").click()
        await game.answer(spoken((await game.next("picture"))["word"]))
        await game.next("picture")
        first_round = await bytes_loaded(page)
    return [
        Floor("The game page's first load", first_load / 1000, " kB", *PAGE_KB),
        Floor("The same, through the first round", first_round / 1000, " kB", *PAGE_KB),
    ]

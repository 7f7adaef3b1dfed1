"""Times every feature through each interface, at the usual size and at ten times it (Linux).

It prints three Markdown tables: the floors, every feature, and WordRacer beside its peers. It exits
with 1 if a floor is missed. Each part's method is in its module, under benchmarks/speed/.
"""

import argparse
import compileall
import os
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import wordracer
import wordracer_services
from benchmarks.speed import commands, game, library, site
from benchmarks.speed.floors import floors, floors_table
from benchmarks.speed.inputs import Inputs
from benchmarks.speed.peers import peers_table
from benchmarks.speed.table import GROWTH, Timing, growth_table
from tests.support import servers

# They share one school, so `site`, which erases some of it, comes last.
FEATURES = {"library": library, "cli": commands, "game": game, "site": site}
PARTS = ("floors", *FEATURES, "peers")


def main() -> None:
    options = _options()
    for package in wordracer, wordracer_services:  # As an installer does.
        compileall.compile_dir(Path(package.__file__).parent, quiet=1)
    with ExitStack() as stack:
        scales = (0.1,) if options.miniature else (1, GROWTH)
        sizes = _inputs(stack, scales, options.seed, options.postgresql)
        measured = []
        if "floors" in options.parts:
            measured = floors(sizes[0])
            print(floors_table(measured), flush=True)
        if parts := [name for name in FEATURES if name in options.parts]:
            print(growth_table(*(_timings(parts, inputs) for inputs in sizes)), flush=True)
        if "peers" in options.parts:
            print(peers_table(sizes[0]))
    if missed := [each.measure for each in measured if each.figure > each.floor]:
        sys.exit(f"Floors missed: {'; '.join(missed)}")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help=f"Any of {', '.join(PARTS)}.")
    parser.add_argument("--seed", type=int, default=0, help="Chooses the inputs.")
    parser.add_argument("--postgresql", action="store_true", help="In place of SQLite.")
    parser.add_argument("--miniature", action="store_true", help="Once, small, to see it run.")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"There is no part {min(unknown)!r}. Choose among {', '.join(PARTS)}.")
    return options


def _inputs(
    stack: ExitStack, scales: tuple[float, ...], seed: int, postgresql: bool
) -> list[Inputs]:
    corpora = os.environ.get("WORDRACER_CORPORA")
    for name in [name for name in os.environ if name.startswith("WORDRACER_")]:
        del os.environ[name]  # Or the commands might be run on a real school's database.
    postgres = postgresql and stack.enter_context(servers.postgres())
    sizes = []
    for scale in scales:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = servers.new_database(postgres) if postgres else f"sqlite:///{folder}/school.db"
        sizes.append(Inputs(folder, seed, scale, url, Path(corpora) if corpora else None))
    return sizes


def _timings(parts: list[str], inputs: Inputs) -> list[Timing]:
    timings = []
    for name in parts:
        began_s = time.monotonic()
        timings += FEATURES[name].timings(inputs)
        print(f"{name} at {inputs.scale}x: {time.monotonic() - began_s:.0f} s", file=sys.stderr)
    return timings


if __name__ == "__main__":
    main()

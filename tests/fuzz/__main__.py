"""Every parser gives a result or a one-line refusal, within the caps. `make fuzz` runs this."""

import argparse
import asyncio
import sys
import tempfile
from itertools import chain
from pathlib import Path

from tests.fuzz import audio, server
from tests.fuzz.caps import Child
from tests.fuzz.targets import TARGETS, feed

KEPT = Path("build/fuzz")
PARTS = (*TARGETS, "playlists", "server")


def reports(parts, seed, share, folder):
    with Child(folder) as child:
        for name, target in TARGETS.items():
            if name in parts:
                yield name, feed(child, target, chain(target.traps(), target.inputs(seed, share)))
        if "playlists" in parts:
            with audio.naming_others(folder) as playlists:
                yield "playlists", feed(child, TARGETS["audio"], enumerate(playlists))
    if "server" in parts:
        yield from asyncio.run(sent_to_a_server(seed, share, folder)).items()


async def sent_to_a_server(seed, share, folder):
    async with server.beside_a_game(folder) as running:
        return await running.feed(seed, share)


def main():
    parser = argparse.ArgumentParser("python -m tests.fuzz", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default all")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--share", type=float, default=1, help="times the usual number of inputs")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    inputs = failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for part, report in reports(given.parts or PARTS, given.seed, given.share, Path(folder)):
            counts = ", ".join(f"{count} {what}" for what, count in sorted(report.outcomes.items()))
            print(f"{part}: {counts}", flush=True)
            inputs += report.outcomes.total()
            for name, data, broken in report.failures:
                failures += 1
                KEPT.mkdir(parents=True, exist_ok=True)
                (file := KEPT / f"{part}-{given.seed}-{failures}").write_bytes(data)
                print(f"  {name}, kept as {file}: {broken}")
    print(f"{inputs} inputs, of which {failures} broke the rule.")
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()

"""`wordracer loadtest`."""

import json
import signal
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wordracer.errors import WordRacerError
from wordracer_services.cli.options import Json, Models, option
from wordracer_services.runtime.addresses import public_origin

if TYPE_CHECKING:
    from wordracer_services.loadtest.measure import Report


def loadtest(
    games: Annotated[int, option("games", "How many play at once.", min=1, max=10_000)] = 30,
    seconds: Annotated[float, option("seconds", "For how long.", min=6, max=86_400)] = 60,
    clips: Annotated[
        Path | None,
        option("clips", "A table with the columns file and text. [default: the robot's words]"),
    ] = None,
    url: Annotated[str, option("url", "A running server. [default: a throwaway one]")] = "",
    token: Annotated[str, option("token", "For --url: an administrator's API token.")] = "",
    as_json: Json = False,
    models: Models = None,
) -> None:
    """Play many games at once, with real speech in real time, and time the verdicts."""
    if url and not token:
        raise WordRacerError("--url needs an administrator's API token. Give --token.")
    url = url and public_origin(url, "--url")
    import asyncio

    from wordracer_services.loadtest.clips import MOST_CLIPS, Clips
    from wordracer_services.loadtest.measure import load_test
    from wordracer_services.loadtest.school import Server, throwaway_server

    async def run() -> "Report":
        async with nullcontext(Server(url, token)) if url else throwaway_server() as server:
            print(f"Playing {games:,} games for {seconds:g} s on {server.url}", file=sys.stderr)
            return await load_test(server, games, seconds, said)

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that it still clears up.
    said = Clips(clips, min(MOST_CLIPS, round(games * seconds / 6)))
    report = vars(asyncio.run(run()))
    if as_json:
        print(json.dumps(report))
    else:
        for name, value in report.items():
            print(f"{name:<27} {'unknown' if value is None else value}")

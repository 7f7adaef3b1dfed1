"""On `wordracer serve`: imports a long word list, plays it, and times a picture check's pictures.

python -m benchmarks.word_lists [--words 5000] [--rounds 40] [--questions 15]
"""

import argparse
import asyncio
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil
import sqlalchemy as sa

from benchmarks.rosters import as_csv, as_xlsx
from tests.support.browser import chromium, visiting
from tests.support.classroom import Classroom, classroom
from tests.support.curriculum import upload
from tests.support.deployment import Deployment, deployed
from tests.support.game_page import GamePage
from tests.support.site import Visitor
from tests.support.tablet import Tablet, playing
from wordracer.lexicon.pronunciations import pronunciations
from wordracer.lexicon.words import commonest
from wordracer.students.registry import load_model
from wordracer_services.contracts.beliefs import pack_belief
from wordracer_services.store import games
from wordracer_services.store.tables import play as tables

SHORT = 45


@dataclass
class Cost:
    wall_s: float = 0.0
    cpu_s: float = 0.0  # The server's.


@contextmanager
def timed(deployment: Deployment) -> Iterator[Cost]:
    server, cost = psutil.Process(deployment.processes[""].pid), Cost()
    wall_s, cpu_s = time.perf_counter(), sum(server.cpu_times()[:2])
    yield cost
    cost.wall_s, cost.cpu_s = time.perf_counter() - wall_s, sum(server.cpu_times()[:2]) - cpu_s


async def submit(deployment: Deployment, room: Classroom, **assignment: object) -> None:
    teacher = Visitor(deployment.url, room.teacher_cookies)
    async with teacher.client:
        await teacher.submit(f"/classes/{room.id}/activities", **assignment)


async def imported(deployment: Deployment, room: Classroom, filename: str, content: bytes) -> str:
    """The list's id. The time includes the page that names what is missing."""
    teacher = Visitor(deployment.url, room.teacher_cookies)
    async with teacher.client:
        with timed(deployment) as cost:
            status, page = await upload(teacher, room.id, files={filename: content}, name=filename)
    assert status == 200, page
    print(f"Import {filename}: {cost.wall_s:.2f} s ({cost.cpu_s:.2f} s of CPU)")
    return re.findall(r'name="lists" value="(\w+)"', page)[0]


async def plan_wait_s(tablet: Tablet) -> float:
    """Answers a round, and gives the time from its verdict to the next word's choice."""
    await tablet.until("asking")
    await asyncio.sleep(0.3)  # A tablet may send only so much sound a second.
    await tablet.ring()
    await tablet.say("cat")
    began_s, view = time.perf_counter(), tablet.view
    while "next" not in view:
        view = await tablet.socket.receive_json()
    return time.perf_counter() - began_s


async def play(deployment: Deployment, room: Classroom, list_id: str, rounds: int) -> None:
    choice = {"source": "lists", "lists": list_id, "as_text": "on", "rounds": rounds + 1}
    await submit(deployment, room, **choice)
    starts = []
    for child in room.children:
        with timed(deployment) as start:
            async with playing(deployment, room.tablet_cookies, child) as tablet:
                await tablet.until("asking")
        starts.append(start)
    async with playing(deployment, room.tablet_cookies, child) as tablet:
        with timed(deployment) as whole:
            waits = [await plan_wait_s(tablet) for _ in range(rounds)]

    model, deck = load_model(), deployment.query(_open_deck, child)
    size = pack_belief(model.believe(model.start(), deck)).ByteSize()
    later_ms = 1000 * median(each.wall_s for each in starts[1:])
    print(
        f"  to the first picture: {1000 * starts[0].wall_s:.0f} ms, then {later_ms:.0f} ms\n"
        f"  verdict to next word: median {1000 * median(waits):.1f} ms\n"
        f"  a whole round: {1000 * whole.cpu_s / rounds:.0f} ms of CPU\n"
        f"  a game's deck: {len(deck)} words, in a belief of {size / 1000:.0f} kB"
    )


def _open_deck(connection: sa.Connection, child_id: str) -> tuple[str, ...]:
    game_id = connection.scalar(sa.select(tables.games.c.id).filter_by(open_for=child_id))
    return tuple(games.load(connection, game_id).game.deck)


async def time_pictures(deployment: Deployment, questions: int) -> None:
    room = classroom(deployment, "Ada")
    await submit(deployment, room, kind="check", rounds=questions)
    async with (
        chromium() as browser,
        visiting(browser, deployment.url, room.tablet_cookies) as page,
    ):
        game = await GamePage.open(page, "/play")
        await game.button("Ada").click()
        while (await game.next("picture", "finished"))["kind"] == "picture":
            await page.locator(".choices button").first.click()
        shown = (await game.seen("picture"))[1:]
    waits = [each["atMs"] - each["cueDoneAtMs"] for each in shown]
    print(
        f"A check's next four pictures, from the end of the robot's line: "
        f"median {median(waits):.0f} ms, longest {max(waits):.0f} ms, of {len(waits)}"
    )


async def measure(deployment: Deployment, count: int, rounds: int, questions: int) -> None:
    known = [word for word in commonest(20_000) if word.isalpha() and pronunciations(word)]
    for words in (known[-SHORT:], known[-SHORT - count : -SHORT]):
        room = classroom(deployment, *"ABCDEF")
        rows = [["word", "phones"], *([w, " ".join(pronunciations(w)[0])] for w in words)]
        await imported(deployment, room, f"{len(words)} words with phones.xlsx", as_xlsx(rows))
        bare = as_csv([[word] for word in words])
        list_id = await imported(deployment, room, f"{len(words)} words.csv", bare)
        await play(deployment, room, list_id, rounds)
    if questions:
        await time_pictures(deployment, questions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=5000)
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--questions", type=int, default=15)
    given = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        deployed(Path(folder), log_level="info") as server,
    ):
        asyncio.run(measure(server, given.words, given.rounds, given.questions))


if __name__ == "__main__":
    main()

"""What a child waits for on `wordracer serve`, with a year's record behind them.

A tablet without a browser plays a long list of the teacher's words, and sends its speech faster
than it was spoken. Chromium plays a race and a picture check. Memory is the server's.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterator

from playwright.async_api import Page

from benchmarks.speed.clock import Cost, peak_mb
from benchmarks.speed.inputs import Inputs
from benchmarks.speed.school import CLASS
from benchmarks.speed.table import Timing
from tests.support import records
from tests.support.browser import chromium, visiting
from tests.support.deployment import Deployment, deployed
from tests.support.game_page import GamePage
from tests.support.recordings import spoken
from tests.support.tablet import playing
from wordracer.game.assignment import Assignment
from wordracer.game.wordbook import WordChoice
from wordracer_services.store import assignments, wordbooks

Waits = dict[str, list[float]]  # In seconds.
PICTURE_LIMIT_S = 0.1


def timings(inputs: Inputs) -> Iterator[Timing]:
    school, count = inputs.school, inputs.count(500)
    with deployed(inputs.folder, database=school.url, log_level="info") as server:
        cookies = server.query(records.tablet_cookies, CLASS)
        for interface, size, play in (
            ("WebSocket", f"list of {count} words, {school.size}", _on_a_socket),
            ("Chromium", school.size, _in_chromium),
        ):
            for feature, times_s in asyncio.run(play(inputs, server, cookies)).items():
                cost = Cost(times_s, peak_mb(server.processes[""].pid))
                limit_s = PICTURE_LIMIT_S if feature.endswith("line") else None
                yield Timing(feature, interface, size, cost, limit_s)


async def _on_a_socket(inputs: Inputs, server: Deployment, cookies: dict[str, str]) -> Waits:
    child, rounds, waits = inputs.school.idle[0], inputs.repeats(10), defaultdict(list)
    listed = wordbooks.NewList("Played", inputs.words(inputs.count(500)), {})
    words = WordChoice("lists", (server.query(wordbooks.add_list, CLASS, listed),))
    race = Assignment(words=words, rounds=rounds + 1, as_text=True)
    server.query(assignments.assign, child, race, False, time.time())
    began_s = time.perf_counter()
    async with playing(server, cookies, child.id) as tablet:
        await tablet.until("asking")
        waits["A server's first game, to its first word"].append(time.perf_counter() - began_s)
        for _ in range(rounds):
            await asyncio.sleep(0.3)  # A tablet may send only so much sound a second.
            await tablet.ring()
            await tablet.say("cat")
            began_s, view = time.perf_counter(), tablet.view
            while "next" not in view:
                view = await tablet.socket.receive_json()
            waits["A round: from the verdict to the next word"].append(
                time.perf_counter() - began_s
            )
            await tablet.until("asking")
    return waits


async def _in_chromium(inputs: Inputs, server: Deployment, cookies: dict[str, str]) -> Waits:
    waits, rounds = defaultdict(list), inputs.repeats(3)
    _, racer, chooser = inputs.school.idle
    server.query(assignments.assign, chooser, Assignment("check"), True, time.time())
    async with chromium() as browser:
        async with visiting(browser, server.url, cookies) as page:
            game, picture = await _start(page, racer.name, waits)
            for _ in range(rounds):
                await game.answer(spoken(picture["word"]))
                picture = await game.next("picture")
                waits["A race's next picture, after the robot's line"].append(_after_cue_s(picture))
        async with visiting(browser, server.url, cookies) as page:
            game, _ = await _start(page, chooser.name, waits)
            for _ in range(rounds):
                await page.locator(".choices button").first.click()
                took_s = _after_cue_s(await game.next("picture"))
                waits["A check's next four pictures, after the robot's line"].append(took_s)
    return waits


async def _start(page: Page, name: str, waits: Waits) -> tuple[GamePage, dict]:
    game = await GamePage.open(page, "/play")
    await game.button(name).wait_for()
    waits["`/play` to the class's grid"].append(await page.evaluate("performance.now()") / 1000)
    await game.button(name).click()
    return game, await game.next("picture")


def _after_cue_s(picture: dict) -> float:
    return (picture["atMs"] - picture["cueDoneAtMs"]) / 1000

"""What a child waits for, in Chromium on `wordracer serve`: the verdict, and the next picture."""

import argparse
import asyncio
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from playwright.async_api import Browser

from benchmarks.classroom import Classroom, Setting, Word, read_classroom, samples_in
from tests.support.browser import chromium, visiting
from tests.support.deployment import deployed
from tests.support.game_page import GamePage, bytes_loaded
from wordracer.audio.resample import RATE
from wordracer.game.rules import GUEST_RACE
from wordracer.lexicon.pronunciations import pronunciations

SETTINGS = {  # With the longest p95 allowed, in seconds.
    "Quiet": (Setting(), 0.9),
    "One other child, 10 dB down": (Setting(others=1), 1.5),
    "Five others, 10 dB down": (Setting(others=5), 1.5),
}
BEFORE_TAP_S = 1.0
_TAP_AND_WAIT = """async ([tapS, wordEndS]) => {
    await untilAudioTime(tapS);
    document.querySelector(".buzzer").dispatchEvent(new PointerEvent("pointerdown"));
    return untilAudioTime(wordEndS);
}"""


@dataclass
class Waits:
    verdict_s: list[float] = field(default_factory=list)
    unscored: int = 0


async def verdict_waits(
    browser: Browser, url: str, room: Classroom, setting: Setting, count: int
) -> Waits:
    """One game after another, each with one child's words at their recorded levels."""
    waits, rng = Waits(), np.random.default_rng(0)
    while len(waits.verdict_s) < count:
        words = _one_childs_words(room, rng)
        async with visiting(browser, url) as page:
            game = await GamePage.open(page, f"/try?words={','.join(words)}", hiss=1e-5)
            await game.button("Start").click()
            while len(waits.verdict_s) < count:
                note = await game.next("picture", "finished")
                if note["kind"] == "finished":
                    break
                scene = room.scene(words[note["word"]], setting, rng)
                first = scene.room_samples + scene.lead_samples - samples_in(BEFORE_TAP_S)
                # It loops until the next scene, so the room never falls silent.
                began_s = await game.microphone.play(scene.samples[first:] / 32768, loop=True)
                moments_s = [began_s + BEFORE_TAP_S, began_s + (scene.word.stop - first) / RATE]
                word_end_ms = await page.evaluate(_TAP_AND_WAIT, moments_s)
                note = await game.next("outcome", "showing")
                if note["kind"] == "outcome":
                    waits.verdict_s.append((note["atMs"] - word_end_ms) / 1000)
                    waits.unscored += note["outcome"] == "unscored"
    return waits


def _one_childs_words(room: Classroom, rng: np.random.Generator) -> dict[str, Word]:
    speaker = room.words[rng.integers(len(room.words))].speaker
    own = [word for word in room.words if word.speaker == speaker and pronunciations(word.text)]
    return {own[i].text: own[i] for i in rng.permutation(len(own))[: GUEST_RACE.max_rounds]}


async def page_rows(browser: Browser, url: str, room: Classroom) -> list[str]:
    """A guest's whole game with pictures, from an empty cache."""
    async with visiting(browser, url) as page:
        game = await GamePage.open(page, "/try")
        await game.button("Start").wait_for()
        first_load = await bytes_loaded(page)
        await game.button("Start").click()
        await game.next("picture")
        await page.wait_for_timeout(2000)
        first_round = await bytes_loaded(page)
        await game.answer(room.words[0].sound)
        while (await game.next("picture", "finished"))["kind"] == "picture":
            await game.answer(room.words[0].sound)
        pictures, asked = await game.seen("picture"), await game.seen("asking")
    drawn = [shown["atMs"] - state["atMs"] for shown, state in zip(pictures, asked, strict=True)]
    after_cue = [shown["atMs"] - shown["cueDoneAtMs"] for shown in pictures[1:]]
    return [
        f"| First load, to the Start button | {first_load / 1000:.0f} kB | 400 kB |",
        f"| With the first round and the robot's lines | {first_round / 1000:.0f} kB | 400 kB |",
        f"| Next picture, from the server's word | {_spread(drawn[1:])} | 100 ms |",
        f"| Next picture, from the end of the robot's line | {_spread(after_cue)} | 100 ms |",
    ]


def _spread(times_ms: list[float]) -> str:
    return f"median {np.median(times_ms):.0f} ms, longest {max(times_ms):.0f} ms"


async def measure(url: str, room: Classroom, count: int) -> None:
    async with chromium() as browser:
        rows = await page_rows(browser, url, room)
        results = await asyncio.gather(  # All at once, as three tablets would play.
            *(verdict_waits(browser, url, room, each, count) for each, _ in SETTINGS.values()),
        )
    print("| Page | Measured | Limit |", "|---|---|---|", *rows, sep="\n")
    print("\n| End of the word to the verdict | Median | p95 | Limit | Unscored | Words |")
    print("|---|---|---|---|---|---|")
    for (name, (_, limit_s)), waits in zip(SETTINGS.items(), results, strict=True):
        median, p95 = np.percentile(waits.verdict_s, [50, 95])
        print(
            f"| {name} | {median:.2f} s | {p95:.2f} s | {limit_s} s | {waits.unscored} | {count} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--words", type=int, default=100, help="for each kind of room")
    arguments = parser.parse_args()
    room = read_classroom(arguments.corpora, set_aside=True)
    with tempfile.TemporaryDirectory() as folder, deployed(Path(folder)) as deployment:
        asyncio.run(measure(deployment.url, room, arguments.words))


if __name__ == "__main__":
    main()

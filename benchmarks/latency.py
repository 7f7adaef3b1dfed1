"""From the end of a word to its verdict on the screen, in Chromium on `wordracer serve`.

Set-aside children's words are played into the page's microphone in real time, in three kinds of
room, on six tablets at once.
"""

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
from tests.support.game_page import GamePage
from wordracer.audio.resample import RATE
from wordracer.game.rules import GUEST_RACE

SETTINGS = {  # With the longest p95 allowed, in seconds.
    "Quiet": (Setting(), 0.9),
    "One other child, 10 dB down": (Setting(others=1), 1.5),
    "Five others, 10 dB down": (Setting(others=5), 1.5),
}
BEFORE_TAP_S = 1.0
TABLETS_A_ROOM = 2
_TAP_AND_WAIT = """async ([tapS, wordEndS]) => {
    await untilAudioTime(tapS);
    document.querySelector(".buzzer").dispatchEvent(new PointerEvent("pointerdown"));
    return untilAudioTime(wordEndS);
}"""


@dataclass
class Waits:
    wanted: int
    verdict_s: list[float] = field(default_factory=list)
    unscored: int = 0


async def play(
    browser: Browser, url: str, room: Classroom, setting: Setting, waits: Waits, seed: int
) -> None:
    """One game after another, each with one child's words at their recorded levels."""
    rng = np.random.default_rng(seed)
    while waits.wanted > 0:
        words = _one_childs_words(room, rng)
        async with visiting(browser, url) as page:
            game = await GamePage.open(page, f"/try?words={','.join(words)}", hiss=1e-5)
            await game.button("Start").click()
            while waits.wanted > 0:
                note = await game.next("picture", "finished")
                if note["kind"] == "finished":
                    break
                waits.wanted -= 1
                scene = room.scene(words[note["word"]], setting, rng)
                first = scene.room_samples + scene.lead_samples - samples_in(BEFORE_TAP_S)
                # It loops until the next scene, so the room never falls silent.
                began_s = await game.microphone.play(scene.samples[first:] / 32768, loop=True)
                moments_s = [began_s + BEFORE_TAP_S, began_s + (scene.word.stop - first) / RATE]
                word_end_ms = await page.evaluate(_TAP_AND_WAIT, moments_s)
                note = await game.next("outcome", "showing")
                if note["kind"] == "showing":  # The robot rang first.
                    waits.wanted += 1
                elif note["outcome"] == "unscored":
                    waits.unscored += 1
                else:
                    waits.verdict_s.append((note["atMs"] - word_end_ms) / 1000)


def _one_childs_words(room: Classroom, rng: np.random.Generator) -> dict[str, Word]:
    speaker = room.words[rng.integers(len(room.words))].speaker
    own = [word for word in room.words if word.speaker == speaker]
    return {own[i].text: own[i] for i in rng.permutation(len(own))[: GUEST_RACE.max_rounds]}


async def measure(url: str, room: Classroom, count: int) -> None:
    results = [Waits(count) for _ in SETTINGS]
    async with chromium() as browser:
        await asyncio.gather(  # All at once, as a table of tablets would play.
            *(
                play(browser, url, room, setting, waits, seed)
                for (setting, _), waits in zip(SETTINGS.values(), results, strict=True)
                for seed in range(TABLETS_A_ROOM)
            )
        )
    print("| End of the word to the verdict | Median | p95 | Limit | Unscored | Words |")
    print("|---|---|---|---|---|---|")
    for (name, (_, limit_s)), waits in zip(SETTINGS.items(), results, strict=True):
        median, p95 = np.percentile(waits.verdict_s, [50, 95])
        print(
            f"| {name} | {median:.2f} s | {p95:.2f} s | {limit_s} s | {waits.unscored} | {count} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--words", type=int, default=60, help="for each kind of room")
    arguments = parser.parse_args()
    room = read_classroom(arguments.corpora, set_aside=True)
    with tempfile.TemporaryDirectory() as folder, deployed(Path(folder)) as deployment:
        asyncio.run(measure(deployment.url, room, arguments.words))


if __name__ == "__main__":
    main()

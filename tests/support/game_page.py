"""Plays the game page as a child would."""

import asyncio
from pathlib import Path

from tests.support.browser import Microphone

_BYTES_LOADED = """() => ["navigation", "resource"]
    .flatMap((type) => performance.getEntriesByType(type))
    .reduce((sum, entry) => sum + entry.transferSize, 0)"""


class GamePage:
    def __init__(self, page, microphone):
        self.page = page
        self.microphone = microphone

    @classmethod
    async def open(cls, page, path, **microphone):
        plugged = await Microphone.plug_into(page, **microphone)
        await page.add_init_script(path=Path(__file__).with_name("watch_game.js"))
        await page.goto(path)
        return cls(page, plugged)

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    async def next(self, *kinds):
        """The next "picture" (with its `word`), "outcome", or phase (with its `state`)."""
        async with asyncio.timeout(60):
            return await self.page.evaluate("kinds => nextNote(kinds)", kinds)

    async def seen(self, kind):
        return [note for note in await self.page.evaluate("seen") if note["kind"] == kind]

    async def say(self, samples):
        """Speak into the next attempt to open, or stay silent for None, and give the outcome."""
        await self.next("listening")
        if samples is not None:
            await self.microphone.play([0] * 4000 + list(samples))
        return (await self.next("outcome"))["outcome"]

    async def answer(self, samples):
        await self.button("Ring in").dispatch_event("pointerdown")
        return await self.say(samples)


async def bytes_loaded(page):
    return await page.evaluate(_BYTES_LOADED)

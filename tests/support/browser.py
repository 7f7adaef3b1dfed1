"""Pages in a real Chromium, through Playwright's async API."""

import base64
import json
from contextlib import asynccontextmanager
from pathlib import Path

import numpy as np
import pytest

from tests.support.servers import program

DESK = {"width": 1280, "height": 800}
TABLET = {"width": 1024, "height": 768}
PHONE = {"width": 390, "height": 844}
PATIENCE_MS = 30_000  # Generous, for a loaded machine.


@asynccontextmanager
async def chromium(*flags):
    from playwright.async_api import async_playwright, expect

    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(
            executable_path=program("chromium"), args=["--disable-gpu", *flags]
        )
        try:
            yield launched
        finally:
            await launched.close()


@pytest.fixture
async def browser():
    async with chromium() as launched:
        yield launched


@asynccontextmanager
async def visiting(browser, url, cookies=None, **options):
    """A blank page whose addresses are relative to `url`. `options` are `new_context`'s.

    Leaving fails if a script raised an error or broke the content policy.
    """
    defaults = {"viewport": TABLET, "reduced_motion": "reduce"}  # Animation costs much CPU.
    async with await browser.new_context(base_url=url, **defaults | options) as context:
        context.set_default_timeout(PATIENCE_MS)
        await context.add_cookies(
            [{"name": name, "value": value, "url": url} for name, value in (cookies or {}).items()]
        )
        page, faults = await context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.on(
            "console",
            lambda line: "Content Security Policy" in line.text and faults.append(line.text),
        )
        yield page
        assert not faults, faults


class Microphone:
    """Stands in for the page's microphone, and hears what a test plays at 16 kHz."""

    def __init__(self, page):
        self._page = page

    @classmethod
    async def plug_into(cls, page, rate=48_000, hiss=3e-4, echo=0.0):
        """Call before `goto`. `echo` is how loudly the page's own sounds come back."""
        script = Path(__file__).with_name("microphone.js").read_text()
        settings = json.dumps({"rate": rate, "hiss": hiss, "echo": echo})
        await page.add_init_script(f"{script}\nplugMicrophone({settings});")
        return cls(page)

    async def play(self, samples, loop=False):
        """Returns at once, with the audio clock's time at which the sound began, in seconds.

        A loop replaces the one before it.
        """
        encoded = base64.b64encode(np.asarray(samples, "<f4").tobytes()).decode()
        return await self._page.evaluate("args => playIntoMicrophone(...args)", [encoded, loop])

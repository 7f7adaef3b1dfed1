"""A guest's race in WebKit, from the first tap to the verdict."""

import sys
from pathlib import Path

import pytest

from tests.support.recordings import spoken
from tests.support.webkit import webkit

SUPPORT = Path(__file__).parents[1] / "support"
NOTE_FAULTS = """
    window.faults = [];
    for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
      addEventListener(type, (event) => faults.push(`${type} ${event.message ?? event.reason}`));
    }"""


@pytest.mark.skipif(sys.platform != "linux", reason="WebKitGTK's driver is for Linux")
@pytest.mark.parametrize("deployment", ["embedded"], indirect=True)
async def test_a_word_is_heard_and_scored_in_webkit(deployment, tmp_path):
    async with webkit(f"{deployment.url}/try?words=fish", tmp_path) as page:
        await page.run(NOTE_FAULTS)
        for script in ("voice_stream.js", "watch_game.js"):
            await page.run((SUPPORT / script).read_text())
        await page.tap("Start")
        await page.run("return nextNote(['picture'])")
        assert await page.run("return document.querySelector('.card img').naturalWidth")
        await page.tap("Ring in")
        await page.run("return nextNote(['listening'])")
        await page.run("speak(arguments[0])", (0.5 * spoken(0.25, "fish")).tolist())
        verdict = await page.run("return nextNote(['outcome'])")
        await page.screenshot(tmp_path / "verdict.png")
        assert verdict["outcome"] == "correct", f"see {tmp_path}/verdict.png"
        assert await page.run("return faults") == []

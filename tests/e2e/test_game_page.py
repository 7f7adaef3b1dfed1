"""The game page alone, shown scripted states."""

import asyncio
import re
from dataclasses import dataclass

import numpy as np
import pytest
import pytest_asyncio
from playwright.async_api import Page, expect

from tests.support.accessibility import assert_accessible
from tests.support.browser import PHONE, TABLET, Microphone, chromium, visiting
from tests.support.scripted_game import ScriptedGame, card, cue, scripted_game
from wordracer.audio.resample import RATE

pytestmark = pytest.mark.asyncio(loop_scope="module")

HISS = 0.002  # Above the stand-in microphone's own noise, and far under any sound.
ADA = {"id": "1", "name": "<b>Ada</b>", "picture": "/assets/avatars/owl.svg"}
BO = {"id": "2", "name": "Bo", "picture": "/assets/avatars/bee.svg"}


@dataclass
class Bench:
    page: Page
    game: ScriptedGame

    async def start(self, **microphone):
        self.microphone = await Microphone.plug_into(self.page, **microphone)
        await self.page.goto("/try")
        await self.button("Start").click()

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    async def hear(self, seconds):
        """Wait by the audio clock, which a busy machine may run late."""
        await self.page.evaluate("seconds => letAudioRun(seconds)", seconds)

    async def ask(self, word, **fields):
        await self.game.show("asking", card=card(word), **fields)
        await expect(self.page.get_by_text(word, exact=True)).to_be_visible()

    async def open_attempt(self, number=1, lead_counts=True, **fields):
        attempt = {"number": number, "lead_counts": lead_counts}
        await self.game.show("listening", attempt=attempt, **fields)
        return await self.game.recording(number, live_s=0.4)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    """One for all these tests, which take less time than it does to start."""
    async with chromium() as launched:
        yield launched


@pytest_asyncio.fixture(loop_scope="module")
async def bench(browser):
    async with scripted_game() as game, visiting(browser, game.url) as page:
        yield Bench(page, game)


def tone(seconds, loudness):
    return loudness * np.sin(2 * np.pi * 440 * np.arange(round(seconds * RATE)) / RATE)


def peak(*parts):
    return np.abs(np.concatenate(parts)).max(initial=0)


@pytest.mark.parametrize("rate", [44_100, 48_000])
async def test_the_lead_holds_what_was_said_since_the_picture_appeared(bench, rate):
    await bench.start(rate=rate)
    await bench.game.show("planning", round=None, card=None)
    await bench.microphone.play(tone(0.1, 0.5))
    await bench.hear(0.15)
    await bench.ask("cat")
    await bench.hear(0.05)  # The 27 ms chunk in which the picture appeared counts as the room.
    await bench.microphone.play(tone(0.1, 0.1))
    await bench.hear(0.15)
    await bench.page.keyboard.press("Space")
    await bench.game.hears(type="ring", round=1)

    room, lead, live, sent_rate = await bench.open_attempt()

    assert sent_rate == rate
    assert peak(room) == pytest.approx(0.5, abs=0.05)
    assert peak(lead) == pytest.approx(0.1, abs=0.02)
    assert np.sum(lead**2) / rate == pytest.approx(0.1 * 0.1**2 / 2, rel=0.02)  # All of it, once.
    assert peak(live) < HISS


async def test_a_tap_silences_the_robot_and_none_of_its_echo_is_sent(bench):
    await bench.start(echo=1.0)
    await bench.ask("cat", cue=cue(1, "greet"))
    talking = bench.page.locator(".robot[data-talking]")
    await expect(talking).to_be_attached()
    await bench.hear(0.5)
    await bench.button("Ring in").dispatch_event("pointerdown")
    assert not await talking.count()

    room, lead, live, _ = await bench.open_attempt()

    assert await bench.page.evaluate("loudestHeard") > 0.02
    assert len(room)
    assert 0 < peak(room, lead, live) < HISS
    assert not any(message["type"] == "cue_done" for message in bench.game.messages)


async def test_while_a_real_robot_speaks_the_page_is_mute_and_deaf(bench):
    await bench.start(echo=1.0)
    real = {"robot": "robot", "cue": cue(1, "prompt", by="robot")}
    await bench.ask("cat", **real)
    await bench.hear(0.5)
    assert await bench.page.evaluate("loudestHeard") < HISS
    await bench.button("Ring in").click()
    await bench.game.show("rung", **real)
    await bench.microphone.play(tone(0.3, 0.5))
    await bench.hear(0.25)

    room, lead, live, _ = await bench.open_attempt(lead_counts=False, robot="robot")

    assert not len(lead)
    assert peak(room, live) < HISS


async def test_the_outcome_shows_only_with_its_verdict_and_a_late_tap_is_sent(bench):
    await bench.start()
    status, buzzer = bench.page.get_by_role("status"), bench.button("Ring in")
    result = {"attempt": 1, "outcome": "unscored", "point": False}
    await bench.game.show("verdict", result=result)
    await expect(status).to_have_attribute("data-outcome", "unscored")
    await bench.open_attempt(2, lead_counts=False, result=result)
    assert await status.get_attribute("data-outcome") is None

    await bench.ask("dog", round=2)
    await expect(buzzer).to_be_enabled()
    await bench.game.show("showing", round=2, card=card("dog"))
    await expect(buzzer).to_be_disabled()
    await buzzer.click(force=True)
    await bench.game.hears(type="ring", round=2)


async def test_the_listening_button_swells_with_the_voice(bench):
    await bench.start()
    await bench.open_attempt()
    player = bench.page.locator(".player")
    await expect(player).to_have_css("--level", "0.00")
    await bench.microphone.play(tone(1, 0.5), loop=True)
    await expect(player).to_have_css("--level", "1.00")


async def test_missing_sounds_and_pictures_do_not_hold_up_the_game(bench):
    await bench.page.route("**/phrases/*", lambda route: route.fulfill(body="not a sound"))
    await bench.page.route("**/voices/*", lambda route: None)  # It never answers.
    await bench.page.route("**/pictures/*", lambda route: route.abort())
    await bench.start()
    await bench.ask("cat", cue=cue(1, "greet"))
    await bench.game.hears(type="cue_done", cue=1)
    await bench.game.show("showing", cue=cue(2, "say_word"))
    await bench.game.hears(type="cue_done", cue=2)


async def test_a_word_without_picture_or_voice_is_text_that_only_a_local_voice_says(bench):
    await bench.page.add_init_script("""
        window.SpeechSynthesisUtterance = function (text) { this.text = text; };
        speechSynthesis.getVoices = () => [
            {name: "remote", lang: "en-US", localService: false},
            {name: "local", lang: "en-GB", localService: true}];
        speechSynthesis.speak = (each) => { window.said = [each.text, each.voice.name]; each.onend(); };
    """)  # noqa: E501
    await bench.start()
    bare = {"word": "<i>idea", "picture": None, "voice": None}
    await bench.game.show("showing", card=bare, cue=cue(1, "say_word"))
    await bench.game.hears(type="cue_done", cue=1)
    await expect(bench.page.get_by_text("<i>idea")).to_be_visible()
    assert await bench.page.evaluate("said") == ["<i>idea", "local"]


async def test_the_next_picture_appears_without_the_network(bench):
    await bench.start()
    async with bench.page.expect_request_finished(lambda asked: asked.url.endswith("dog.svg")):
        await bench.game.show("showing", next=[card("dog")])
    await bench.page.route("**/pictures/*", lambda route: route.abort())
    await bench.ask("dog", round=2)
    await expect(bench.page.locator(".card img[src$='dog.svg']")).to_be_visible()


async def test_a_dropped_connection_and_a_screen_lock_both_resume_the_game(bench):
    await bench.start()
    await bench.ask("cat")
    await bench.game.socket.close(code=1012)
    await bench.ask("dog")

    await bench.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await bench.game.until(lambda: bench.game.socket.closed)
    await bench.button("Start").click()
    await bench.ask("fish")
    await bench.button("Ring in").click()
    await bench.open_attempt()

    await bench.page.evaluate("freezeAudio()")
    await expect(bench.button("Start")).to_be_visible()


async def test_a_denied_microphone_is_explained(bench):
    await bench.page.add_init_script("""navigator.mediaDevices.getUserMedia = async () => {
        throw new DOMException("", "NotAllowedError"); };""")
    await bench.page.goto("/try")
    await bench.button("Start").click()
    await expect(bench.page.get_by_role("alert")).to_contain_text("The microphone is blocked")
    await bench.button("Try again").click()
    await expect(bench.button("Start")).to_be_visible()


async def test_a_dead_microphone_is_explained_until_it_gives_sound(bench):
    await bench.start(hiss=0)
    warning = bench.page.get_by_text("The microphone gives no sound")
    await expect(warning).to_be_visible()
    await bench.microphone.play(tone(1, 0.1), loop=True)
    await expect(warning).to_be_hidden()


async def test_a_tablet_that_is_not_paired_is_sent_to_join(bench):
    bench.game.refusal = "This tablet was revoked."
    await bench.page.goto("/play")
    alert = bench.page.get_by_role("alert")
    await expect(alert).to_contain_text("This tablet was revoked.")
    await expect(alert.get_by_role("link")).to_have_attribute("href", "/join")


async def test_finished_idle_and_ended_turns_return_to_the_grid(bench):
    bench.game.children = [ADA | {"played_this_week": False}, BO | {"played_this_week": True}]
    await Microphone.plug_into(bench.page)
    await bench.page.clock.install()
    await bench.page.goto("/play")
    await expect(bench.button("has not played this week")).to_have_text(re.compile("<b>Ada</b>"))
    await assert_accessible(bench.page)

    await bench.button("Bo").click()
    await bench.game.show("finished")
    await bench.game.socket.close(code=4000)
    await expect(bench.button("Play again")).to_be_visible()
    await bench.page.clock.fast_forward(10_000)

    await bench.button("Bo").click()
    await bench.game.show("paused")
    await expect(bench.button("Start")).to_be_visible()
    await bench.page.clock.fast_forward(10_000)

    await bench.button("Bo").click()
    await bench.ask("cat")
    await bench.button("Hold to end").dispatch_event("pointerdown")
    await expect(bench.button("Ada")).to_be_visible()
    await bench.game.until(lambda: bench.game.socket.closed)


async def test_the_game_is_accessible_and_fits_tablets_and_phones_held_either_way(bench):
    await bench.start()
    await bench.ask("butterfly")
    await assert_accessible(bench.page)
    for upright in (TABLET, PHONE):
        for width, height in (upright.values(), reversed(upright.values())):
            await bench.page.set_viewport_size({"width": width, "height": height})
            parts = (".track", ".card", ".buzzer", ".robot", "[role=status]")
            boxes = await asyncio.gather(*(bench.page.locator(p).bounding_box() for p in parts))
            for box in boxes:
                assert 0 <= box["x"] < box["x"] + box["width"] <= width
                assert 0 <= box["y"] < box["y"] + box["height"] < height
            assert boxes[2]["width"] > 120

"""Whole games in Chromium: from the microphone to the verdict, the model and the next word."""

import asyncio
import os
import random
import wave

import numpy as np
import pytest
import sqlalchemy as sa
from playwright.async_api import expect

from tests.support.browser import TABLET, chromium, visiting
from tests.support.classroom import classroom
from tests.support.game_page import GamePage, bytes_loaded
from tests.support.records import assign_clear_words, evidence_of
from wordracer.audio.decode import decode
from wordracer.audio.resample import RATE
from wordracer.evaluation.speechocean import cut_words, read_sentences
from wordracer.game.rules import GUEST_RACE
from wordracer.lexicon.assets import voice
from wordracer.students.registry import load_model
from wordracer_services.store.tables.play import games, rounds

WORDS = ("fish", "cow", "cake", "bus", "house")
CHILD = "1418"  # A seven-year-old of speechocean762, whom the scorer never saw.
TRY = f"/try?words={','.join(WORDS)}"

embedded = pytest.mark.parametrize("deployment", ["embedded"], indirect=True)


def prompt(word):
    return 0.5 * decode(voice(word))


@pytest.fixture(scope="session")
def recordings(request):
    """A real child's words where the corpora are at hand, and else the robot's own."""
    if not os.environ.get("WORDRACER_CORPORA"):
        return {word: prompt(word) for word in WORDS}
    cuts = cut_words(read_sentences(request.getfixturevalue("corpora")), [CHILD])
    return {cut.word.word: cut.samples for cut in cuts if cut.word.accuracy == 1}


def rounds_of(connection, child_id):
    played = sa.select(rounds).join(games).where(games.c.child_id == child_id)
    return connection.execute(played.order_by(rounds.c.number)).all()


async def test_a_guest_plays_a_whole_race_with_the_speaker_echoing(deployment, browser, recordings):
    async with visiting(browser, deployment.url) as page:
        game = await GamePage.open(page, TRY, rate=44_100, echo=0.5)
        await game.button("Start").click()

        assert (await game.next("picture"))["word"] == "fish"
        assert await game.answer(recordings["fish"]) == "correct"
        assert (await game.next("picture"))["word"] == "cow"
        assert await game.answer(recordings["fish"]) in ("incorrect", "other_word")
        for number in range(3, GUEST_RACE.max_rounds + 1):
            word = (await game.next("picture"))["word"]
            if number == 4:
                assert await game.answer(None) == "unscored"
                assert await game.say(recordings[word]) == "correct"
            elif number not in GUEST_RACE.robot_rounds:
                assert await game.answer(recordings[word]) == "correct"

        await expect(page.get_by_role("status")).to_have_text("You won!")
        await expect(page.locator(".points")).to_have_text(["6", "3"])
        await game.button("Play again").click()
        assert (await game.next("picture"))["round"] == 1


async def test_a_childs_answers_change_their_model_and_silence_does_not(deployment, browser):
    room = classroom(deployment, "Ada", "Bo")
    ada = room.children[0]
    deployment.query(assign_clear_words, room.id)
    async with visiting(browser, deployment.url, room.tablet_cookies) as page:
        game = await GamePage.open(page, "/play")
        await expect(game.button("has not played")).to_have_count(2)
        await game.button("Ada").click()
        first = (await game.next("picture"))["word"]
        assert await game.answer(prompt(first)) == "correct"

        await game.next("picture")
        assert [await game.answer(None), await game.say(None)] == ["unscored"] * 2

        third = (await game.next("picture"))["word"]
        wrong = "fish" if third != "fish" else "monkey"
        assert await game.answer(prompt(wrong)) in ("incorrect", "other_word")

        await page.reload()
        await game.button("Start").click()
        assert (await game.next("picture"))["round"] == 4
        await expect(page.locator(".points").first).to_have_text("1")
        await game.button("Hold to end").dispatch_event("pointerdown")
        await expect(game.button("has not played")).to_have_text("Bo")

    evidence, played = deployment.query(evidence_of, ada), deployment.query(rounds_of, ada)
    assert [each.turn for each in played[:3]] == ["right", "unscored", "missed"]
    assert [each.word for each in evidence if each.kind == "said"] == [first, third]
    # The words after the first were chosen from a belief that held the answer to it.
    assert played[0].evidence_count in (0, None)
    assert any(each.evidence_count for each in played[1:])
    model = load_model()
    before, after = (
        model.believe(model.update(model.start(), known), [first], evidence[0].at_s)
        for known in ([], evidence[:1])
    )
    assert after.mean[0] > before.mean[0]


@embedded
async def test_drumming_on_the_whole_screen_gives_one_verdict_a_round(
    deployment, browser, recordings
):
    async def drum(page):
        buzzer, rng = None, random.Random(0)
        while True:
            buzzer = buzzer or await page.locator(".buzzer").bounding_box()
            box = buzzer if buzzer and rng.random() < 0.4 else {"x": 0, "y": 0, **TABLET}
            x, y = (box["x"] + rng.random() * box["width"], box["y"] + rng.random() * box["height"])
            await asyncio.gather(page.touchscreen.tap(x, y), asyncio.sleep(0.1))

    async with visiting(browser, deployment.url, has_touch=True) as page:
        game = await GamePage.open(page, TRY)
        await game.button("Start").click()
        drumming = asyncio.create_task(drum(page))
        while (note := await game.next("listening", "finished"))["kind"] == "listening":
            await game.microphone.play(recordings[note["state"]["card"]["word"]])
        assert drumming.cancel()

        # An unscored attempt is no verdict, and is followed by a second try in the same round.
        outcomes = await game.seen("outcome")
        judged = [each["round"] for each in outcomes if each["outcome"] != "unscored"]
        assert len(judged) == len(set(judged)) >= 7
        assert sum(note["state"]["points"].values()) <= GUEST_RACE.max_rounds
        assert page.url == deployment.url + TRY
        assert await page.evaluate("[visualViewport.scale, scrollY, `${getSelection()}`]") == [
            1,
            0,
            "",
        ]


@embedded
async def test_chromiums_own_microphone_is_heard_on_a_light_page(deployment, tmp_path):
    samples = np.pad(prompt("monkey"), RATE)
    samples += np.random.default_rng(0).normal(0, 3e-4, len(samples))
    with wave.open(str(tmp_path / "monkey.wav"), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    flags = (
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={tmp_path / 'monkey.wav'}",
    )
    async with (
        chromium(*flags) as browser,
        visiting(browser, deployment.url, reduced_motion="no-preference") as page,
    ):
        await page.goto("/try?words=monkey")
        await page.get_by_role("button", name="Start").click()
        # The file loops, so a tap may cut into the word, and a busy machine may drop samples.
        status = page.get_by_role("status")
        for _ in range(5):
            await page.get_by_role("button", name="Ring in").click()
            outcome = await status.and_(page.locator("[data-outcome]")).get_attribute(
                "data-outcome"
            )
            if outcome == "correct":
                break
        assert outcome == "correct"
        assert await bytes_loaded(page) < 400_000

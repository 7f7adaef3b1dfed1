"""Each activity, from the teacher's click to the end of the child's game, in Chromium."""

from contextlib import asynccontextmanager

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.support.accessibility import assert_accessible
from tests.support.browser import DESK, PHONE, chromium, visiting
from tests.support.classroom import classroom
from tests.support.curriculum import image
from tests.support.game_page import GamePage
from tests.support.recordings import encoded, spoken
from tests.support.records import evidence_of

pytestmark = [
    pytest.mark.asyncio(loop_scope="module"),
    pytest.mark.parametrize("deployment", ["embedded"], indirect=True),
]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with chromium() as launched:
        yield launched


class Lesson:
    def __init__(self, browser, deployment, room, page):
        self.browser, self.deployment, self.room, self.page = browser, deployment, room, page
        self.child = f"/children/{room.children[0]}"

    async def click(self, name):
        await self.page.get_by_role("button", name=name, exact=True).click()

    async def assign(self, kind, words, **limits):
        await self.page.goto(f"{self.child}/activities")
        await self.page.get_by_text("Choose the activity, words and limits").click()
        await self.page.locator(f"[type=radio][value={kind}]").check()
        await self.page.locator("select[name=source]").select_option("typed")
        await self.page.get_by_label("The words, with commas").fill(words)
        for name, limit in limits.items():
            await self.page.locator(f".assign [name={name}]").fill(str(limit))
        await self.click("Assign")
        await expect(self.page.get_by_role("status")).to_contain_text("Assigned")

    @asynccontextmanager
    async def tablet(self, **microphone):
        async with visiting(self.browser, self.deployment.url, self.room.tablet_cookies) as page:
            game = await GamePage.open(page, "/play", **microphone)
            await game.button("Ada").click()
            yield game

    def evidence(self):
        found = self.deployment.query(evidence_of, self.room.children[0])
        return [(each.word, each.kind, round(each.score)) for each in found]


@pytest_asyncio.fixture(loop_scope="module")
async def lesson(browser, deployment):
    room = classroom(deployment, "Ada")
    async with visiting(browser, deployment.url, room.teacher_cookies, viewport=DESK) as page:
        yield Lesson(browser, deployment, room, page)


async def looks_right(page):
    await page.set_viewport_size(PHONE)
    await assert_accessible(page)
    await page.set_viewport_size(DESK)


async def name_picture(game):
    word = (await game.next("picture"))["word"]
    return word, await game.answer(0.5 * spoken(word))


async def test_practice_teaches_the_game_records_nothing_and_leads_to_the_race(lesson):
    await lesson.page.goto(f"/classes/{lesson.room.id}/activities")
    await lesson.click("Practice")
    async with lesson.tablet() as game:
        for number in range(1, 8):
            if number in (4, 5, 7):
                await game.next("showing")
            else:
                await name_picture(game)
        await game.button("Play again").click()
        await game.next("finished")
        assert (await game.next("asking"))["state"]["activity"] == "race"
    assert lesson.evidence() == []
    await lesson.page.reload()
    await lesson.page.get_by_text("Choose the activity, words and limits").click()
    await lesson.page.get_by_text("Target sounds and probe words").click()
    await expect(lesson.page.get_by_text("1 done")).to_be_visible()
    await looks_right(lesson.page)


async def test_a_list_with_the_classs_own_picture_stops_and_resumes(lesson):
    await lesson.page.goto(f"/classes/{lesson.room.id}/own-words")
    await lesson.page.get_by_label("Paste the words").fill("Fish\nCow\nzzyzxq\nidea")
    photo = {"name": "cow.png", "mimeType": "image/png", "buffer": image()}
    sound = {"name": "cow.wav", "mimeType": "audio/wav", "buffer": encoded(spoken("cow"))}
    await lesson.page.get_by_label("Files").set_input_files([photo, sound])
    await looks_right(lesson.page)
    await lesson.click("Add words")
    await expect(lesson.page.get_by_text("No picture, so not asked: zzyzxq, idea")).to_be_visible()
    await looks_right(lesson.page)
    await lesson.page.get_by_role("link", name="cow").click()
    await looks_right(lesson.page)
    await lesson.assign("list", "fish, idea, cow")
    await expect(lesson.page.get_by_text("Left out (no picture): idea").first).to_be_visible()

    async with lesson.tablet() as game:
        assert await name_picture(game) == ("fish", "correct")
        await expect(game.page.locator(".robot")).to_be_hidden()
    async with lesson.tablet() as game:
        assert await name_picture(game) == ("cow", "correct")
        await expect(game.page.get_by_role("status")).to_have_text("All done!")
        assert await game.page.locator(".card img").evaluate("image => image.naturalWidth") == 640
    assert lesson.evidence() == [("fish", "said", 1), ("cow", "said", 1)]


async def test_a_drill_repeats_its_words_and_replays_the_last_attempt(lesson):
    await lesson.assign("drill", "cake, cow", rounds=3)
    async with lesson.tablet(echo=1.0) as game:
        assert await name_picture(game) == ("cake", "correct")
        assert (await game.next("picture"))["word"] == "cow"
        await game.page.evaluate("letAudioRun(0.3).then(() => { loudestHeard = 0; })")
        await game.button("Hear yourself").click()
        await expect(game.page.locator(".replay[data-playing]")).to_be_attached()
        await expect(game.page.locator(".replay:not([data-playing])")).to_be_attached()
        assert await game.page.evaluate("loudestHeard") > 0.1
        assert await game.answer(0.5 * spoken("cow")) == "correct"
        assert await name_picture(game) == ("cake", "correct")
        await expect(game.button("Play again")).to_be_visible()
        await expect(game.button("Hear yourself")).to_be_hidden()


@pytest.mark.parametrize("kind", ["check", "fixed_check"])
async def test_a_picture_check_is_played_by_ear_and_touch(lesson, kind):
    await lesson.assign(kind, "fish, cow")
    async with lesson.tablet() as game:
        pictures = game.page.get_by_role("group", name="Pictures")
        right = (await game.next("picture"))["word"]
        await expect(pictures.locator("img")).to_have_count(4)
        await expect(pictures).to_have_text("")
        await pictures.get_by_role("button", name=right, exact=True).click()
        wrong = (await game.next("picture"))["word"]
        await pictures.locator(f"button:not([aria-label={wrong}])").first.click()
        await expect(game.page.get_by_role("status")).to_have_text("All done!")
        assert not await game.page.evaluate("microphoneOpened")
    assert {right, wrong} == {"fish", "cow"}
    assert lesson.evidence() == [(right, "chose", 1), (wrong, "chose", 0)]


async def test_a_story_leads_in_one_click_to_a_race_on_related_words(lesson):
    await lesson.page.goto(f"{lesson.child}/stories")
    story = "We went to the beach. I saw two crabs and a whale, and we built castles with buckets."
    await lesson.page.get_by_label("The story").fill(story)
    await lesson.click("Find the words")
    to_teach = lesson.page.locator("section", has_text="Teach next").locator("strong")
    await expect(to_teach.first).to_be_visible()
    words = await to_teach.all_inner_texts()
    await looks_right(lesson.page)
    await lesson.click("Race these next turn")
    await expect(lesson.page.get_by_role("status")).to_contain_text("Assigned")
    async with lesson.tablet() as game:
        word, _ = await name_picture(game)
    assert word in words
    assert ("crab", "used", 1) in lesson.evidence()

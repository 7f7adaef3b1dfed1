"""The demo and its reports in Chromium, with axe-core on every page."""

import re

import pytest
from playwright.async_api import expect

from tests.support.accessibility import assert_accessible
from tests.support.browser import DESK, PHONE, visiting
from tests.support.classroom import classroom
from tests.support.deployment import deployed
from tests.support.records import evidence_of
from tests.support.reports import play, said
from wordracer.errors import WordRacerError
from wordracer.students.evidence import Sound
from wordracer_services.cli.demo import demo_school
from wordracer_services.game_controller import service as game_controller
from wordracer_services.runtime.settings import Settings


async def follow(page, name):
    """Opens a link, and checks the whole page that it leads to."""
    async with page.expect_navigation():
        await page.get_by_role("link", name=name, exact=isinstance(name, str)).first.click()
    await expect(page.get_by_text("Still working out")).to_have_count(0)
    await expect(page.get_by_text("This is a demo")).to_be_visible()
    await assert_accessible(page)


async def test_the_demo_opens_on_a_simulated_class_and_leaves_no_record(tmp_path, browser):
    with deployed(tmp_path, demo=True) as started:
        async with visiting(browser, started.url, viewport=PHONE) as page:
            await page.goto("/classes/demo/next")
            await expect(page).to_have_url(re.compile("/sign-in"))
            await page.goto(re.search(r"http\S+/welcome/\S+", started.logs)[0])
            await page.get_by_label("Your name").fill("Visitor")
            await page.get_by_label("Username").fill("visitor")
            await page.get_by_label("Choose a password").fill("purple tractor sings")
            await page.get_by_role("button", name="Create account").click()
            for heading in ("Words for the whole class", "“k” as in key", "Small groups for words"):
                await expect(page.get_by_role("heading", name=heading)).to_be_visible()
            await assert_accessible(page)
            for link in (
                *("Live", "Words", "Sounds", "Apple", "Page for the family", "Sounds", "Words"),
                *("Listen and mark", "Games", re.compile(r"\d:\d\d"), re.compile("^Change")),
            ):
                await follow(page, link)
        assert started.stop() == [0]
    assert not list(tmp_path.rglob("*.db"))


def test_the_demo_refuses_a_real_database(tmp_path):
    settings = Settings(tmp_path, database=f"sqlite:///{tmp_path}/real.db")
    with pytest.raises(WordRacerError, match="apart from real data"), demo_school(settings):
        pass


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
async def test_a_teacher_follows_pauses_and_corrects_a_game_by_keyboard(site, browser):
    room = classroom(site, "Ada")
    async with (
        game_controller.run(site.bus, site.database),
        visiting(browser, site.url, room.teacher_cookies, viewport=DESK) as page,
    ):
        await page.goto(f"/classes/{room.id}/live")
        await page.get_by_role("link", name="Ada").focus()
        site.query(play, room.children[0], said("cat"))
        await expect(page.get_by_role("button", name="Pause Ada")).to_be_visible()
        await expect(page.get_by_role("link", name="Ada", exact=True)).to_be_focused()
        await page.get_by_role("button", name="Pause Ada").press("Enter")
        await expect(page.get_by_text("Paused by an adult")).to_be_visible()
        await assert_accessible(page)

        await page.get_by_role("link", name="Follow Ada").press("Enter")
        await page.get_by_role("link", name="Change the verdict of round 1").press("Enter")
        await page.get_by_role("checkbox", name="k was wrong").press("Space")
        await page.get_by_label("What was heard for k").select_option("T")
        await page.get_by_role("button", name="Save my marks").press("Enter")
        await expect(page.get_by_text("k → t")).to_be_visible()
        await page.get_by_role("button", name="Stop Ada").press("Enter")
        await expect(page.get_by_text("Finished")).to_be_visible()
    assert site.query(evidence_of, room.children[0])[0].sounds[0] == Sound("K", 0, "T")

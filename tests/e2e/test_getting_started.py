"""From the first start to a child's report, in Chromium, with axe-core on every page."""

import re

import pytest
from playwright.async_api import expect

from tests.support.accessibility import assert_accessible
from tests.support.browser import DESK, PHONE, Microphone, visiting
from tests.support.classroom import add_classroom, classroom
from tests.support.deployment import deployed
from tests.support.game_page import GamePage
from tests.support.records import add_class, assign_clear_words
from wordracer.audio.decode import decode
from wordracer.lexicon.assets import voice
from wordracer_services.cli.hosting import host
from wordracer_services.runtime.settings import Settings
from wordracer_services.store.database import Database

NAMES = """Ada Lee; Ben Roy; Ben Roy; Núñez, Camila; Dev Shah; Eli Cohen; Fatima Ali; Gus Berg;
Hana Ito; Isla Reid; Jamal Cole; Kai Wong; Lena Fox; Mateo Ruiz; Nia Obi; Omar Aziz; Priya Rao;
Quinn Day; Rosa Vega; Sam O'Neil; Tariq Bey; Uma Das; Vera Kim; Wren Ash; Zoë Marsh"""
PASSWORD = "purple tractor sings"

on_sqlite = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def press(page, name, role="button"):
    """Checks the page that it leads to."""
    async with page.expect_navigation():
        await page.get_by_role(role, name=name).first.click()
    await assert_accessible(page)


async def test_a_teacher_goes_from_the_first_start_to_a_childs_report(tmp_path, browser):
    with deployed(tmp_path) as started:
        async with (
            visiting(browser, started.url, viewport=DESK) as page,
            visiting(browser, started.url) as tablet,
        ):
            await page.goto(re.search(r"http\S+/welcome/\S+", started.logs)[0])
            await assert_accessible(page)
            await page.get_by_label("Your name").fill("Ms Rivera")
            await page.get_by_label("Username").fill("rivera")
            await page.get_by_label("Choose a password").fill(PASSWORD)
            await press(page, "Create account")
            await page.get_by_label("Class name").fill("Sunflowers")
            await press(page, "Create class")
            await page.get_by_label("Paste the names").fill(re.sub(r";\s", "\n", NAMES))
            await press(page, "Preview")
            await press(page, "Save the list")
            await expect(page.get_by_text("0 of 25 children played this week")).to_be_visible()
            class_page = page.url
            started.query(assign_clear_words, class_page.rsplit("/", 1)[1])

            await page.get_by_role("button", name="Play on this device").click()
            await expect(page.get_by_role("button", name="has not played")).to_have_count(25)
            await page.go_back()
            await page.get_by_label("Username").fill("rivera")
            await page.get_by_label("Password").fill(PASSWORD)
            await press(page, "Sign in")
            assert page.url == class_page

            cookies = await page.context.cookies()
            await tablet.context.add_cookies([c for c in cookies if "tablet" in c["name"]])
            game = await GamePage.open(tablet, "/play")
            await game.button("Camila Núñez").click()
            word = (await game.next("picture"))["word"]
            assert await game.answer(0.5 * decode(voice(word))) == "correct"
            await tablet.close()

            await page.reload()
            await expect(page.get_by_text("1 of 25 children played this week")).to_be_visible()
            await press(page, "Camila Núñez", "link")
            await expect(page.get_by_role("heading", level=1)).to_have_text("Camila Núñez")
            await expect(page.get_by_text("1different word named")).to_be_visible()
            await expect(page.get_by_text("a rough guess, with 1 word asked")).to_be_visible()
        assert not re.search(f"Camila|rivera|{PASSWORD}", started.logs)


@on_sqlite
async def test_the_join_page_names_each_fix_in_turn_and_then_joins(site, browser):
    room = classroom(site, "Ada")
    code = await site.visitor(room.teacher_cookies).submit(f"/classes/{room.id}/tablets/code")
    link = re.search(r"/join/[\w-]+", code)[0]
    async with visiting(browser, site.url, viewport=PHONE) as page:
        await page.add_init_script(
            "globalThis.WebSocket = class { close() {} set onclose(f) { f(); } }"
        )
        await page.goto(link)
        await button(page, "Check this tablet").click()
        await expect(page.locator("#socket")).to_contain_text("blocks WebSockets")
    async with visiting(browser, site.url, viewport=PHONE) as page:
        await page.goto(link)
        await button(page, "Check this tablet").click()
        await expect(page.locator("#microphone")).to_contain_text("Needs a fix")
        await assert_accessible(page)

        await Microphone.plug_into(page, hiss=0.1)
        await page.reload()
        await button(page, "Check this tablet").click()
        await expect(page.locator("#noise")).to_contain_text("Find a quieter spot")
    async with visiting(browser, site.url, viewport=PHONE) as page:
        microphone = await Microphone.plug_into(page)
        await page.goto(link)
        await button(page, "Check this tablet").click()
        await expect(page.locator("#microphone")).to_contain_text("Now say")
        await microphone.play(0.5 * decode(voice("yellow")), loop=True)
        await button(page, "Join the class").click()
        await expect(page.get_by_role("button", name="Ada")).to_be_visible()


@on_sqlite
async def test_the_other_pages_of_setting_up_are_accessible_on_a_phone(site, browser):
    room = classroom(site, "Ada", "A" * 100)
    site.query(add_class, "Owls")
    home = f"/classes/{room.id}"
    async with visiting(browser, site.url, room.administrator_cookies, viewport=PHONE) as page:
        for path in (
            *("/", "/account", "/staff", f"/staff/{room.teacher_id}", "/roster", "/join", "/lost"),
            *(
                home,
                f"{home}/settings",
                f"/children/{room.children[1]}/settings",
                f"{home}/tablets",
            ),
        ):
            await page.goto(path)
            await assert_accessible(page)


async def test_the_set_up_page_sees_when_a_tablet_trusts_the_certificate(tmp_path, browser):
    settings = Settings(tmp_path, "0.0.0.0", 0, address="127.0.0.1")
    async with host(settings, ["gateway", "game-controller"]) as port:
        with Database(settings.database_url) as database:
            room = await database.write(add_classroom)
        url, trusting = f"http://127.0.0.1:{port}", {"ignore_https_errors": True}
        async with visiting(browser, url, room.teacher_cookies, viewport=PHONE, **trusting) as page:
            await page.goto(f"/classes/{room.id}/tablets")
            await press(page, "Show the code")
            await expect(page.get_by_role("img", name="QR code")).to_have_count(2)
            await expect(page.locator("#join-link")).to_contain_text("https://127.0.0.1:")
            await page.goto("/setup")
            await expect(page.get_by_role("status")).to_contain_text("This tablet is ready")
            await assert_accessible(page)

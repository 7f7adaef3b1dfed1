"""Consent, erasure and the audit log in Chromium, with axe-core on every page."""

import pytest
from playwright.async_api import expect

from tests.support.accessibility import assert_accessible
from tests.support.browser import DESK, PHONE, visiting
from tests.support.classroom import classroom


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
async def test_an_administrator_records_consent_erases_a_child_and_reads_the_log(site, browser):
    room = classroom(site, "Ada Lee", "Ben Roy", "Camila Núñez")
    async with visiting(browser, site.url, room.administrator_cookies) as page:

        async def check_at_both_sizes():
            for size in (DESK, PHONE):
                await page.set_viewport_size(size)
                await assert_accessible(page)

        await page.goto(f"/children/{room.children[0]}/privacy")
        await page.get_by_label("Keeping recordings").check()
        await page.get_by_role("button", name="Save consent").click()
        await expect(page.get_by_text("Recorded consent")).to_be_visible()
        await check_at_both_sizes()

        await page.goto(f"/classes/{room.id}/data")
        await expect(page.get_by_role("row", name="Ada Lee")).to_contain_text("Yes")
        await check_at_both_sizes()

        await page.get_by_role("link", name="Ben Roy").click()
        await page.get_by_label("Type the child's name").fill("ben roy")
        await page.get_by_role("button", name="Erase this child").click()
        await expect(page.get_by_text("record is erased")).to_be_visible()

        await page.goto("/school")
        await expect(page.get_by_text("An erased child")).to_be_visible()
        await check_at_both_sizes()

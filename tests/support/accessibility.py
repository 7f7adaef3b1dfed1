"""Runs axe-core on a page in the browser."""

from axe_playwright_python.base import AXE_SCRIPT

_RUN = """async () => (await axe.run()).violations.flatMap(
    ({id, nodes}) => nodes.map(({html, failureSummary}) => `${id}: ${html} ${failureSummary}`))"""
_OVERFLOWS = "document.documentElement.scrollWidth > document.documentElement.clientWidth"


async def assert_accessible(page):
    """No rule of axe-core is broken, and the page does not scroll sideways."""
    await page.evaluate(AXE_SCRIPT)
    violations = await page.evaluate(_RUN)
    assert not violations, "\n".join([page.url, *violations])
    assert not await page.evaluate(_OVERFLOWS), f"{page.url} is wider than its window"

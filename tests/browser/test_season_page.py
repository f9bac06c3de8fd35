"""The sample campaign's season page, in the system's Chromium."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import sync_playwright

from bot.practice.backstory import CAMPAIGN, seat
from bot.practice.simulation import open_server
from tests.browser.page import QUIET, chromium


async def exported():
    async with open_server(CAMPAIGN) as server:
        cast = await seat(server)
        shown = await cast.milo.slash(server.channel, "season show")
        # Had the backstory ended anywhere but at today's sheet, a fourth episode would be charted.
        assert "Milo Tran in Episodes 1 to 3" in shown.response.content
        [page] = (await cast.wren.slash(server.channel, "season export")).response.attachments
        return server._env.backend.cdn.get(page.url)


def test_the_page_tells_three_episodes_and_fits_a_phone_with_nothing_from_outside(tmp_path):
    with ThreadPoolExecutor() as apart:
        (file := tmp_path / "season.html").write_bytes(apart.submit(asyncio.run, exported()).result())
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=QUIET)
        page, asked = browser.new_page(viewport={"width": 320, "height": 640}), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(file.as_uri())
        assert asked == [file.as_uri()]
        titles = page.locator(".episode h3").all_inner_texts()
        assert titles == ["The Night the Sky Fell", "Homecoming", "What the Quarry Keeps"]
        assert page.locator(".speech").first.is_hidden()
        page.locator(".script summary").first.click()
        assert "Let go of the wheel" in page.locator(".speech").first.inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert page.locator("img").evaluate_all("all => all.filter(each => each.naturalWidth).length") == 5

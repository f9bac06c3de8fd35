"""The reference episode as a bystander reads it on a phone. TAGSCENE_PICTURES keeps it as one picture."""

import asyncio
import os
import re
from pathlib import Path

from bot.practice.simulation import open_server
from tests.benchmarks import episode
from tests.browser.page import chromium, open_page

# Text on one line has boxes that overlap, whatever its size or weight.
COUNT_LINES = """content => {
    const walker = document.createTreeWalker(content, NodeFilter.SHOW_TEXT), range = new Range(), boxes = [];
    while (walker.nextNode()) {
        range.selectNode(walker.currentNode);
        if (walker.currentNode.data.trim()) boxes.push(...range.getClientRects());
    }
    let lines = 0, bottom = -Infinity;
    for (const box of boxes.sort((a, b) => a.top - b.top))
        if (box.top + box.height / 2 > bottom) [lines, bottom] = [lines + 1, box.bottom];
    return lines;
}"""


def count_lines(address):
    with open_page(address, 390, 7000) as table:
        if folder := os.environ.get("TAGSCENE_PICTURES"):
            table.channel.screenshot(path=Path(folder, "episode.png"))
        return [each.evaluate(COUNT_LINES) for each in table.channel.locator(".message-content").all()]


async def test_an_ordinary_roll_takes_six_lines_at_most_and_one_row_of_buttons():
    chromium()
    played = await episode.play()
    async with open_server("Harrow Falls") as server:
        members = {at: server.join(name) for at, name in played["members"].items()}
        backend = server._env.backend
        for post in played["posts"]:
            text = re.sub(r"<@(\d+)>", lambda found: members[found[1]].mention, post["text"])
            backend.create_message(server.channel.id, backend.bot_user.id, text, components=post["rows"])
        async with server.page([server.join("Bystander")], None) as page:
            counts = await asyncio.to_thread(count_lines, page.url)
    rolls = [
        (post, count)
        for post, count in zip(played["posts"], counts, strict=True)
        if "**Total" in post["text"]
    ]
    # An ordinary roll quotes no statement, and has had nothing added.
    ordinary = [
        count
        for post, count in rolls
        if post["text"].count("\n") == 2 and not re.search("challenges|tries", post["text"])
    ]
    print(f"Lines on the screen: ordinary rolls {ordinary}, all rolls {[count for _, count in rolls]}")
    assert ordinary and max(ordinary) <= 6 and all(len(post["rows"]) <= 1 for post, _ in rolls)

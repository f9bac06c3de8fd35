import re
from pathlib import Path

from discord.app_commands import Command

from bot.features.table.views.help import PAGES

DOCS = Path(__file__).parents[3] / "docs"


def unknown(table, text):
    """The `/commands option:value` in a text that the bot does not have."""
    commands = {c.qualified_name: c for c in table.bot.tree.walk_commands() if isinstance(c, Command)}
    wrong = []
    for typed in re.findall(r"`/([^`]+)`", text):
        command = commands.get(re.sub(r" \w+:.*", "", typed))
        if not command or set(re.findall(r" (\w+):", typed)) - {p.display_name for p in command.parameters}:
            wrong.append(typed)
    return wrong


async def test_help_needs_no_campaign_and_names_only_real_commands(table):
    index = await table.outsider.slash("help")
    assert index.private and not unknown(table, index.text)
    assert re.findall(r"\((\w+)\)", index.text) == list(PAGES)
    assert "/tagscene" in await table.outsider.select(index, "Play a Tag Scene")
    for topic in PAGES:
        page = await table.outsider.slash("help", topic=topic)
        assert page.private and len(page.messages) == 1 and "`/" in page.text
        assert not unknown(table, page.text)

    assert unknown(table, "`/undo lead:Kit`, `/oops`, `/undo all:True`") == ["oops", "undo all:True"]
    for name in ("gm-guide.md", "privacy.md"):
        assert not unknown(table, (DOCS / name).read_text(encoding="utf-8"))

import gzip
import re
from datetime import UTC, datetime

from bot.features.history import views as history_views
from bot.storage.ledger import LedgerEntry
from engine.campaign.state import Campaign


def numbers(page):
    return [int(number) for number in re.findall(r"^\*\*#(\d+)\*\*", page.text, re.MULTILINE)]


def filed(reply):
    (data,) = reply.attachments.values()
    return data.decode()


async def test_history_pages_both_ways_without_a_gap_while_play_goes_on(table):
    await table.begin(leads=1)
    ann = table.ann
    for _ in range(16):
        await ann.slash("roll", dice="d6")
    page = await ann.slash("history")
    assert page.private and numbers(page) == list(range(18, 10, -1))
    assert page.buttons == ["Older", "Whole history as a file"]

    await ann.slash("roll", dice="d6")
    await table.restart()
    await ann.click(page, "Older")
    assert numbers(page) == list(range(10, 2, -1))
    await ann.click(page, "Older")
    assert numbers(page) == [2, 1] and "Harvest Moon has begun" in page and "Older" not in page.buttons

    seen = []
    while "Newer" in page.buttons:
        await ann.click(page, "Newer")
        seen += numbers(page)[::-1]
    assert seen == list(range(3, 20)) and "Older" in page.buttons


async def test_history_shows_the_dice_and_can_be_one_leads_alone_on_the_page_and_in_the_file(table):
    await table.begin(leads=2)
    ann, ben = table.ann, table.ben
    table.script(9, 5)
    await ann.slash("roll", dice="love, genius")
    await ben.slash("growth add", die="d12")
    await ben.slash("lead edit", name="Theo *Quick* Park")

    everyone = await table.outsider.slash("history")
    assert "Love d10: 9" in everyone and "Total 14" in everyone and ann.mention in everyone
    assert "Theo *Quick* Park" in await ann.autocomplete("history", "lead", "theo")
    theo = await ann.slash("history", lead="theo *quick* park")
    assert numbers(theo) == [6, 5, 3] and "Growth Pool gains a d12" in theo

    file = await ann.click(theo, "as a file")
    assert file.private and list(file.attachments) == ["theo-quick-park-history.txt"]
    assert re.findall(r"^#(\d+) ", filed(file), re.MULTILINE) == ["3", "5", "6"]
    assert "Theo Park is now called Theo *Quick* Park" in filed(file)

    whole = filed(await ann.slash("history", file=True))
    assert "#4 2026-01-01 00:00 UTC by Ann\nMara Voss rolls.\nTotal 14\n- Love d10: 9" in whole
    assert "Ann plays Mara Voss" in whole and "Gail is a GM" in whole and not re.search(r"[0-9]{12}", whole)

    await ann.refused("history", "Mara Voss", lead="Mara Vos")
    await ben.slash("lead delete")
    await table.refused(ann.click(theo, "as a file"), "no longer in the campaign")


async def test_a_long_entry_is_cut_on_the_page_and_whole_in_the_file(table):
    await table.begin(leads=1)
    await table.ann.slash("trait edit", trait="Love", text="old " * 124 + "end")
    await table.ann.slash("trait edit", trait="Love", text="new " * 124 + "end")
    page = await table.ann.slash("history")
    assert numbers(page)[0] == 4 and "The file has the rest" in page and page.text.count("old end") == 1
    assert filed(await table.ann.slash("history", file=True)).count("old end") == 2


async def test_a_secret_roll_reaches_the_history_only_when_revealed(table):
    await table.begin(leads=1)
    table.script(9, 8)
    stub = await table.ann.slash("roll", dice="love, genius", secret=True)
    assert "Total" not in await table.gm.slash("history")
    assert "Total" not in filed(await table.gm.slash("history", file=True))
    await table.ann.click(stub, "Reveal")
    assert "Total 17" in await table.gm.slash("history")


def test_a_history_too_big_to_send_is_packed_and_then_loses_its_oldest_entries():
    at = datetime(2026, 1, 1, tzinfo=UTC)
    entries = [LedgerEntry(number, at, None, f"Roll {number**7} <t:0:R>", False) for number in range(1, 401)]

    packed = history_views.render_file(Campaign("Long"), 0, entries, 10_000, {})
    text = gzip.decompress(packed.files[0].data).decode()
    assert packed.files[0].name == "long-history.txt.gz" and text.count("1970-01-01 00:00 UTC") == 400

    halved = history_views.render_file(Campaign("Long"), 0, entries, len(packed.files[0].data) - 1, {})
    assert "from entry #201 on" in halved.text and "#400 " in gzip.decompress(halved.files[0].data).decode()


async def test_a_contest_is_in_the_history_of_both_sides(table):
    await table.begin(leads=2)
    await table.ann.slash("contest", opponent="Theo Park", dice="love", stakes="The last word")
    assert "The last word" in await table.ben.slash("history", lead="Theo Park")


async def test_an_entry_is_shown_as_it_was_written_and_its_heading_still_begins_a_line(table):
    await table.begin(leads=1)
    await table.gm.slash("scene", title="The mill")
    await table.ann.slash("roll", dice="d6")
    assert "\n### Scene 1: The mill\n\n" in (await table.ann.slash("history")).text
    assert "\n> ### Scene 1: The mill\n" in (await table.gm.slash("undo")).text

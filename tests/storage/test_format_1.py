"""What the first release wrote must open in every later one. tests/fixtures/make.py played the campaign."""

import json
from functools import partial
from pathlib import Path

import pytest

from bot.storage.address import parse_url
from bot.storage.admin.restoring import restore
from bot.storage.campaign_file import read_campaign
from bot.storage.channel_links import DiscordPlace
from tests.storage import released
from tests.storage.play import opened
from tests.storage.released import gist, resume

FOLDER = Path(__file__).parents[1] / "fixtures" / "format-1"
FIRST_TABLES = (
    "campaigns",
    "links",
    "leads",
    "requests",
    "contests",
    "rolls",
    "posted_messages",
    "ledger",
    "uploads",
)
DISCORD = json.loads((FOLDER / "discord.json").read_bytes())
on_this_table = partial(released.on_this_table, discord=DISCORD)
old_message = partial(released.old_message, discord=DISCORD)


@pytest.fixture
async def resumed(table, tmp_path):
    return await resume(table, tmp_path, FOLDER / "database.sqlite", DISCORD)


async def test_the_database_and_the_export_hold_the_same_whole_campaign(database_url):
    await restore(parse_url(database_url), FOLDER / "database.sqlite")
    async with opened(database_url) as play:
        stored = await play.at(DiscordPlace(int(DISCORD["ids"]["server"]), 1)).campaign()
        rows = await play.rows()
        assert all(rows[name] for name in FIRST_TABLES)
    assert gist(stored) == gist(read_campaign((FOLDER / "campaign.json").read_bytes()))
    assert (len(stored.leads), len(stored.waiting), stored.pool.wild, stored.pool.heart) == (5, 4, 39, 30)


async def test_all_that_waited_in_the_database_can_be_finished(resumed):
    gm, ann, ben, cal, dee = resumed.gm, *resumed.players
    assert "Theo Park" in await gm.slash("history")
    await gm.slash("undo")
    assert (await resumed.lead("Theo Park")).plot == 3
    assert "Total 11" in await ben.click(old_message(resumed, "roll"), "Plot Point")
    assert "Total 7" in await gm.click(old_message(resumed, "secret"), "Reveal")
    await ben.click(old_message(resumed, "contest"), "Give in")
    assert "/stepback" in await dee.select(old_message(resumed, "offer"), "Mara")
    await dee.slash("stepback", trait="Mara")
    await cal.slash("wildpool vote", request="Mara Voss", agree=True)
    await gm.click(old_message(resumed, "complication"), "Approve")
    for player in (ann, ben):
        await player.slash("wildpool vote", request="Iris Bell", agree=True)
    campaign = await resumed.campaign()
    assert (campaign.waiting, campaign.pool.wild, campaign.lead("Mara Voss").bonus) == (set(), 36, 2)
    assert campaign.lead("Jonah Reed").trait("Athletic").rating == 10
    assert campaign.lead("Iris Bell").find("Light Fingers")
    await resumed.refused(ann.click(old_message(resumed, "upload"), "Confirm"))


async def test_every_change_in_the_database_can_be_undone(resumed):
    for _ in range(sum(row.undo is not None for row in (await resumed.rows())["ledger"])):
        await resumed.gm.undo()
    campaign = await resumed.campaign()
    assert (campaign.leads, campaign.waiting, campaign.pool_open) == ((), set(), False)


async def test_the_export_is_imported_and_played_on(table):
    export = on_this_table((FOLDER / "campaign.json").read_text(encoding="utf-8"), table)
    await table.gm.click(await table.gm.slash("campaign import", file=("old.json", export)), "Confirm")
    [sheet] = (await table.ann.slash("lead export")).attachments.values()
    assert sheet == (FOLDER / "sheet.txt").read_bytes()
    await table.cal.slash("wildpool vote", request="Mara Voss", agree=True)
    assert (await table.lead()).bonus == 2


async def test_the_sheet_is_imported_whole_and_played_on(table):
    sheet = (FOLDER / "sheet.txt").read_bytes()
    await table.begin(leads=0, heart_points="extra")
    await table.import_sheet(table.gm, sheet, player=table.ann)
    assert list((await table.ann.slash("lead export")).attachments.values()) == [sheet]
    challenged = (await table.lead()).trait("Love").rating
    await table.ann.slash("drive rewrite", drive="Love", statement="I let people in.")
    assert (await table.lead()).trait("Love").rating > challenged


async def test_the_season_starts_at_the_upgrade_and_the_recap_before_it_is_still_told(table):
    export = json.loads(on_this_table((FOLDER / "campaign.json").read_text(encoding="utf-8"), table))
    export["campaign"]["episode"]["number"] += 1
    now = export["campaign"]["episode"]["number"]
    await table.gm.click(
        await table.gm.slash("campaign import", file=("old.json", json.dumps(export))), "Confirm"
    )
    recap = await table.ann.slash("episode recap")
    assert f"Recap of Episode {now - 1}" in recap and "Challenged Love" in recap
    await table.gm.slash("episode start", force=True)
    await table.gm.refused("episode recap", f"Episodes {now} and {now + 1}", episode="1")

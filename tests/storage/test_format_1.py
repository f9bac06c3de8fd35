"""What the first release wrote must open in every later one. tests/fixtures/make.py played the campaign."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.storage.address import async_url
from bot.storage.campaign_file import read_campaign
from bot.storage.channel_links import Place
from bot.storage.restoring import restore
from engine.text.sheet_writer import write_sheet
from tests.fixtures.make import ids_of
from tests.storage.play import opened
from tests.support.messages import Message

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


def on_this_table(text, table, discord=DISCORD):
    """Swaps the ids of the server, channel and members for those of today's simulation."""
    now = ids_of(table)
    swaps = {old: now[name] for name, old in discord["ids"].items()}
    return re.sub("|".join(swaps), lambda found: swaps[found[0]], text)


@pytest.fixture
async def resumed(table, tmp_path):
    return await resume(table, tmp_path, "database.sqlite", DISCORD)


async def resume(table, tmp_path, database, discord):
    """The table an hour later, on the old database."""
    with closing(sqlite3.connect(f"{(FOLDER / database).as_uri()}?immutable=1", uri=True)) as old:
        dump = on_this_table("\n".join(old.iterdump()), table, discord)
    with closing(sqlite3.connect(tmp_path / "old.db")) as copy:
        copy.executescript(dump)
    await table.wait(hours=1)
    async with table.offline():
        await table.store.database.close()
        await restore(async_url(table.database_url), tmp_path / "old.db")
    return table


def old_message(table, name, discord=DISCORD):
    backend = table.backend
    controls = discord["controls"][name]
    stored = backend.create_message(
        table.channel.id, backend.bot_user.id, name, components=controls, broadcast=False
    )
    return Message(table, stored)


def gist(campaign):
    """An export numbers things afresh, so this is all but the ids."""
    sheets = [(lead.player, lead.bonus, write_sheet(lead, campaign.settings)) for lead in campaign.leads]
    asked = [(each.reason, each.complication, each.agreed, each.expires) for each in campaign.requests]
    table = (campaign.name, campaign.settings, campaign.gms, campaign.away, campaign.pool, campaign.trouble)
    return sheets, asked, table, len(campaign.waiting)


async def test_the_database_and_the_export_hold_the_same_whole_campaign(database_url):
    await restore(async_url(database_url), FOLDER / "database.sqlite")
    async with opened(database_url) as play:
        stored = await play.at(Place(int(DISCORD["ids"]["server"]), 1)).campaign()
        rows = await play.rows()
        assert all(rows[name] for name in FIRST_TABLES)
    assert gist(stored) == gist(read_campaign((FOLDER / "campaign.json").read_bytes()))
    assert (len(stored.leads), len(stored.waiting), stored.pool.wild, stored.pool.heart) == (5, 4, 39, 30)


async def test_all_that_waited_in_the_database_can_be_finished_with_its_old_buttons(resumed):
    gm, ann, ben, cal, dee = resumed.gm, *resumed.players
    assert "Theo Park" in await gm.slash("history")
    await gm.slash("undo")
    assert (await resumed.lead("Theo Park")).plot == 3
    assert "Total 11" in await ben.click(old_message(resumed, "roll"), "Plot Point")
    assert "Total 7" in await gm.click(old_message(resumed, "secret"), "Reveal")
    await ben.click(old_message(resumed, "contest"), "Give in")
    await dee.select(old_message(resumed, "offer"), "Mara")
    await cal.slash("wildpool vote", request="Mara Voss", agree=True)
    await gm.click(old_message(resumed, "complication"), "Approve")
    for player in (ann, ben):
        await player.slash("wildpool vote", request="Iris Bell", agree=True)
    campaign = await resumed.campaign()
    assert (campaign.waiting, campaign.pool.wild, campaign.lead("Mara Voss").bonus) == (set(), 36, 2)
    assert campaign.lead("Jonah Reed").trait("Athletic").rating == 10
    assert campaign.lead("Iris Bell").find("Light Fingers")
    assert (await ann.click(old_message(resumed, "upload"), "Confirm")).public
    assert (await resumed.lead()).growth != campaign.lead("Mara Voss").growth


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
    await table.gm.slash("lead import", file=("old.txt", sheet), player=table.ann)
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
    await table.gm.refused("episode recap", f"Episodes {now} to {now + 1}", episode="1")

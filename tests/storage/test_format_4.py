"""What release 4 wrote must open in every later one. tests/fixtures/make.py played the campaigns."""

import json
from pathlib import Path

import pytest

from bot.storage.campaign_file import read_campaign
from tests.storage.released import gist, old_message, on_this_table, resume
from tests.storage.test_format_3 import check_what_format_3_added

FOLDER = Path(__file__).parents[1] / "fixtures" / "format-4"
DISCORD = json.loads((FOLDER / "discord.json").read_bytes())


@pytest.fixture
async def resumed(table, tmp_path):
    return await resume(table, tmp_path, FOLDER / "database.sqlite", DISCORD)


def file_for(table, name):
    return name, on_this_table((FOLDER / name).read_text(encoding="utf-8"), table, DISCORD)


async def check_what_format_4_added(table):
    await check_what_format_3_added(table)
    campaign = await table.campaign()
    assert campaign.lead("Mara").meanings and [clash.waits for clash in campaign.clashes] == [True]
    assert "The mayor did it." in await table.gm.move("Notes")
    assert "between us" not in await table.cal.slash("episode recap")


async def test_the_database_and_the_export_hold_the_same_whole_campaign(resumed):
    export = read_campaign(file_for(resumed, "campaign.json")[1].encode())
    assert gist(await resumed.campaign()) == gist(export)
    assert any("between us" in passage.text for passage in export.story)
    await check_what_format_4_added(resumed)
    assert "Theo Park spoke to Iris Bell" in await resumed.cal.slash("pending")


async def test_what_waited_in_the_database_can_be_finished_with_its_old_buttons(resumed):
    await resumed.gm.click(old_message(resumed, "action", DISCORD), "Call off")
    await resumed.gm.click(old_message(resumed, "complication", DISCORD), "Approve")
    await resumed.dee.click(old_message(resumed, "offer", DISCORD), "Decline")
    campaign = await resumed.campaign()
    assert campaign.clashes[0].called_off and campaign.requests[0].approver
    assert not any(lead.scene.offer for lead in campaign.leads)


async def test_every_change_in_the_database_can_be_undone(resumed):
    ours = [row for row in (await resumed.rows())["ledger"] if row.campaign_id == 1]
    for _ in range(sum(row.undo is not None and not row.undone for row in ours)):
        await resumed.gm.undo()
    campaign = await resumed.campaign()
    assert (campaign.leads, campaign.waiting, campaign.episode.season) == ((), set(), 1)


async def test_the_exports_are_imported_whole(table):
    gm = table.gm
    await gm.click(await gm.slash("campaign import", file=file_for(table, "campaign.json")), "Confirm")
    await check_what_format_4_added(table)
    await gm.click(await gm.slash("campaign import", file=file_for(table, "pathways.json")), "Confirm")
    assert "Rich" in (await table.ann.slash("pathways step")).buttons


@pytest.mark.parametrize(("name", "lead"), [("sheet.txt", "Mara"), ("minor-feature.txt", "Night Watchman")])
async def test_a_sheet_is_imported_whole(table, name, lead):
    sheet = (FOLDER / name).read_bytes()
    await table.begin(leads=0, heart_points="extra")
    await table.import_sheet(table.gm, sheet, **{"player": table.ann} if lead == "Mara" else {})
    assert list((await table.gm.slash("lead export", lead=lead)).attachments.values()) == [sheet]

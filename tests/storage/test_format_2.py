"""What release 2 wrote must open in every later one. tests/fixtures/make.py played the campaigns."""

import json
from pathlib import Path

import pytest

from bot.storage.campaign_file import read_campaign
from tests.storage.released import gist, old_message, on_this_table, resume

FOLDER = Path(__file__).parents[1] / "fixtures" / "format-2"
DISCORD = json.loads((FOLDER / "discord.json").read_bytes())


@pytest.fixture
async def resumed(table, tmp_path):
    return await resume(table, tmp_path, FOLDER / "database.sqlite", DISCORD)


def file_for(table, name):
    return name, on_this_table((FOLDER / name).read_text(encoding="utf-8"), table, DISCORD)


async def imported(table, name):
    await table.gm.click(await table.gm.slash("campaign import", file=file_for(table, name)), "Confirm")


async def check_what_format_2_added(table):
    assert "The Voice" in await table.gm.slash("sheet", lead="The Voice")
    assert "The Voice" not in await table.ann.slash("table")
    assert "I let people in." in await table.ann.slash("episode recap", episode="Pilot")
    assert "haunts" in await table.ann.slash("map show", format="text")
    assert "Loose Wire" in await table.ben.slash("sheet")
    assert (await table.campaign()).scene.title == "The mill"


async def test_the_database_and_the_export_hold_the_same_whole_campaign(resumed):
    export = read_campaign(file_for(resumed, "campaign.json")[1].encode())
    assert gist(await resumed.campaign()) == gist(export)
    assert (len(export.leads), len(export.waiting), len(export.season)) == (5, 5, 1)
    await check_what_format_2_added(resumed)


async def test_all_that_waited_in_the_database_can_be_finished_with_its_old_buttons(resumed):
    gm, ann, ben, cal, dee = resumed.gm, *resumed.players

    def old(name):
        return old_message(resumed, name, DISCORD)

    await gm.slash("redo")
    assert (await resumed.lead("Theo Park")).plot == 4
    assert "Total 11" in await ben.click(old("roll"), "Plot Point")
    assert "Total 7" in await gm.click(old("blind"), "Reveal")
    resumed.script(8, 8)
    await ben.click(old("builder"), "Roll")
    await cal.click(next(each for each in reversed(resumed.said()) if "Give in" in each.buttons), "Give in")
    assert (await ann.click(old("test"), "Roll")).private
    resumed.script(6, 6)
    assert "Total 12 against 9" in await ann.slash("roll", dice="d6 d6")
    await dee.select(old("offer"), "Mara")
    await cal.slash("wildpool vote", request="Mara Voss", agree=True)
    await gm.click(old("complication"), "Approve")
    for player in (ann, ben):
        await player.slash("wildpool vote", request="Iris Bell", agree=True)
    campaign = await resumed.campaign()
    assert (campaign.requests, campaign.lead("Mara Voss").bonus) == ((), 2)
    assert not any(contest.under_way for contest in campaign.contests)
    assert campaign.lead("Jonah Reed").trait("Athletic").rating == 10
    assert campaign.lead("Iris Bell").find("Light Fingers")
    assert (await ann.click(old("upload"), "Confirm")).public


async def test_every_change_in_the_database_can_be_undone(resumed):
    ours = [row for row in (await resumed.rows())["ledger"] if row.campaign_id == 1]
    for _ in range(sum(row.undo is not None and not row.undone for row in ours)):
        await resumed.gm.undo()
    campaign = await resumed.campaign()
    assert (campaign.leads, campaign.waiting, campaign.episode.number) == ((), set(), 1)


async def test_the_export_is_imported_whole(table):
    await imported(table, "campaign.json")
    await check_what_format_2_added(table)
    [sheet] = (await table.ann.slash("lead export")).attachments.values()
    assert sheet == (FOLDER / "sheet.txt").read_bytes()


async def test_pathways_goes_on_from_an_export(table):
    await imported(table, "pathways.json")
    assert "Gran" in await table.ann.slash("map show", format="text")
    assert "Rich" in (await table.ann.slash("pathways step")).buttons


async def test_the_sheet_is_imported_whole(table):
    sheet = (FOLDER / "sheet.txt").read_bytes()
    await table.begin(leads=0, heart_points="extra")
    await table.import_sheet(table.gm, sheet, player=table.ann)
    assert list((await table.ann.slash("lead export")).attachments.values()) == [sheet]

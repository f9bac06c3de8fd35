"""What release 3 wrote must open in every later one. tests/fixtures/make.py played the campaigns."""

import json
from pathlib import Path

import pytest

from bot.storage.campaign_file import read_campaign
from engine.core.dice import Die
from tests.storage.released import gist, old_message, on_this_table, resume

FOLDER = Path(__file__).parents[1] / "fixtures" / "format-3"
DISCORD = json.loads((FOLDER / "discord.json").read_bytes())


@pytest.fixture
async def resumed(table, tmp_path):
    return await resume(table, tmp_path, FOLDER / "database.sqlite", DISCORD)


def file_for(table, name):
    return name, on_this_table((FOLDER / name).read_text(encoding="utf-8"), table, DISCORD)


async def check_what_format_3_added(table):
    campaign = await table.campaign()
    assert (campaign.episode.season, campaign.episode.number) == (2, 1)
    assert campaign.lead("Night Watchman").depth is Die.D6 and campaign.lead("Old Friend").retired
    assert [crowd.is_test for crowd in campaign.crowds] == [False, True]
    assert [detail.name for detail in campaign.lead("Mara").details] == ["Rope"]
    assert (await table.ann.slash("sheet")).attachments
    [page] = (await table.ann.slash("season export", season=1)).attachments.values()
    assert all(words in page for words in (b"All night.", b"counts the footprints", b"The barn burned."))


async def test_the_database_and_the_export_hold_the_same_whole_campaign(resumed):
    export = read_campaign(file_for(resumed, "campaign.json")[1].encode())
    campaign = await resumed.campaign()
    assert gist(campaign) == gist(export) and [each.title for each in campaign.scenes[1:]] == ["The cliff"]
    assert (len(export.leads), len(export.waiting), len(export.season)) == (7, 7, 1)
    await check_what_format_3_added(resumed)


async def test_what_waited_in_the_database_can_be_finished_with_its_old_buttons(resumed):
    gm, cal, dee = resumed.gm, resumed.cal, resumed.dee
    showdown, group, hand = (old_message(resumed, name, DISCORD) for name in ("showdown", "group", "hand"))
    await dee.click(showdown, "Give in")
    resumed.script(2, 2)
    await gm.tap_dice(await gm.click(showdown, "Roll"), "Duty d10")
    assert len((await resumed.campaign()).crowds[0].to_stress) == 1
    for player in (cal, dee):
        await player.tap_dice(await player.click(group, "Roll"), "Glory d8")
    assert not (await resumed.campaign()).crowds[1].awaited
    await gm.select(await gm.click(hand, "Give a point"), "Mara")

    growth = (await resumed.lead()).growth
    await cal.slash("stress relieve", kind="Angry", lead="Mara")
    assert (await resumed.lead()).growth == growth


async def test_every_change_in_the_database_can_be_undone(resumed):
    ours = [row for row in (await resumed.rows())["ledger"] if row.campaign_id == 1]
    for _ in range(sum(row.undo is not None and not row.undone for row in ours)):
        await resumed.gm.undo()
    campaign = await resumed.campaign()
    assert (campaign.leads, campaign.waiting, campaign.episode.season) == ((), set(), 1)


async def test_the_exports_are_imported_whole(table):
    gm = table.gm
    await gm.click(await gm.slash("campaign import", file=file_for(table, "campaign.json")), "Confirm")
    await check_what_format_3_added(table)
    await gm.click(await gm.slash("campaign import", file=file_for(table, "pathways.json")), "Confirm")
    assert "Rich" in (await table.ann.slash("pathways step")).buttons


@pytest.mark.parametrize(("name", "lead"), [("sheet.txt", "Mara"), ("minor-feature.txt", "Night Watchman")])
async def test_a_sheet_is_imported_whole(table, name, lead):
    sheet = (FOLDER / name).read_bytes()
    await table.begin(leads=0, heart_points="extra")
    await table.import_sheet(table.gm, sheet, **{"player": table.ann} if lead == "Mara" else {})
    assert list((await table.gm.slash("lead export", lead=lead)).attachments.values()) == [sheet]

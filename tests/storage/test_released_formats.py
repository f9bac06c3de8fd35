"""What releases 2, 3 and 4 wrote must open in every later one. tests/fixtures/make.py played them."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.storage.campaign_file import read_campaign
from engine.core.dice import Die
from tests.storage.released import gist, old_message, on_this_table, resume

FOLDERS = {release: Path(__file__).parents[1] / "fixtures" / f"format-{release}" for release in (2, 3, 4)}
DISCORD = {release: json.loads((folder / "discord.json").read_bytes()) for release, folder in FOLDERS.items()}
every_release = pytest.mark.parametrize("release", FOLDERS)


@pytest.fixture
async def resumed(table, tmp_path, release):
    return await resume(table, tmp_path, FOLDERS[release] / "database.sqlite", DISCORD[release])


def read_file(table, release, name):
    return on_this_table((FOLDERS[release] / name).read_text(encoding="utf-8"), table, DISCORD[release])


async def import_file(table, release, name):
    asked = await table.gm.slash("campaign import", file=(name, read_file(table, release, name)))
    await table.gm.click(asked, "Confirm")


async def check_what_format_2_added(table):
    assert "The Voice" in await table.gm.slash("sheet", lead="The Voice")
    assert "The Voice" not in await table.ann.slash("table")
    assert "I let people in." in await table.ann.slash("episode recap", episode="Pilot")
    assert "haunts" in await table.ann.slash("map show", format="text")
    assert "Loose Wire" in await table.ben.slash("sheet")
    assert (await table.campaign()).scene.title == "The mill"


async def check_what_format_3_added(table):
    campaign = await table.campaign()
    assert (campaign.episode.season, campaign.episode.number) == (2, 1)
    assert campaign.lead("Night Watchman").depth is Die.D6 and campaign.lead("Old Friend").retired
    assert [crowd.is_test for crowd in campaign.crowds] == [False, True]
    assert [detail.name for detail in campaign.lead("Mara").details] == ["Rope"]
    assert (await table.ann.slash("sheet")).attachments
    [page] = (await table.ann.slash("season export", season=1)).attachments.values()
    assert all(words in page for words in (b"All night.", b"counts the footprints", b"The barn burned."))


async def check_what_format_4_added(table):
    await check_what_format_3_added(table)
    campaign = await table.campaign()
    assert campaign.lead("Mara").meanings and [clash.waits for clash in campaign.clashes] == [True]
    assert "The mayor did it." in await table.gm.move("Notes")
    assert "between us" not in await table.cal.slash("episode recap")


CHECKS = {2: check_what_format_2_added, 3: check_what_format_3_added, 4: check_what_format_4_added}


@every_release
async def test_the_database_and_the_export_hold_the_same_whole_campaign(resumed, release):
    export = read_campaign(read_file(resumed, release, "campaign.json").encode())
    campaign = await resumed.campaign()
    assert gist(campaign) == gist(export)
    await CHECKS[release](resumed)
    if release == 2:
        assert (len(export.leads), len(export.waiting), len(export.season)) == (5, 5, 1)
    elif release == 3:
        assert (len(export.leads), len(export.waiting), len(export.season)) == (7, 7, 1)
        assert [each.title for each in campaign.scenes[1:]] == ["The cliff"]
    else:
        assert any("between us" in passage.text for passage in export.story)
        assert "Theo Park spoke to Iris Bell" in await resumed.cal.slash("pending")


@every_release
async def test_every_change_in_the_database_can_be_undone(resumed):
    ours = [row for row in (await resumed.rows())["ledger"] if row.campaign_id == 1]
    for _ in range(sum(row.undo is not None and not row.undone for row in ours)):
        await resumed.gm.undo()
    campaign = await resumed.campaign()
    assert (campaign.leads, campaign.waiting) == ((), set())
    assert (campaign.episode.season, campaign.episode.number) == (1, 1)


@every_release
async def test_the_exports_are_imported_whole(table, release):
    await import_file(table, release, "campaign.json")
    await CHECKS[release](table)
    [sheet] = (await table.ann.slash("lead export")).attachments.values()
    assert sheet == (FOLDERS[release] / "sheet.txt").read_bytes()
    await import_file(table, release, "pathways.json")
    assert "Gran" in await table.ann.slash("map show", format="text")
    assert "Rich" in (await table.ann.slash("pathways step")).buttons


@pytest.mark.parametrize(
    "file",
    [file for folder in FOLDERS.values() for file in sorted(folder.glob("*.txt"))],
    ids=lambda file: f"{file.parent.name}/{file.name}",
)
async def test_a_sheet_is_imported_whole(table, file):
    sheet, lead = file.read_bytes(), "Mara" if file.name == "sheet.txt" else "Night Watchman"
    await table.begin(leads=0, heart_points="extra")
    await table.import_sheet(table.gm, sheet, **{"player": table.ann} if lead == "Mara" else {})
    assert list((await table.gm.slash("lead export", lead=lead)).attachments.values()) == [sheet]


@pytest.mark.parametrize("release", [2])
async def test_what_waited_in_format_2_can_be_finished_with_its_old_buttons(resumed):
    gm, ann, ben, cal, dee = resumed.gm, *resumed.players

    def old(name):
        return old_message(resumed, name, DISCORD[2])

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


@pytest.mark.parametrize("release", [3])
async def test_what_waited_in_format_3_can_be_finished_with_its_old_buttons(resumed):
    gm, cal, dee = resumed.gm, resumed.cal, resumed.dee
    showdown, group, hand = (old_message(resumed, name, DISCORD[3]) for name in ("showdown", "group", "hand"))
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


@pytest.mark.parametrize("release", [4])
async def test_what_waited_in_format_4_can_be_finished_with_its_old_buttons(resumed):
    await resumed.gm.click(old_message(resumed, "action", DISCORD[4]), "Call off")
    await resumed.gm.click(old_message(resumed, "complication", DISCORD[4]), "Approve")
    await resumed.dee.click(old_message(resumed, "offer", DISCORD[4]), "Decline")
    campaign = await resumed.campaign()
    assert campaign.clashes[0].called_off and campaign.requests[0].approver
    assert not any(lead.scene.offer for lead in campaign.leads)


async def test_each_line_on_a_format_3_message_follows_its_own_entry(table, tmp_path):
    """The roll with the id 14 gains two alike lines, the second of them undone, as format 3 stored them."""
    old, spent = tmp_path / "lines.sqlite", "**Theo Park** spends a Plot Point to add 1"
    old.write_bytes((FOLDERS[3] / "database.sqlite").read_bytes())
    with closing(sqlite3.connect(old)) as db, db:
        added = f"\n\n{spent} (2 left).\n\n\x1e{spent} (1 left)."
        db.execute("UPDATE posted_messages SET below = below || ? WHERE item_id = 14", (added,))
        db.executemany(
            "INSERT INTO ledger (campaign_id, number, at, about, summary, undone) "
            "SELECT 1, MAX(number) + 1, 0, ',2,i14,', ?, ? FROM ledger WHERE campaign_id = 1",
            [(f"{spent}.\nTotal 10", False), (f"{spent}.\nTotal 11", True)],
        )
    await resume(table, tmp_path, old, DISCORD[3])
    rows = await table.rows()
    entries = {row.number: row.summary for row in rows["ledger"]}
    rolled, first, second = (row for row in rows["captions"] if row.item_id == 14)
    assert "challenges Justice" in entries[rolled.entry] and "Justice drops" in rolled.line
    assert "Total 10" in entries[first.entry] and first.line == f"{spent} (2 left)."
    assert "Total 11" in entries[second.entry] and second.line == f"{spent} (1 left)."

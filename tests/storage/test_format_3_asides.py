"""Threads, private Contests and a private game from release 3. fixtures/make_asides.py played them."""

import json
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.conversations.story.telling import read_page, skip_charts
from tests.fixtures.make_asides import FOLDER, make_rooms
from tests.storage.released import old_message, resume

DISCORD = json.loads((FOLDER / "asides.json").read_bytes())


@pytest.fixture
async def rooms(table, tmp_path):
    made = await make_rooms(table)
    await resume(table, tmp_path, FOLDER / "asides.sqlite", DISCORD, made)
    skip_charts(table)
    return SimpleNamespace(**made)


async def test_each_thing_waits_where_it_was_and_its_old_button_finishes_it(table, rooms):
    gm, ann, cal, dee = table.gm, table.ann, table.cal, table.dee
    listed = await table.outsider.slash("pending")
    assert (
        "Test for Mara" in listed
        and "The cliff" in listed
        and "Contest" not in listed
        and "Iris" not in listed
    )
    await dee.refused("contest", "another scene", opponent="Iris", dice="d6")
    assert "unseen helper" in (sheet := await dee.slash("sheet")) and "helper 5" not in sheet

    builder = await ann.click(old_message(table, "test", DISCORD, rooms.cliff), "Roll")
    rolled = await ann.type_dice(builder, "love, rope")
    assert "Rope d6" in rolled and "Aid from Theo" in rolled and "against 5" in rolled
    await ann.click(old_message(table, "cellar", DISCORD, rooms.cellar), "Give in")
    await dee.click(old_message(table, "backstage", DISCORD, rooms.backstage), "Give in")
    for player in (cal, dee):
        await player.at(rooms.backstage).slash("roll", dice="duty")
    assert not (await table.campaign()).waiting
    page = await read_page(gm)
    assert "At the table." in page and not any(word in page for word in ("vault", "key”", "cellar", "Behind"))


async def test_an_undo_brings_an_old_private_contest_back_in_private(table, rooms):
    await table.dee.click(old_message(table, "backstage", DISCORD, rooms.backstage), "Give in")
    for _ in range(3):
        await table.gm.at(rooms.backstage).undo()
        assert all(each.venue.aside for each in (await table.campaign()).contests if not each.test)
    assert "vault" not in await table.ann.slash("history")


async def test_a_secret_challenge_stays_out_of_the_story_even_through_an_import(table, rooms):
    assert "Love" not in await table.ben.slash("episode recap")
    [file] = (await table.gm.slash("campaign export")).attachments.items()
    far = await table.new_server()
    await table.gm.click(await table.gm.at(far).slash("campaign import", file=file), "Confirm")
    for _ in range(40):
        await table.ben.at(far).slash("roll", dice="d6")
    assert (await table.lead(channel=far)).deeds[0].secret_roll


async def test_an_old_aside_can_be_shared(table, rooms):
    gm = table.gm
    asked = await gm.click(await gm.slash("season export"), "Share with the table")
    await gm.click(asked, "Confirm")
    page = await read_page(table.ann)
    assert "Behind the scenes." in page and "In the cellar." not in page


async def test_the_story_of_an_old_private_game_is_the_tables_for_good(table, rooms):
    ann = table.ann.at(rooms.annex)
    assert "against 3" in await ann.slash("roll", dice="d6")
    await table.delete(rooms.annex)
    await table.gm.click(await table.gm.slash("campaign link", campaign="Night Shift"), "Confirm")
    await table.delete(rooms.den)
    page = await read_page(table.ann)
    assert "In the den." in page and "In the annex." in page


async def test_an_old_game_begun_in_the_gms_channel_keeps_that_channel_secret(table, tmp_path):
    prepared = shutil.copy(FOLDER / "asides.sqlite", tmp_path / "prepared.sqlite")
    with closing(sqlite3.connect(prepared)) as old, old:
        move = "UPDATE ledger SET room_id = :annex WHERE room_id = :den AND actor = :Ann"
        assert old.execute(move, DISCORD["ids"]).rowcount
    made = await make_rooms(table)
    await table.overwrite(made["den"], table.ann, view_channel=False)
    await resume(table, tmp_path, prepared, DISCORD, made)
    skip_charts(table)
    await table.gm.at(made["den"]).slash("say", text="The twist")
    page = await read_page(table.ann.at(made["annex"]))
    assert "In the annex." in page and "In the den." not in page and "twist" not in page


async def test_narrowing_a_game_in_the_wrong_channel_shares_none_of_its_old_play(table, rooms):
    gm = table.gm.at(rooms.backstage)
    await gm.slash("campaign cover", whole_server=False)
    await gm.click(await gm.slash("campaign cover", whole_server=True), "Confirm")
    page = await read_page(table.ann)
    assert "At the table." in page and "Behind the scenes." not in page

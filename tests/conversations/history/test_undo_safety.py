"""No undo is final or a surprise, and being forgotten costs the table no more than it must."""

from bot.storage import undo_data
from bot.storage.documents import ROLL
from tests.conversations.campaign.test_transfer import export, imported


async def test_undo_after_a_plain_roll_asks_before_it_removes_the_lead_and_redo_brings_it_back(table):
    await table.begin(leads=1)
    ann, mara = table.ann, await table.lead()
    await ann.slash("roll", dice="love, theo")
    question = await table.refused(ann.slash("undo"), "(#2 in the history)?")
    assert "roll will still stand:\n> Mara Voss rolls. (#3)" in question and "removes Mara Voss" in question
    assert "brings back" not in question
    confirm = question.button("Confirm")
    await table.restart()
    assert "Mara Voss leaves the campaign" in await ann.click(confirm)
    await table.refused(ann.click(confirm), "undone already")
    await table.ben.refused("redo", "whoever undid it")
    assert "redoes this change (#2" in await ann.slash("redo") and await table.lead() == mara
    await table.refused(ann.click(confirm), "nothing to undo at #2")
    assert "> Mara Voss" in await ann.slash("undo"), "The question quotes the change, and not its redo."


async def test_a_secret_roll_is_not_passed_over_in_silence_and_confirm_is_bound_to_its_entry(table):
    await table.begin(leads=2)
    gm, ann, ben = table.gm, table.ann, table.ben
    await ann.slash("growth add", die="d4")
    await ben.slash("roll", dice="love", secret=True)
    question, twin = await gm.slash("undo"), await gm.slash("undo")
    await ben.slash("growth add", die="d12")
    assert "undoes this change (#4" in await gm.click(question, "Confirm")
    assert (await table.lead("Theo Park")).growth == (12,)
    await table.refused(gm.click(twin, "Confirm"), "undone already")


async def test_two_people_undoing_one_mistake_undo_it_once(table):
    await table.begin(leads=2)
    gm, ann = table.gm, table.ann
    await table.ben.slash("growth add", die="d12")
    await ann.slash("growth add", die="d4")
    first, second = await table.together(ann.slash("undo"), gm.slash("undo"))
    assert first.public and second.private and f"{ann.mention} has just undone" in second
    assert "Growth Pool gains a d12" in second, "The question says what would be lost."
    assert (await table.lead("Theo Park")).growth == (12,)
    await table.wait(seconds=61)
    assert (await gm.slash("undo")).public


async def test_an_entry_is_undone_by_number_past_the_end_of_the_episode_reading_one_change(
    table, monkeypatch
):
    await table.begin(leads=2)
    gm, ann = table.gm, table.ann
    await ann.slash("growth add", die="d4")
    await ann.slash("growth add", die="d6")
    await table.ben.slash("growth add", die="d12")
    await gm.slash("episode end")
    await ann.refused("undo", "Use /undo entry:5 first", entry=4)
    await ann.refused("undo", "Someone else made", entry=6)
    await ann.refused("undo", "nothing to undo at #99", entry=99)
    await ann.refused("undo", "not both", entry=5, lead="Mara Voss")
    read, load = [], undo_data.CHANGE.load
    monkeypatch.setattr(undo_data.CHANGE, "load", lambda doc: read.append(doc) or load(doc))
    assert "undoes this change (#5" in await ann.slash("undo", entry=5) and len(read) == 1
    await ann.refused("undo", "/redo entry:5", entry=8)
    assert "undoes this change (#4" in await ann.slash("undo", lead="Mara Voss")
    assert (await table.campaign()).episode.ended


async def test_redo_overwrites_nothing_and_reaches_an_older_undo_by_number(table):
    await table.begin(leads=2)
    gm, ann = table.gm, table.ann
    await ann.slash("growth add", die="d4")
    await ann.slash("undo")
    await ann.slash("growth add", die="d6")
    assert "making d10 d8 d4. (#4)" in await ann.refused("redo", "would overwrite")
    await ann.slash("undo")
    assert "Growth Pool gains a d4" in await ann.slash("redo", entry=4)

    await gm.slash("wildpool open")
    await ann.slash("wildpool draw", points=1)
    await ann.slash("undo")
    await ann.refused("redo", "cannot reopen")


async def test_a_redone_roll_has_its_dice_and_buttons_and_is_still_the_gms_to_undo(table):
    await table.begin(leads=1)
    table.script(9, 5, 4)
    rolled = await table.ann.slash("roll", dice="love", challenge="Love")
    await table.gm.slash("undo")
    again = await table.gm.slash("redo")
    assert "Love is back to d8" in again and "Total 14" in rolled.message and len(table.dice.rolled) == 3
    await table.ann.refused("undo", "Someone else made")
    assert "Total 18" in await table.ann.click(rolled, "Plot Point")


async def test_being_forgotten_leaves_the_undo_data_of_others(table):
    await table.begin(leads=2)
    gm, ann, ben = table.gm, table.ann, table.ben
    await ann.slash("growth add", die="d4")
    await ben.slash("growth add", die="d12")
    await table.outsider.slash("roll", dice="d6")
    for member in (table.outsider, ben):
        assert "removed you from 1" in await member.click(await member.slash("forgetme"), "Confirm")
    await gm.refused("undo", "nothing to undo", lead="Theo Park")
    assert "Growth Pool is back to d10 d8." in await ann.undo()


async def test_erasing_a_lead_deletes_its_rolls_whoever_made_them_and_no_others(table):
    await table.begin(leads=2)
    await table.gm.slash("roll", dice="love", lead="Mara Voss", label="Hers")
    await table.ben.slash("roll", dice="love", label="His")
    await table.ann.click(await table.ann.slash("forgetme", erase_leads=True), "Confirm")
    assert [ROLL.load(row.doc).label for row in (await table.rows())["rolls"]] == ["His"]


async def test_undoing_an_import_says_that_the_old_sheets_come_back(table):
    await table.begin(leads=1)
    gm, mara = table.gm, await table.lead()
    await imported(gm, await export(gm))
    assert "brings back" in await gm.move("Undo")
    await gm.click(await gm.refused("undo", "brings back"), "Confirm")
    assert await table.lead() == mara


async def test_a_refusal_quotes_the_change_and_the_one_in_its_way(table):
    await table.begin(1)
    await table.ann.slash("stress add", kind="Afraid", die="d6")
    await table.ann.slash("drive challenge", drive="Love")
    refusal = await table.ann.refused("undo", "/undo entry:4 first", entry=3)
    assert "> Mara Voss takes d6 Afraid Stress. (#3)" in refusal
    assert "> Mara Voss challenges Love, for 3d10 on this roll. (#4)" in refusal


async def test_an_undo_offers_redo_only_when_that_would_work(playing):
    await playing.gm.slash("wildpool open")
    await playing.ann.slash("wildpool draw", points=2)
    request = await playing.gm.slash("undo")
    assert "undoes" in request and "/redo" not in request
    assert "/redo" in await playing.gm.slash("undo")


async def test_an_undo_that_would_break_the_campaign_is_refused_by_name(table):
    await table.begin(leads=1)
    gm = table.gm
    await gm.slash("lead edit", lead="Mara Voss", name="Mara Quill")
    await gm.slash("lead create", name="Mara Voss")
    assert "Mara Quill. (#3)" in await gm.refused("undo", "clashes with a later change", entry=3)


async def test_a_redo_out_of_order_says_to_redo_the_earlier_change_first(table):
    await table.begin(leads=1)
    for points in (1, 2):
        await table.gm.slash("plot give", lead="Mara Voss", points=points)
    second = (await table.rows())["ledger"][-1].number
    await table.gm.undo()
    await table.gm.undo()
    await table.gm.refused("redo", "redo any earlier change", entry=second)

"""Whatever outdates the message of a roll, a Contest, an offer or a ballot, it is brought up to date."""

from dataclasses import replace
from unittest.mock import AsyncMock

from bot.features.table import commands as table_commands
from bot.storage import schema
from bot.ui.post import Edit, File, Menu, Option, Post
from tests.conversations.campaign.test_transfer import export, imported
from tests.conversations.contests.test_contest import answered, opened


async def test_a_plot_point_changes_the_verdict_on_the_roll_and_an_undo_changes_it_back(table):
    await table.begin(leads=2)
    table.script(6, 4, 3)
    roll = await table.ann.slash("roll", dice="love", challenge="love", vs="12")
    assert len(roll.requests) == 1 and "Total 10 against 12: fails" in roll
    await table.restart()
    assert len((await table.ann.click(roll, "Plot Point")).requests) == 1
    assert "Total 13 against 12: succeeds" in roll and "Love drops to d8" in roll and "fails" not in roll
    await table.ann.slash("undo")
    assert "Total 10 against 12: fails" in roll and "spends" not in roll
    assert roll.buttons == ["Spend a Plot Point: +3", "GM: Inflict Stress", "Use…", "Breakdown"]


async def test_a_contests_turn_follows_a_rename_and_loses_its_prompt_when_answered_or_over(table):
    await table.begin(leads=2)
    first = await opened(table, 6, 4)
    assert len((await table.ann.slash("plot spend", points=1)).requests) == 1
    await table.ben.slash("lead edit", name="Teddy")
    assert "Teddy must beat 10" in first and "Answer" in first.buttons
    second = await answered(table, 7, 5)
    assert "must beat" not in first and "Total 10" in first
    assert "Teddy's Contest is over" in await table.gm.slash("lead delete", lead="Teddy")
    assert "must beat" not in second and second.buttons == []


async def test_giving_in_takes_the_contests_buttons_and_leaves_the_rolls_own(table):
    await table.begin(leads=2)
    first = await opened(table, 6, 1, 4, dice="love, theo, genius")
    await table.ben.click(first, "Give in")
    assert first.buttons == ["GM: Buy a 1 (d8)", "Breakdown"] and "gives in" in first
    assert "adds a d8 to Trouble" in await table.gm.click(first, "Buy a 1")


async def test_deleting_a_campaign_ends_what_waits_in_it(table):
    await table.begin(leads=2)
    await table.gm.slash("wildpool open")
    waiting = [await opened(table, 6, 4), await table.ann.slash("wildpool draw", points=1)]
    await table.gm.click(await table.gm.slash("campaign delete"), "Confirm")
    assert all("campaign was deleted" in each and not each.buttons for each in waiting)


async def test_a_roll_whose_message_is_not_on_record_still_has_its_buttons_mended(table):
    await table.begin(leads=1)
    table.script(6, 4, 3)
    roll = await table.ann.slash("roll", dice="love, theo, genius")
    await table.store.database.write(lambda db: db.execute(schema.posted_messages.delete()))
    await table.ann.click(roll, "Plot Point")
    assert roll.buttons == ["Use…", "Breakdown"] and "Total 13" in roll


async def test_slow_work_follows_the_reply_and_puts_its_file_on_the_message(table, monkeypatch):
    menu = Menu("Pick", "help:0", (Option("A", "a", chosen=True), Option("B", "b")), most=5)

    async def draw():
        return Edit("Drawn", (menu,), (File("map.png", b"picture", "A map"),))

    post = Post("Drawing", private=True, later=draw)
    monkeypatch.setattr(table_commands, "make_help_post", AsyncMock(return_value=replace(post, then=(post,))))
    reply = await table.ann.slash("help")
    assert reply.private and len(reply.messages) == 2
    for message in reply.messages:
        assert message.text == "Drawn" and message.attachments == {"map.png": b"picture"}
        shown = message.menu().data
        assert (shown["min_values"], shown["max_values"], shown["options"][0]["default"]) == (1, 2, True)


async def test_a_roll_still_says_who_rolled_and_whom_they_aided_once_they_are_deleted(table):
    await table.begin(leads=3)
    aid = await table.ann.slash("aid", target="Theo Park", dice="love")
    (secret,) = [m for m in (await table.cal.slash("roll", dice="love", secret=True)).messages if m.public]
    for lead in reversed((await table.campaign()).leads):
        await table.gm.slash("lead delete", lead=lead.name)
    assert "Mara Voss aids Theo Park." in aid and table.ann.mention not in aid.text
    assert "rolls in secret" in secret and table.cal.mention not in secret.text


async def test_each_one_that_the_gm_buys_has_a_line_that_reads_differently(table):
    await table.begin(leads=1)
    table.script(1, 1, 4)
    roll = await table.ann.slash("roll", dice="love, theo, genius")
    await table.gm.click(roll, "Buy a 1 (d8)")
    await table.gm.click(roll, "Buy a 1 (d10)")
    assert roll.text.count("for rolling a 1") == 1 and "Plot Point for a second 1, and adds a d10" in roll


async def test_the_rolls_of_an_open_contest_and_showdown_keep_their_dice_through_an_import(table):
    await table.begin(leads=3)
    table.script(3, 4, 2, 3)
    turn = await table.ben.slash("contest", opponent="Iris", dice="duty, glory")
    roll = (await table.ann.slash("contest", opponent="Theo, Iris", dice="duty, glory")).messages[0]
    await imported(table.gm, await export(table.gm))
    assert "Theo Park starts a Contest" in turn and "Total 7" in turn and not turn.buttons
    assert "Mara Voss rolls in the Showdown" in roll and "Total 5" in roll and not roll.buttons
    await table.gm.undo()
    assert "Total 7" in turn and "Answer" in turn.buttons and "Total 5" in roll


async def test_a_roll_keeps_the_name_that_it_was_rolled_under_as_the_history_does(table):
    await table.begin(leads=1)
    table.script(6, 4, 3)
    roll = await table.ann.slash("roll", dice="love, genius, d6")
    await table.ann.slash("lead edit", name="Wren Ash")
    await table.ann.click(roll, "Plot Point")
    assert "Mara Voss rolls" in roll and "Wren Ash spends" in roll
    assert "Mara Voss rolls" in await table.ann.slash("history")

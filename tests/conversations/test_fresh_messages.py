"""A live message, and an event's line in the story, says what the record now does."""

from tests.conversations.contests.test_contest import opened
from tests.conversations.crowds.test_showdowns import open_showdown
from tests.conversations.story.telling import told
from tests.support.freshness import check_live_messages


async def test_a_tag_scenes_card_has_typed_rewrites_advances_and_step_backs(table):
    await table.begin(1)
    ann = table.ann
    await ann.slash("drive challenge", drive="Love")
    card = (await ann.slash("tagscene", framing="On the roof")).message
    await ann.slash("drive rewrite", drive="Love", statement="I let them choose.")
    table.script(10, 10)
    await ann.slash("stepup", trait="Genius")
    await ann.slash("stepback", trait="Theo")
    assert "Rewrote Love" in card and "Stepped up Genius to d10" in card and "Stepped back" in card
    await ann.undo()
    assert "Stepped" not in card and await check_live_messages(table) == 2


async def test_an_overtaken_showdown_names_only_its_new_winner(table):
    await table.begin(leads=3)
    showdown = await open_showdown(table)
    await table.cal.click(showdown, "Give in")
    table.script(4, 4, 2, 8)
    hers = await table.ann.slash("contest", opponent="theo, iris", dice="love, theo, genius")
    await table.ben.slash("contest", opponent="everyone", dice="justice")
    turned = await table.ann.click(hers, "Plot Point")
    assert "Mara Voss wins" in showdown and "tie" not in showdown and "Mara Voss wins" in turned.posts[-1]
    await table.ann.click(showdown, "Spare them")
    assert not any("evenly matched" in line for line in await told(table))


async def test_an_undone_draw_holds_no_bonus_and_a_redone_entry_is_not_undone(table):
    await table.begin(leads=1)
    await table.gm.slash("wildpool open")
    draw = await table.ann.slash("wildpool draw", points=3)
    assert "Holds a +3 bonus" in draw
    await table.gm.undo(entry=(await table.rows())["ledger"][-1].number)
    assert "Holds" not in draw and "undone" in draw and not draw.buttons
    await table.gm.slash("redo")
    assert "Holds a +3 bonus" in draw and draw.buttons == ["Mark used"]
    assert "(undone)" not in await table.gm.slash("history")


async def test_undoing_a_corrected_summary_brings_back_the_first_and_leaves_the_episode_over(table):
    await table.begin(leads=1)
    await table.gm.slash("episode end", summary="The barn burned.")
    await table.gm.slash("episode end", summary="The barn stood.")
    await table.gm.undo()
    recap = await table.gm.slash("episode recap")
    assert "burned" in recap and "stood" not in recap and (await table.campaign()).episode.ended


async def test_an_interference_is_told_at_once_with_who_interfered(table):
    await table.begin(leads=3)
    turn = await opened(table, 2, 2)
    table.script(9)
    halted = await table.cal.slash(
        "interfere", contest=str((await table.campaign()).contests[0].id), dice="justice"
    )
    assert halted.pings == {table.ann, table.ben} and "Go on" in turn.buttons
    assert "Iris Bell comes between" in (await told(table))[-1]

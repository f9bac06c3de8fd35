"""Where there are two of a thing, such as two Leads, two files or two games, the right one is meant."""

from engine.core import limits
from tests.support.table import MARA, PLAIN_SHEET


async def test_a_waiting_test_is_answered_by_its_target_and_by_nobody_on_either_side(table):
    await table.begin(leads=3)
    await table.gm.slash("test", target="Theo Park", vs="7")
    for other in (table.ann, table.cal):
        assert "against 7" not in await other.slash("roll", dice="love")
    assert "against 7" in await table.ben.slash("roll", dice="love")


async def test_the_builders_odds_count_both_aid_and_a_held_bonus(table):
    await table.begin(leads=2)
    table.script(3)
    await table.ben.slash("aid", target="Mara Voss", dice="love")
    await table.ann.slash("wild spend", points=2)
    builder = await table.ann.slash("roll", vs="10", bonus=True)
    await table.ann.click(builder, "Love d10")
    assert "Chance to beat 10: 50.0%" in builder, "3 + 2 + a d10 beats 10 on 6 to 10."


async def test_erasing_one_member_leaves_the_entries_of_the_others(table):
    await table.begin(leads=3)
    await table.ben.click(await table.ben.slash("forgetme", erase_leads=True), "Confirm")
    history = await table.gm.slash("history")
    assert "Mara Voss joins" in history and "Iris Bell joins" in history and "Theo Park" not in history


async def test_undo_for_a_deleted_lead_brings_back_the_one_that_is_named(table):
    await table.begin(leads=3)
    for player in (table.ben, table.cal):
        await player.slash("lead delete")
    assert "Theo Park is back" in await table.gm.undo(lead="Theo Park")
    assert [lead.name for lead in (await table.campaign()).leads] == ["Mara Voss", "Theo Park"]


async def test_an_old_confirm_button_never_imports_a_later_file(table):
    await table.begin(leads=1)
    first, second = [
        await table.ann.slash("lead import", file=("sheet.txt", MARA.replace("Genius d8", f"Genius {die}")))
        for die in ("d10", "d12")
    ]
    await table.refused(table.ann.click(first, "Confirm"), "only your latest")
    await table.ann.click(second, "Confirm")
    assert (await table.lead()).trait("Genius").rated == "d12"


async def test_a_private_game_is_not_reached_through_another_games_channels(table):
    await table.begin(leads=0)
    room = await table.new_private_channel(table.gm, table.ann)
    await table.gm.at(room).slash("campaign start", name="Night Shift")
    await table.ann.at(room).slash("lead create", name="Kit")
    await table.gm.slash("campaign link", campaign="Night Shift")
    board = await table.gm.slash("table", pin=True)
    play = board.button("Play")
    await table.gm.slash("campaign link", campaign="Night Shift", remove=True)
    await table.refused(table.ben.click(play), "channels that you cannot see")


async def test_joining_pathways_takes_up_ones_own_blank_lead_and_nobody_elses(table):
    await table.begin(leads=0)
    await table.gm.slash("pathways start")
    await table.ben.slash("lead create", name="Kit")
    for other in (table.ann, table.cal):
        await other.refused("pathways join", "Kit", name="Kit")
    assert (await table.ben.slash("pathways join", name="Kit")).public
    assert [bool(lead.walk) for lead in (await table.campaign()).leads] == [True]


async def test_prep_compares_the_statements_of_leads_and_not_of_features(table):
    await table.begin(leads=2)
    await table.import_sheet(table.gm, PLAIN_SHEET.format(name="Lex"), feature=True)
    assert "hiding something" not in await table.gm.slash("season prep")
    await table.import_sheet(table.cal, PLAIN_SHEET.format(name="Iris Bell"))
    assert "hiding something" in await table.gm.slash("season prep")


async def test_a_game_kept_to_its_channel_covers_its_threads_and_no_other_channels(table):
    await table.begin(leads=1)
    await table.gm.slash("campaign cover", whole_server=False)
    side = await table.new_channel()
    assert "Mara Voss" in await table.ann.at(await table.new_thread()).slash("sheet")
    for elsewhere in (side, await table.new_thread(side)):
        await table.ann.at(elsewhere).refused("sheet", "Harvest Moon")


async def test_past_the_limit_it_is_the_oldest_change_that_can_no_longer_be_undone(table):
    await table.begin(leads=2)
    for _ in range(limits.UNDO - 1):
        await table.gm.slash("plot give", points=1, lead="Mara Voss")
    await table.gm.refused("undo", "nothing to undo at #2", entry=2)
    assert "Theo Park leaves the campaign" in await table.gm.undo(entry=3)

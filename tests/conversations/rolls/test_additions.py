"""What happens to a roll afterwards goes on the roll's own message."""

from bot.announcing.live import Caption, compose
from tests.conversations.contests.test_contest import answered, opened
from tests.support.table import PLAIN_SHEET

PRIMARY = 1


async def rolled(table, vs="12"):
    table.script(6, 4, 3)
    return await table.ann.slash("roll", dice="love, theo, genius", vs=vs)


async def test_a_roll_over_ten_minutes_old_gets_one_line_that_links_to_it(table):
    await table.begin(leads=1)
    roll = await rolled(table)
    await table.ann.slash("say", text="Well?")
    await table.wait(minutes=11)
    [line] = (await table.ann.click(roll, "Plot Point")).posts
    assert (
        "\n" not in line.text and str(roll.message.id) in line and ", 13 against" in line and not line.pings
    )
    assert "Total 13" in roll and "spends a Plot Point" in roll


async def test_only_a_change_of_move_pings_again(table):
    await table.begin(leads=2)
    first = await opened(table, 6, 4, 2, dice="love, theo, genius")
    raised = await table.ann.click(first, "Plot Point")
    assert not raised.posts and len(raised.requests) == 1 and "must beat 12" in first
    short = await answered(table, 6, 4, 3, dice="justice, mara, athletic")
    [line] = (await table.ben.click(short, "Plot Point")).posts
    assert line.pings == {table.ann} and "\n" not in line.text and str(short.message.id) in line


async def test_a_plot_point_is_highlighted_only_if_those_in_hand_could_turn_the_verdict(table):
    await table.begin(leads=1)
    rolls = [await rolled(table, vs) for vs in ("9", "12", "13")]
    assert [each.button("Plot Point").data["style"] == PRIMARY for each in rolls] == [False, True, False]


async def test_an_addition_to_a_deleted_message_posts_the_roll_again(table):
    await table.begin(leads=1)
    await table.ann.slash("note add", trait="Genius", text="d4: Add a d6 to Trouble to Reroll a die.")
    await table.confirm_triggers()
    await table.delete(await rolled(table))
    table.script(9)
    again = await table.ann.slash("use", what="Genius d4", choice="love")
    assert again.public and "Total 13" in again and "turns 6 into 9" in again and "Breakdown" in again.buttons


async def test_working_has_every_step_for_anyone_even_after_the_episode(table):
    await table.begin(leads=1)
    roll = await rolled(table)
    await table.ann.click(roll, "Plot Point")
    await table.gm.slash("episode start")
    await table.restart()
    working = await table.outsider.click(roll, "Breakdown")
    assert working.private and "That is 6 + 4." in working and "10 + 3 = 13" in working
    assert "Mara Voss goes from 3 Plot Points to 2" in working


async def test_undo_and_redo_change_the_rolls_own_message_and_print_it_no_second_time(table):
    await table.begin(leads=1)
    roll = await rolled(table)
    await table.ann.click(roll, "Plot Point")
    spent = roll.text
    for _ in range(2):
        _, verdict = (await table.ann.undo()).posts
        assert "Mara Voss's roll fails, 10 against 12" in verdict and not verdict.buttons
        assert "Total 10" in roll and "spends" not in roll and "Spend a Plot Point: +3" in roll.buttons
        await table.restart()
        assert len((await table.ann.slash("redo")).posts) == 2 and roll.text == spent
    assert "Total 13" in (await table.ann.click(roll, "Breakdown")).text.split("\n\n")[-1]


async def test_an_undo_links_to_an_old_turn_and_pings_whoever_must_move_again(table):
    await table.begin(leads=2)
    turn = await opened(table, 6, 4, 2, dice="love, theo, genius")
    await table.ben.click(turn, "Give in")
    await table.wait(hours=2)
    _, line = (await table.gm.undo()).posts
    assert line.pings == {table.ben} and "\n" not in line.text and str(turn.message.id) in line
    assert "Answer" in turn.buttons and "gives in" not in turn


async def test_an_undo_typed_in_private_leaves_a_public_roll_its_buttons(table):
    await table.begin(leads=1)
    roll, backstage = await rolled(table), await table.new_private_channel(table.ann)
    await table.ann.click(roll, "Plot Point")
    await table.ann.at(backstage).undo()
    assert "Total 10" in roll and "Spend a Plot Point: +3" in roll.buttons


async def test_a_full_message_cuts_its_additions_rather_than_show_an_old_total(table):
    await table.begin(leads=2)
    await opened(table, 6, 4)
    campaign = await table.campaign()
    turn = campaign.contests[0].turn
    text = compose(campaign, turn, [Caption(turn, line="word " * 395)]).text
    assert len(text) <= 2000 and "Total 10" in text and "…\n" in text and "must beat 10" in text


async def test_working_ends_on_the_true_total_after_a_hidden_features_reroll(table):
    await table.begin(leads=2)
    gm, sheet = table.gm, PLAIN_SHEET.format(name="Zod")
    await table.import_sheet(gm, sheet, hidden=True)
    await gm.slash("note add", lead="Zod", trait="Athletic", text="d4: Add a d6 to Trouble to Reroll a die.")
    await table.confirm_triggers()
    table.script(6, 4, 2)
    turn = await gm.slash("contest", lead="Zod", opponent="Theo", dice="duty, athletic")
    await gm.slash("use", lead="Zod", what="Athletic d4", choice="duty")
    working = await table.ben.click(turn, "Breakdown")
    assert "Total 6" in turn and "Total 6" in working and "Reroll" not in working


async def test_a_line_that_points_to_an_old_roll_leaves_its_small_print_there(table):
    await table.begin(leads=1)
    await table.ann.slash("note add", trait="Genius", text="d4: Add a d6 to Trouble to Reroll a die.")
    await table.confirm_triggers()
    roll = await rolled(table)
    await table.wait(minutes=11)
    table.script(9)
    [line] = (await table.ann.slash("use", what="Genius d4", choice="love")).posts
    assert "uses Genius d4" in line and "Rerolling" not in line
    assert "-# Rerolling Love d10 turns 6 into 9." in roll.text
    working = await table.ann.click(roll, "Breakdown")
    assert "As it stands" in working and "That is 9 + 4" in working

"""What happens to a roll afterwards goes on the roll's own message."""

from tests.conversations.contests.test_contest import answered, opened

PRIMARY = 1


async def rolled(table, vs="12"):
    table.script(6, 4, 3)
    return await table.ann.slash("roll", dice="love, theo, genius", vs=vs)


async def test_a_roll_over_ten_minutes_old_gets_one_line_that_links_to_it(table):
    await table.begin(leads=1)
    roll = await rolled(table)
    await table.wait(minutes=11)
    [line] = (await table.ann.click(roll, "Plot Point")).posts
    assert "\n" not in line.text and str(roll.message.id) in line and "Total 13" in line and not line.pings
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
    await table.delete(await rolled(table))
    table.script(9)
    again = await table.ann.slash("use", what="Genius d4", choice="love")
    assert again.public and "Total 13" in again and "is rerolled" in again and "Working" in again.buttons


async def test_working_has_every_step_for_anyone_even_after_the_episode(table):
    await table.begin(leads=1)
    roll = await rolled(table)
    await table.ann.click(roll, "Plot Point")
    await table.gm.slash("episode start")
    await table.restart()
    working = await table.outsider.click(roll, "Working")
    assert working.private and "6 (Love) + 4 (Theo)" in working and "10 + 3 = 13" in working
    assert "Plot Points drop to 2 (was 3)" in working


async def test_how_a_trigger_was_read_is_told_to_its_writer_alone(table):
    await table.begin(leads=1)
    text = "d4: Add a d6 to Trouble to Reroll a die."
    told, aside = (await table.ann.slash("note add", trait="Genius", text=text)).messages
    assert told.public and "Read as" not in told and aside.private and "Read as" in aside

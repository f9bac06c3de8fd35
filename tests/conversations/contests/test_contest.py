"""Contests, by button and by command, across days, restarts and undos."""

from engine.core.dice import Die

WAITING = ["Answer", "Give in", "Call off", "Use…"]


async def opened(table, *faces, dice="love, theo", **options):
    """Mara starts a Contest with Theo."""
    table.script(*faces)
    return await table.ann.slash("contest", opponent="Theo Park", dice=dice, **options)


async def answered(table, *faces, dice="justice, mara"):
    table.script(*faces)
    return await table.ben.slash("contest", opponent="Mara Voss", dice=dice)


async def test_a_contest_by_button_pings_whoever_is_next_and_outlives_days_and_restarts(table):
    await table.begin(leads=3)
    first = await opened(table, 6, 4, stakes="Stay out of the mine")
    assert first.pings == {table.ben} and first.buttons == ["Answer", "Give in", "Aid", "Use…", "More…"]
    assert len((await table.cal.click(first, "More…")).requests) == 1
    assert first.buttons[4:] == ["Interfere", "Call off", "Breakdown"]
    assert "over “Stay out of the mine”" in first and "Theo Park must beat 10, or give in for free" in first
    await table.wait(days=9)
    await table.restart()
    pending = await table.cal.slash("pending")
    assert f"{table.ben.mention} to beat 10" in pending and str(first.message.id) in pending
    for other in (table.ann, table.cal, table.outsider):
        await table.refused(other.click(first, "Answer"), "not your Lead")

    form = await table.ben.click(await table.ben.click(first, "Answer"), "Type")
    await table.restart()
    await table.refused(table.ben.submit(form, "justcie"), "Justice")
    table.script(7, 5)
    second = await table.ben.submit(form, "justice, mara")
    assert "Theo Park answers Mara Voss" in second and "Total 12 against 10: succeeds" in second
    assert second.pings == {table.ann} and first.buttons == []
    await table.refused(table.ben.submit(form, "justice, mara"), "already been done")

    form = await table.ann.click(await table.ann.click(second, "Answer"), "Type")
    assert form.form["Traits and dice"] == "Love, Theo"
    table.script(8, 4)
    third = await table.ann.submit(form)
    assert "a tie, which fails" in third and "Theo Park wins" in third and "Plot Point" not in third
    assert third.pings == {table.ben} and "choose the Stress" in await table.cal.slash("pending")
    await table.wait(days=30)
    await table.restart()
    kinds = third.menu()
    await table.refused(table.ann.select(kinds, "Afraid"), "not your Lead")
    table.script(9, 2)
    await table.ben.select(kinds, "Afraid")
    assert (await table.lead()).stress_of("Afraid").die is Die.D10
    await table.refused(table.ben.select(kinds, "Angry"), "over")
    assert not third.menus and "Nothing is pending" in await table.cal.slash("pending")


async def test_a_contest_by_command_takes_turns_and_retires_the_old_buttons(table):
    await table.begin(leads=2)
    assert list(await table.ann.autocomplete("contest", "opponent")) == ["Theo Park", "Trouble"]
    assert list(await table.ann.autocomplete("contest", "dice", "love, gen")) == ["love, Genius"]
    assert await table.ann.autocomplete("contest", "challenge", "lov") == {"Love d10": "Love"}
    assert list(await table.ben.autocomplete("contest", "lead")) == ["Theo Park"]
    await table.ann.refused("contest", "their own opponent", opponent="Mara Voss", dice="love")
    await table.ann.refused("contest", "Theo Park", opponent="Teo Park", dice="love")
    await table.ann.refused("contest", "without giving a number", opponent="Theo Park", dice="love vs 3")
    first = await opened(table, 6, 4)
    answer, give_in = first.button("Answer"), first.button("Give in")
    await table.ann.refused("contest", "waiting for Theo Park", opponent="Theo Park", dice="love")
    assert (await answered(table, 7, 5)).pings == {table.ann} and first.buttons == []
    assert (await opened(table, 9, 8)).pings == {table.ben}
    for old in (answer, give_in):
        await table.refused(table.ben.click(old), "moved on")
    assert len((await table.campaign()).contests) == 1


async def test_a_drive_challenged_in_a_contest_rolls_three_dice_throughout_and_steps_back_once(table):
    await table.begin(leads=2)
    first = await opened(table, 2, 3, 4, dice="love", challenge="love")
    assert "challenges Love" in first and (await table.lead()).trait("Love").rated == "d8"
    table.script(5, 4, 2)
    second = await table.ben.type_dice(await table.ben.click(first, "Answer"), "truth", "truth")
    assert "challenges Truth" in second and (await table.lead("Theo Park")).growth == (Die.D8,)
    third = await opened(table, 10, 9, 8, dice="love", challenge="Love")
    assert (
        "Love d10 ×3: 10, 9, 8" in third
        and "challenges" not in third
        and (await table.lead()).trait("Love").rated == "d8"
    )
    assert (await table.lead()).growth == (Die.D10, Die.D10, Die.D8)


async def test_giving_in_is_free_before_rolling_and_costs_a_plot_point_after(table):
    await table.begin(leads=2)
    first = await opened(table, 6, 4, stakes="The keys")
    await table.refused(table.ann.click(first, "Give in"), "not your Lead")
    free = await table.ben.click(first, "Give in")
    assert (
        "gives in" in free
        and "The keys" in free
        and (await table.lead("Theo Park")).plot == 3
        and first.buttons == []
    )

    await opened(table, 6, 4)
    second = await answered(table, 7, 5)
    assert "pay a Plot Point to give in" in second
    await table.ann.slash("plot spend", points=3)
    await table.refused(table.ann.click(second, "Give in"), "Plot Point")
    await table.gm.slash("plot give", points=1, lead="Mara Voss")
    give_in = second.button("Give in")
    taps = await table.together(table.ann.click(give_in), table.ann.click(give_in))
    assert sorted(tap.private for tap in taps) == [False, True]
    assert [lead.plot for lead in (await table.campaign()).leads] == [0, 4]


async def test_a_plot_point_can_turn_a_lost_contest_until_the_stress_is_named(table):
    await table.begin(leads=2)
    await opened(table, 6, 4)
    short = await answered(table, 5, 4, 3, 2, dice="justice, mara, athletic, d6")
    assert "Theo Park can still turn it around" in short
    kinds = short.menu()
    turned = await table.ben.click(short, "Plot Point")
    assert (await table.campaign()).contests[0].last.total == 12 and turned.pings == {table.ann}
    assert (
        short.buttons == ["Answer", "Give in", "Spend a Plot Point: +2", "Use…", "More…"] and not short.menus
    )
    spend = turned.button("Plot Point")
    await table.refused(table.ann.select(kinds, "Angry"), "moved on")
    assert "Total 13 against 12: succeeds" in await opened(table, 9, 4)
    await table.refused(table.ben.click(spend), "too late")


async def test_the_gm_answers_for_a_feature_and_stress_past_d12_is_stressed_out(table):
    await table.begin(leads=1)
    await table.gm.slash("lead create", name="Sheriff Cole", feature=True)
    await table.ann.slash("stress add", kind="Angry", die="d12")
    table.script(4, 3)
    first = await table.gm.slash("contest", opponent="Mara Voss", dice="power, duty", lead="Sheriff Cole")
    table.script(2, 2)
    lost = await table.ann.type_dice(await table.ann.click(first, "Answer"), "love, theo")
    assert lost.pings == {table.gm}
    assert (await table.gm.select(lost, "Angry")).public and (await table.lead()).stressed_out


async def test_only_the_gm_calls_a_contest_off_and_its_buttons_reach_no_later_one(table):
    await table.begin(leads=2)
    first = await opened(table, 6, 4)
    buttons = [first.button(label) for label in WAITING[:3]]
    await table.refused(table.ann.click(first, "Call off"), "Only a GM")
    assert "Nobody takes Stress" in await table.gm.click(first, "Call off") and first.buttons == []
    await opened(table, 6, 4)
    for button in buttons:
        await table.refused(table.gm.click(button), "over")


async def test_pending_posts_again_a_contest_whose_message_was_deleted(table):
    await table.begin(leads=2)
    await table.delete(await opened(table, 6, 4))
    again = await table.ann.slash("pending")
    assert "must beat 10" in again and again.pings == {table.ben}
    assert "gives in" in await table.ben.click(again, "Give in")


async def test_pending_can_repost_a_turn_that_discord_would_not_take(table):
    await table.begin(leads=2)
    await opened(table, 6, 4)
    table.fail("POST", "/interactions/*/*/callback", status=403)
    table.fail("POST", "/channels/*/messages", status=403)
    assert "change was saved" in await answered(table, 3, 2)
    again = await table.ann.slash("pending")
    assert "takes" in await table.ann.select(again, "Afraid")


async def test_undo_steps_a_contest_back_a_turn_and_hides_no_roll(table):
    await table.begin(leads=2)
    first = await opened(table, 6, 4, 3, dice="love, theo, genius")
    lost = await answered(table, 3, 2)
    kinds = lost.menu()
    await table.ann.select(kinds, "Afraid")
    await table.ann.refused("undo", "only a GM")
    reopened = await table.gm.slash("undo")
    assert "Mara Voss wins" in reopened and lost.menus and not (await table.lead("Theo Park")).stress

    back = await table.gm.slash("undo")
    assert "Theo Park answers Mara Voss" in back and "must beat 10" in back and back.pings == {table.ben}
    assert first.buttons == ["Answer", "Give in", "Spend a Plot Point: +3", "Use…", "More…"]
    answer, spend = first.button("Answer"), first.button("Plot Point")
    assert "Total 5 against 10" in await table.ann.slash("history")
    await answered(table, 4, 2)
    await table.refused(table.ann.select(kinds, "Afraid"), "moved on")

    await table.gm.slash("undo")
    await table.gm.slash("undo")
    await table.refused(table.ben.click(answer), "over")
    await table.refused(table.ann.click(spend), "was undone")
    assert "Nothing is pending" in await table.ann.slash("pending")

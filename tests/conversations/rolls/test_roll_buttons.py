"""Each button on a roll is for one person, works once, and survives a restart and an undo honestly."""

from engine.core.dice import Die


async def test_a_plot_point_adds_the_next_die_for_the_roller_and_once(table):
    await table.begin(leads=2)
    table.script(6, 4, 3, 2)
    roll = await table.ann.slash("roll", dice="love, theo, genius, d6", vs="12")
    spend = roll.button("Spend a Plot Point: +3")
    await table.restart()
    await table.refused(table.ben.click(spend), "not your Lead")
    taps = await table.together(table.ann.click(spend), table.ann.click(spend))
    spent, again = sorted(taps, key=lambda tap: tap.private)
    assert "Total 13 against 12: succeeds" in spent and "10 + 3 = 13" in await table.ben.click(
        roll, "Breakdown"
    )
    assert (await table.lead()).plot == 2 and again.private and "used already" in again
    assert roll.buttons == ["Spend a Plot Point: +2", "Use…", "Breakdown", "More…"]

    spend = roll.button("Plot Point")
    await table.ann.slash("plot spend", points=2)
    assert roll.buttons == ["Use…", "Breakdown", "More…"]
    await table.refused(table.ann.click(spend), "Plot Point")
    await table.gm.slash("plot give", points=1, lead="Mara Voss")
    assert "Total 15" in await table.ann.click(roll, "Plot Point")
    assert roll.buttons == ["Use…", "Breakdown", "More…"]


async def test_the_gm_buys_each_one_once(table):
    await table.begin(leads=1)
    table.script(1, 1, 1, 4)
    roll = await table.ann.slash("roll", dice="love, theo, genius, d6")
    assert roll.buttons == ["Use…", "GM: Buy a 1 (d8)", "GM: Buy a 1 (d10)", "Breakdown"]
    buy = roll.button("(d8)")
    await table.refused(table.ann.click(buy), "Only a GM")
    bought = await table.gm.click(buy)
    assert len(bought.requests) == 1 and not bought.posts
    await table.refused(table.gm.click(buy), "used already")
    await table.gm.click(roll, "(d8)")
    await table.gm.click(roll, "(d10)")
    assert roll.buttons == ["Use…", "Breakdown"] and (await table.lead()).plot == 6
    assert (await table.campaign()).trouble == (Die.D10, Die.D8, Die.D8, Die.D6, Die.D6)


async def test_the_roller_inflicts_stress_once_and_the_roll_then_loses_its_buttons(table):
    await table.begin(leads=3)
    table.script(6, 1, 4, 2)
    roll = await table.ann.slash("roll", dice="love, theo, genius, d6")
    assert "Inflict Stress" not in roll.buttons
    await table.ann.click(roll, "More…")
    inflict, spend = roll.button("Inflict Stress"), roll.button("Plot Point")
    await table.refused(table.ben.click(inflict), "not your Lead")
    question, twin = await table.ann.click(inflict), await table.ann.click(inflict)
    assert question.private and question.menu().options == ["Theo Park", "Iris Bell"]
    await table.ann.select(question, "Theo Park")
    await table.restart()
    table.script(2, 7, 3)
    await table.ann.select(question, "Afraid")
    assert "Theo Park takes d8 Afraid Stress" in roll and table.said()[-1] == roll.message
    assert table.dice.rolled[-3:] == [(10, 2), (8, 7), (6, 3)]
    assert roll.buttons == ["GM: Buy a 1 (d8)", "Breakdown"] and not question.menus
    await table.refused(table.ann.select(twin, "Iris Bell"), "used already")
    await table.refused(table.ann.click(inflict), "used already")
    await table.refused(table.ann.click(spend), "too late")


async def test_the_menu_of_who_takes_stress_reaches_every_character(table):
    await table.begin(leads=1)
    for number in range(26):
        await table.gm.slash("lead create", name=f"Guard {number}", feature=True)
    table.script(6)
    question = await table.ann.click(await table.ann.slash("roll", dice="love"), "Inflict Stress")
    await table.ann.select(question, "More")
    await table.ann.select(question, "Guard 25")
    await table.ann.select(question, "Injured")
    assert (await table.lead("Guard 25")).stress_of("Injured").die is Die.D10


async def test_buttons_end_with_their_episode(table):
    await table.begin(leads=2)
    table.script(6, 1, 4, 2)
    roll = await table.ann.slash("roll", dice="love, theo, genius, d6")
    await table.ann.click(roll, "More…")
    await table.gm.slash("episode start")
    for label in ("Plot Point", "Inflict Stress", "Buy a 1"):
        await table.refused(table.gm.click(roll, label), "another episode")


async def test_an_undone_roll_stays_on_record_and_its_buttons_reach_no_later_roll(table):
    await table.begin(leads=2)
    before = await table.lead()
    table.script(9, 1, 4, 3)
    roll = await table.ann.slash("roll", dice="love, genius", challenge="Love")
    await table.ann.click(roll, "More…")
    buttons = [roll.button(label) for label in ("Plot Point", "Inflict Stress", "Buy a 1")]
    await table.ann.refused("undo", "only a GM")
    undone = await table.gm.slash("undo")
    assert "challenges Love" in undone and "Love is back to d10" in undone and await table.lead() == before
    assert "This roll has been undone" in roll and "Total 13" in roll and roll.buttons == []
    history = await table.ben.slash("history")
    assert "(undone)" in history and "Total 13" in history
    assert "d10: 3 rolls" in await table.ben.slash("dicestats")
    table.script(9, 1, 4, 3)
    await table.ann.slash("roll", dice="love, genius", challenge="Love")
    for button in buttons:
        await table.refused(table.gm.click(button), "was undone")


async def test_undoing_a_button_gives_it_back_once(table):
    await table.begin(leads=1)
    table.script(6, 4, 3)
    roll = await table.ann.slash("roll", dice="love, theo, genius")
    spend = roll.button("Plot Point")
    await table.ann.click(spend)
    await table.ann.slash("undo")
    assert (await table.lead()).plot == 3 and "Total 10" in roll
    assert "Total 13" in await table.ann.click(roll, "Plot Point")
    await table.refused(table.ann.click(spend), "used already")


async def test_undo_neither_shows_nor_buries_a_secret_roll(table):
    await table.begin(leads=1)
    gm = table.gm
    await gm.slash("lead create", name="Zod", traits="Depth 2d6, Duty d10", hidden=True)
    await gm.slash("roll", dice="duty", lead="Zod")
    secret = await gm.slash("roll", dice="duty", challenge="Duty", secret=True, lead="Zod")
    assert secret.message.plain == "Zod rolls in secret."
    await gm.undo()
    assert not any("challenges" in each for each in table.said()) and not (await table.lead("Zod")).challenged
    shown = await gm.click(secret, "Reveal")
    assert "Total" in shown and "has been undone" in shown

"""An Increase or Decrease stays with the Stress that it was for, when a Plot Point turns the result round."""

from engine.core.dice import Die

INCREASE = "d4: Spend a Plot Point to Increase your opponent's Angry Stress pool."
DECREASE = "d4: Spend a Plot Point to Decrease your Stress pool."
EVERY_KIND = ["Afraid", "Angry", "Exhausted", "Injured", "Insecure"]


async def seated(table, trigger):
    await table.begin(leads=3)
    await table.ann.slash("note add", trait="Genius", text=trigger)
    await table.confirm_triggers()


async def rolled(table, member, command, *faces, **options):
    table.script(*faces)
    return await member.slash(command, **options)


async def showdown(table, mara, theo):
    opened = await rolled(table, table.ann, "contest", *mara, opponent="theo, iris", dice="d8 d8 d8")
    card = opened.messages[-1]
    await table.cal.click(card, "Give in")
    return opened, card, await rolled(table, table.ben, "contest", *theo, opponent="Mara", dice="d8 d8 d8")


async def inflict(table, member, where, kind):
    """Returns the kinds that were offered, and the sizes of the dice that sized the Stress."""
    question = await member.click(where, "Inflict Stress")
    if "Theo Park" in question.menu().options:
        await member.select(question, "Theo Park")
    offered, before = question.menu().options, len(table.dice.rolled)
    await member.select(question, kind)
    return offered, [sides for sides, _ in table.dice.rolled[before:]]


async def test_an_increase_does_not_fall_on_the_leader_who_then_loses_a_showdown(table):
    await seated(table, INCREASE)
    _, card, theos = await showdown(table, (5, 5, 2), (5, 4, 4))
    await table.ann.slash("use", what="Genius d4")
    await table.ben.click(theos.message, "Plot Point")
    assert await inflict(table, table.ben, card, "Afraid") == (EVERY_KIND, [8, 8, 8])
    assert (await table.lead()).stress_of("Afraid").die is Die.D8


async def test_a_decrease_does_not_shield_the_opponent_who_then_loses_a_showdown(table):
    await seated(table, DECREASE)
    maras, card, _ = await showdown(table, (5, 4, 4), (5, 5, 2))
    await table.ann.slash("use", what="Genius d4")
    await table.ann.click(maras.message, "Plot Point")
    assert await inflict(table, table.ann, card, "Afraid") == (EVERY_KIND, [8, 8, 8])


async def test_an_increase_does_not_fall_on_a_roller_whom_trouble_then_beats(table):
    await seated(table, INCREASE)
    await table.gm.slash("trouble add", die="d6")
    roll = await rolled(table, table.ann, "roll", 5, 4, 4, 4, 4, dice="d8 d8", vs="trouble")
    await table.ann.slash("use", what="Genius d4")
    await table.gm.click(roll, "Spend a Trouble die")
    assert await inflict(table, table.gm, roll, "Afraid") == (EVERY_KIND, [6, 6, 6])


async def test_a_decrease_does_not_shield_the_target_of_a_roll_that_then_succeeds(table):
    await seated(table, DECREASE)
    roll = await rolled(table, table.ann, "roll", 5, 4, 4, dice="d8 d8 d8", vs="10")
    await table.ann.slash("use", what="Genius d4")
    await table.ann.click(roll, "Plot Point")
    assert await inflict(table, table.ann, roll, "Afraid") == (EVERY_KIND, [8, 8, 8])

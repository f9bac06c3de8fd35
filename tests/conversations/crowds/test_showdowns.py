"""A Showdown: everyone rolls once or gives in, and the highest total deals the Stress."""

import discord
import pytest

from engine.campaign.scene import Did
from engine.core.dice import Die
from tests.conversations.campaign.test_transfer import export, imported
from tests.conversations.story.telling import told

GIVE = "d4: Give your opposition a d8 to Earn a Plot Point."
DECREASE = "d4: Spend a Plot Point to Decrease your Stress pool."


async def open_showdown(table, *faces, **options):
    table.script(*faces)
    reply = await table.ann.slash("contest", opponent="theo, iris", stakes="The last seat", **options)
    return reply.messages[-1]


async def test_the_highest_total_stresses_each_who_rolled_lower(table):
    await table.begin(leads=3)
    ann, ben, cal = table.ann, table.ben, table.cal
    showdown = await open_showdown(table, 3, dice="love")
    assert showdown.pings == {ben, cal}
    await ann.refused("contest", "already", opponent="iris, theo", dice="love")
    table.script(5, 4)
    builder = await cal.click(showdown, "Roll")
    await cal.tap_dice(builder, "Justice d10", "Angry d8")
    await table.restart()
    table.script(6)
    last = await ben.slash("contest", opponent="Mara", dice="justice")
    assert last.pings == {cal, ann} and "Iris Bell wins" in showdown
    assert not any("Inflict" in label for label in last.message.buttons)
    await table.refused(ann.click(showdown, "Inflict Stress"), "not your Lead")

    for loser, faces in (("Theo", (9, 2)), (None, (2, 7))):
        question = await cal.click(showdown, "Inflict Stress")
        if loser:
            await cal.select(question, loser)
        table.script(*faces)
        await cal.select(question, "Afraid")
    campaign = await table.campaign()
    mara, theo, iris = campaign.leads
    assert [lead.stress_of("Afraid").die for lead in (mara, theo)] == [Die.D8, Die.D10]
    assert [deed.did for deed in iris.deeds] == [Did.WON] * 2 and not campaign.waiting
    await table.gm.undo()
    assert not (await table.lead()).stress_of("Afraid") and (await table.campaign()).crowds[0].to_stress == [
        mara.id
    ]


async def test_a_tie_stresses_nobody_until_a_plot_point_breaks_it_and_that_point_is_gone(table):
    await table.begin(leads=3, plot_rules="book")
    ann, ben, cal = table.ann, table.ben, table.cal
    showdown = await open_showdown(table)
    await cal.click(showdown, "Give in")
    table.script(4, 4, 2, 8)
    hers = await ann.slash("contest", opponent="theo, iris", dice="love, theo, genius")
    await ben.slash("contest", opponent="everyone", dice="justice")
    assert "tie" in showdown and not (await table.campaign()).waiting
    assert await told(table) == ["Mara Voss and Theo Park are evenly matched, over “The last seat”"]

    await ann.click(hers, "Plot Point")
    await ann.click(showdown, "Spare them")
    campaign = await table.campaign()
    assert [lead.plot for lead in campaign.leads] == [2, 3, 3] and not campaign.waiting
    assert [lead.deeds[-1].did for lead in campaign.leads] == [Did.WON, Did.LOST, Did.GAVE_IN]


async def test_triggers_work_as_in_a_contest(table):
    await table.begin(leads=3)
    ann, ben, cal = table.ann, table.ben, table.cal
    await ben.slash("note add", trait="Athletic", text=GIVE)
    await table.confirm_triggers()
    await cal.slash("note add", trait="Athletic", text=DECREASE)
    await table.confirm_triggers()
    showdown = await open_showdown(table, 2, dice="love")
    table.script(7)
    await ben.slash("use", what="Athletic", choice="Mara")
    await ben.slash("use", what="Athletic", choice="Iris")
    table.script(2, 2, 3)
    await cal.slash("contest", opponent="Mara", dice="duty")
    await ben.slash("contest", opponent="Mara", dice="duty")
    assert [each.total for each in (await table.campaign()).crowds[0].entrants] == [9, 3, 4]

    question = await ann.select(await ann.click(showdown, "Inflict Stress"), "Iris")
    await ann.select(question, "Angry")
    table.script(5, 2)
    await cal.slash("use", what="Athletic")
    assert (await table.lead("Iris")).stress_of("Angry").die is Die.D8


async def test_one_who_is_stressed_out_drops_out_and_the_last_one_left_wins_without_a_roll(table):
    await table.begin(leads=3)
    several = await table.ann.move("Contest", "Several")
    await table.ann.submit(await table.ann.select(several, "Theo", "Iris"), "The last seat")
    showdown = table.said()[-1]
    await table.ann.refused("contest", "Trouble cannot", opponent="theo, trouble")
    for _ in range(2):
        await table.gm.slash("stress add", lead="Iris", kind="Injured", die="d12")
    assert "Roll in the Showdown" in (await table.ben.slash("play")).buttons
    await table.ben.click(showdown, "Give in")
    assert "Mara Voss wins" in showdown and not (await table.campaign()).waiting


async def test_a_showdown_that_stress_decides_is_told_like_any_other(table):
    await table.begin(leads=3)
    await table.ben.click(await open_showdown(table), "Give in")
    for _ in range(2):
        await table.gm.slash("stress add", lead="Iris", kind="Injured", die="d12")
    assert (await table.lead()).deeds[-1].did is Did.WON
    assert sum("The last seat" in line for line in await told(table)) == 2


async def test_giving_in_does_not_call_again_on_those_who_were_awaited_already(table):
    await table.begin(leads=3)
    showdown = await open_showdown(table)
    assert not (await table.cal.click(showdown, "Give in")).posts and "Iris Bell gives in" in showdown


async def test_what_the_opener_says_with_no_dice_waits_in_the_builder(table):
    await table.begin(leads=3)
    builder = await open_showdown(table, say="Mine!", challenge="Love")
    await table.ann.tap_dice(builder)
    assert "Mine!" in await told(table) and (await table.lead()).challenged
    assert len((await table.campaign()).crowds[0].to_roll) == 2


async def test_a_plain_roll_beside_a_showdown_says_that_it_did_not_count(table):
    await table.begin(leads=3)
    await open_showdown(table)
    note = (await table.ben.slash("roll", dice="duty")).messages[-1]
    assert note.private and "did not count for the Showdown" in note
    assert (await table.ben.slash("contest", opponent="Mara", dice="duty")).public


async def test_a_new_episode_names_the_crowds_that_it_ends_here_and_keeps_a_showdown_that_was_won(table):
    await table.begin(leads=3)
    gm = table.gm
    showdown = await open_showdown(table, 9, 2, dice="love")
    await table.ben.slash("contest", opponent="Mara", dice="duty")
    await table.cal.click(showdown, "Give in")
    test = await gm.slash("test", target="mara, theo", vs="7")
    await gm.at(await table.new_private_channel(gm, table.ben, table.cal)).slash(
        "test", target="theo, iris", vs="13"
    )
    start = await gm.slash("episode start")
    assert "Showdown between" in start and "against 7" in start and "against 13" not in start
    assert "must beat" not in test and "may inflict" not in showdown and "Roll" not in test.buttons
    assert not (await table.campaign()).waiting
    assert "Mara Voss wins against Theo Park" in await gm.slash("episode recap", episode="1")
    await gm.undo()
    assert not any("against 13" in each for each in table.said())
    assert len((await table.campaign()).waiting) == 3 and not await told(table)


async def test_a_tie_has_one_story_line_that_follows_who_is_tied_and_survives_an_export(table):
    await table.begin(leads=3)
    gm = table.gm
    table.script(3, 3, 2)
    hers = await table.ann.slash("contest", opponent="theo, iris", dice="d6 d6 d6")
    for member in (table.ben, table.cal):
        table.script(4, 4)
        await member.slash("contest", opponent="Mara", dice="d6 d6")
    assert await told(table) == ["Theo Park and Iris Bell are evenly matched."]

    await table.ann.click(hers, "Plot Point")
    all_three = ["Mara Voss, Theo Park and Iris Bell are evenly matched."]
    assert await told(table) == all_three
    await imported(gm, await export(gm))
    assert await told(table) == all_three


@pytest.mark.parametrize(("rival", "is_highlighted"), [((5, 4), False), ((6, 5), True), ((9, 8), False)])
async def test_a_plot_point_is_highlighted_when_it_would_take_the_lead(table, rival, is_highlighted):
    await table.begin(leads=3)
    await open_showdown(table)
    table.script(6, 4, 3)
    mine = await table.ann.slash("contest", opponent="Theo", dice="love, theo, genius")
    table.script(*rival)
    await table.cal.slash("contest", opponent="Mara", dice="justice, mara")
    assert (mine.button("Plot Point").data["style"] == discord.ButtonStyle.primary.value) is is_highlighted

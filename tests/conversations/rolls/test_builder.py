"""The pool builder: rolling with no typing."""

import pytest
from sqlalchemy import func, update

from bot.storage import schema
from engine.core.dice import Die
from tests.support.table import MARA


async def opened(table, *faces, **options):
    table.script(*faces)
    return await table.ann.slash("contest", opponent="Theo Park", dice="love, theo", **options)


async def test_a_contest_is_answered_in_five_taps_and_again_in_two(table):
    await table.begin(leads=2)
    ann, ben = table.ann, table.ben
    builder = await ben.click(await opened(table, 6, 4), "Answer")
    assert builder.private and "Theo Park answers Mara Voss" in builder and "Angry d8" in builder.buttons
    before = await table.rows()
    for label in ("Justice d10", "Mara d8", "Athletic d8"):
        assert len((await ben.click(builder, label)).requests) == 1
    assert await table.rows() == before
    assert "Fair is fair." in builder and "Chance to beat 10: 66.6%" in builder
    await table.restart()
    table.script(7, 5, 2)
    await ben.click(builder, "Roll")
    turn = table.said()[-1]
    assert "Total 12 against 10: succeeds" in turn and turn.pings == {ann} and not builder.buttons
    assert turn.stored.reference is None
    table.script(9, 8)
    await ann.click(await ann.click(turn, "Answer"), "Roll")
    assert "Love d10: 9" in table.said()[-1] and "Theo d8: 8" in table.said()[-1]


async def test_tapping_announces_just_what_typing_would(table):
    await table.begin(leads=2)
    options = {"vs": "9", "label": "*Catch* @everyone \\ it"}
    table.script(9, 4, 7, 2, 3, 5, 6)
    typed = (await table.ann.slash("roll", dice="love, theo, d6, ruiz", challenge="love", **options)).text
    await table.gm.undo()
    builder = await table.ann.slash("roll", **options)
    await table.ann.click(builder, "Challenge")
    assert "Pick the Value or Relationship to triple first" in builder
    for label in ("Love d10", "Genius d8", "Theo d8", "Genius d8", "Challenge"):
        await table.ann.click(builder, label)
    await table.ann.select(builder, "Love", menu="challenge")
    await table.ann.select(builder, "d6", menu="More dice")
    table.script(9, 4, 7, 2, 3, 5, 6)
    await table.ann.tap_dice(builder, "Deputy Ruiz 2d6")
    assert table.said()[-1].text == typed


async def test_a_second_tap_on_roll_rolls_nothing_and_a_changed_sheet_redraws(table):
    await table.begin(leads=1)
    builder = await table.ann.slash("roll", challenge="love", vs="trouble")
    assert "Love d10 ×3, challenged" in builder and "Chance to beat Trouble (d6 d6)" in builder
    await table.ann.slash("trait edit", trait="Love", rating="d12")
    before = await table.rows()
    await table.ann.click(builder, "Roll")
    assert "have not rolled" in builder and "Love d12 ×3" in builder and await table.rows() == before
    roll = builder.button("Roll")
    await table.together(table.ann.click(roll), table.ann.click(roll))
    assert [sides for sides, _ in table.dice.rolled] == [12, 12, 12, 6, 6]
    await table.refused(table.ann.click(await table.ann.slash("roll"), "Roll"), "no dice")


async def test_a_sheet_of_200_traits_is_reached_through_menus(table):
    await table.begin(leads=0)
    gear = "".join(f"Gadget {number:03} d6\n" for number in range(182))
    await table.import_sheet(table.ann, MARA.replace("Gear\n", f"Gear\n{gear}"))
    builder = await table.ann.slash("roll")
    while not any("Gadget 181" in each for each in builder.menu("Assets").options):
        await table.ann.select(builder, "More…", menu="Assets")
    await table.ann.select(builder, "Gadget 181", menu="Assets")
    await table.ann.tap_dice(builder, "Love d10")
    assert "Gadget 181 d6" in table.said()[-1] and "Love d10" in table.said()[-1]


async def test_by_the_book_the_builder_shows_the_price_and_keeps_what_was_paid_for(table):
    await table.begin(leads=2, plot_rules="book")
    await table.ben.slash("note add", trait="Athletic", text="Limit: Bad knee")
    builder = await table.ann.slash("contest", opponent="Theo Park")
    await table.ann.submit(await table.ann.click(builder, "Stakes"), "The *keys*")
    for label in ("Genius d8", "Exploit a Limit", "Love d10", "Duty d8"):
        await table.ann.click(builder, label)
    await table.ann.select(builder, "my Angry d8")
    assert "Adding Duty and my Angry costs 2 Plot Points. You have 3." in builder
    table.script(2, 2, 2, 2, 2, 2)
    await table.ann.click(builder, "Roll")
    turn = table.said()[-1]
    assert "over “The *keys*”" in turn and "Genius d8 ×3" in turn and (await table.lead()).plot == 1
    assert "Own Angry Stress d8" in turn and (await table.lead()).growth == (Die.D10, Die.D8)
    table.script(9)
    await table.ben.tap_dice(await table.ben.click(turn, "Answer"), "Justice d10")
    again = await table.ann.click(table.said()[-1], "Answer")
    assert [line.split(" d")[0] for line in again.plain.splitlines() if line[:2] == "- "] == [
        "- Genius",
        "- Love",
        "- Duty",
        "- my Angry",
    ]
    await table.refused(table.ann.tap_dice(again, "Glory", "Truth d8"), "and Mara Voss has 1")


def list_from_first_button(builder):
    """Every part of the message from the first Trait's row down, without its colour or its id."""
    rows = builder.message.stored.components
    first = next(
        at for at, row in enumerate(rows) if any("label" in each for each in row.get("components", ()))
    )
    return [row.get("content") or [each.get("label") for each in row["components"]] for row in rows[first:]]


async def test_nothing_below_the_first_button_changes_as_traits_are_picked(table):
    await table.begin(leads=2, plot_rules="book")
    await table.ben.slash("contest", opponent="Mara", dice="justice", stakes="Tell the sheriff")
    builder = await table.ann.click(table.said()[-1], "Answer")
    assert "Tell the sheriff" in builder and "I keep the people I choose." in builder
    before = list_from_first_button(builder)
    for label in ("Love d10", "Theo d8", "Duty d8", "Genius d8"):
        await table.ann.click(builder, label)
        assert list_from_first_button(builder) == before, label


async def test_last_pool_picks_what_the_lead_rolled_last(table):
    await table.begin(leads=1)
    assert "Last pool" not in (await table.ann.slash("roll")).buttons
    await table.ann.at(await table.new_thread()).slash("roll", dice="love, theo, d6, d6")
    await table.ann.tap_dice(await table.ann.slash("roll"), "Duty d8", "Last pool")
    assert [sides for sides, _ in table.dice.rolled] == [10, 8, 6, 6] * 2


@pytest.mark.parametrize("stored_by_3", [False, True])
async def test_last_pool_picks_the_leads_own_stress_again(table, stored_by_3):
    await table.begin(leads=1)
    await table.gm.slash("stress add", lead="Mara Voss", kind="Afraid", die="d8")
    await table.ann.slash("roll", dice="love, my afraid")
    if stored_by_3:
        renamed = func.replace(schema.rolls.c.doc, "Own Afraid Stress", "my Afraid")
        await table.store.run(lambda db: db.execute(update(schema.rolls).values(doc=renamed)).rowcount)
    again = await table.ann.tap_dice(await table.ann.slash("roll"), "Last pool")
    assert "Own Afraid Stress d8" in again


async def test_the_challenge_question_is_beside_its_button_and_roll_waits_for_it(table):
    await table.begin(leads=1)
    ann, builder = table.ann, await table.ann.slash("roll")
    for label in ("Love d10", "Theo d8", "Challenge", "Genius d8"):
        await ann.click(builder, label)
    rows = [row.get("components", [{}])[0] for row in builder.message.stored.components]
    roll_at = [each.get("label") for each in rows].index("Roll")
    assert rows[roll_at - 1]["placeholder"] == "Which Drive do you challenge?"
    for label in ("Roll", "Say and roll"):
        await table.refused(ann.click(builder, label), "Which Drive do you challenge?")
    await ann.click(builder, "Challenge")
    await ann.click(builder, "Roll")
    assert [sides for sides, _ in table.dice.rolled] == [10, 8, 8]


async def test_exploiting_shows_the_opponents_limits_and_the_roll_names_the_one_used(table):
    await table.begin(leads=2)
    ann, ben = table.ann, table.ben
    for text in ("Limit: none", "Limitless in the dark"):
        await ann.slash("note add", trait="Heat Vision", text=text)
    assert "Exploit a Limit" not in (await ben.slash("contest", opponent="Mara")).buttons
    await ann.slash("note add", trait="Starborn", text="Limit: Green rocks")
    await ann.slash("note add", trait="Signal Watch", text="Limit: Water")
    builder = await ben.slash("contest", opponent="Mara")
    assert "could exploit: “Green rocks” on Starborn or “Water” on Signal Watch" in builder
    for label in ("Justice d10", "Athletic d8", "Exploit a Limit"):
        await ben.click(builder, label)
    await table.refused(ben.click(builder, "Roll"), "Which Limit")
    await ben.select(builder, "Water", menu="Which Limit")
    await ben.select(builder, "Athletic", menu="Which Trait")
    table.script(2, 3, 4, 5)
    await ben.click(builder, "Roll")
    assert "exploiting the Limit “Water” on Signal Watch" in table.said()[-1]


async def test_a_typed_roll_names_the_only_limit_unless_its_feature_is_hidden(table):
    await table.begin(leads=2)
    gm = table.gm
    await table.import_sheet(gm, "Name: Zod\nAbilities\nFlight d8\nLimit: Lead", hidden=True)
    await table.ann.slash("note add", trait="Starborn", text="Limit: Green rocks")
    told = await table.ben.slash("contest", opponent="Mara", dice="justice", limit="Athletic")
    assert "exploiting the Limit “Green rocks” on Starborn" in told
    told = await gm.slash("contest", lead="Theo Park", opponent="Zod", dice="justice", limit="Athletic")
    assert "exploiting a Limit" in told and "Flight" not in told

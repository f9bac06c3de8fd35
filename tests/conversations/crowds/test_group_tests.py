"""One Test for several characters: the opposition rolls once, and one message follows them all."""

import pytest

from engine.core.dice import Die


async def test_trouble_rolls_once_and_each_answers_in_their_own_way(table):
    await table.begin(leads=3)
    gm, ann, ben, cal = table.gm, table.ann, table.ben, table.cal
    table.script(4, 3, 1)
    test = await gm.slash("test", target="Everyone", label="The bridge", extra="d8")
    assert test.pings == {ann, ben, cal} and "must beat 7" in test and len(test.posts) == 1
    await table.refused(table.outsider.click(test, "Roll"), "Everyone rolls once")

    table.script(6, 9)
    await cal.slash("aid", target="Theo", dice="duty")
    await ann.slash("roll", dice="love")
    await table.refused(ann.click(test, "Roll"), "Everyone rolls once")
    await table.restart()
    table.script(2)
    await ben.tap_dice(await ben.click(test, "Roll"), "Justice d10")
    table.script(3, 3, 2)
    failed = await cal.slash("roll", dice="duty, glory, mara")
    assert "Mara Voss passes with 9 and Theo Park with 8.\nIris Bell fails with 6." in test
    assert "Roll" not in test.buttons and not (await table.campaign()).waiting

    await cal.click(failed, "Plot Point")
    assert "fails with" not in test and "Iris Bell with 8" in test
    await gm.undo()
    table.script(5, 2)
    await gm.select(await gm.click(failed, "Inflict Stress"), "Afraid")
    assert (await table.lead("Iris")).stress_of("Afraid").die is Die.D6


@pytest.mark.parametrize("typed", ["mara, theo", "Mara Voss and THEO", " theo;mara ,", "Mara & Theo, mara"])
async def test_names_are_read_as_people_type_them(table, typed):
    await table.begin(leads=3)
    assert (await table.gm.slash("test", target=typed, vs="8")).pings == {table.ann, table.ben}


async def test_a_wrong_name_calls_for_nothing_and_suggestions_go_on_after_a_comma(table):
    await table.begin(leads=3)
    gm = table.gm
    await gm.refused("test", "Zed", target="mara, Zed")
    await table.ann.refused("test", "Only a GM", target="everyone")
    assert list(await gm.autocomplete("test", "target", "mara, ")) == ["mara, Theo Park", "mara, Iris Bell"]
    assert list(await gm.autocomplete("test", "target", "eve")) == ["everyone"]
    await gm.slash("lead create", name="Salt and Pepper", feature=True)
    for typed in ("salt and pepper", "salt and pep", "iris, Iris Bell"):
        await gm.slash("test", target=typed, vs="5")
    assert not (await table.campaign()).crowds


async def test_a_group_test_is_called_by_tapping_and_survives_undo_a_deletion_and_an_export(table):
    await table.begin(leads=3)
    gm = table.gm
    several = await gm.move("Test", "Several…")
    await gm.submit(await gm.select(await gm.select(several, "Mara", "Theo"), "8"))
    test = table.said()[-1]
    await table.ann.slash("roll", dice="love")
    await gm.undo()
    assert len((await table.campaign()).crowds[0].to_roll) == 2

    await gm.slash("lead delete", lead="Theo Park")
    [(name, file)] = (await gm.slash("campaign export")).attachments.items()
    await gm.click(await gm.slash("campaign import", file=(name, file)), "Confirm")
    assert not test.buttons
    again = (await gm.slash("pending")).messages[-1]
    await table.ann.tap_dice(await table.ann.click(again, "Roll"), "Love d10")
    assert not (await table.campaign()).waiting


async def test_a_retired_lead_is_called_into_nothing(table):
    await table.begin(leads=3)
    await table.gm.slash("lead edit", lead="Iris", retired=True)
    for others in ("iris", "theo, iris"):
        await table.gm.refused("test", "Iris Bell is retired", target=others)
        await table.ann.refused("contest", "Iris Bell is retired", opponent=others, dice="love")


async def test_a_long_list_has_whole_names_and_counts_the_rest(table):
    await table.begin(leads=0)
    crowd = [f"{letter * 70} Jr" for letter in "ABCDE"]
    for name in crowd:
        await table.gm.slash("lead create", name=name, feature=True)
    test = await table.gm.slash("test", target="AAA, BBB, CCC, DDD, EEE", vs="5")
    assert f"{crowd[2]} and 2 more must beat 5" in test


async def test_the_standings_say_who_faced_another_number(table):
    await table.begin(leads=2)
    table.script(4, 3, 2, 1)
    test = await table.gm.slash("test", target="Everyone", extra="d8 d8")
    await table.gm.click(test, "More…")
    assert "Breakdown" in test.buttons
    table.script(8, 8)
    await table.ben.slash("roll", dice="justice")
    await table.gm.click(await table.ann.slash("roll", dice="love"), "Spend a Trouble die")
    assert "Theo Park passes with 8.\nMara Voss fails with 8 (their own target was 9)." in test

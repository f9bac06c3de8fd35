"""Opposition in one line."""

import pytest

from engine.core.dice import Die

WATCHMAN = "Depth 2d6, Duty d10, Watchful d8"


async def test_a_minor_feature_contests_and_is_on_the_board_only_with_stress(table):
    await table.begin(1)
    ann, gm = table.ann, table.gm
    await ann.refused("lead create", "Only a GM", name="Night Watchman", traits=WATCHMAN)
    made = await gm.slash("lead create", name="Night Watchman", traits=WATCHMAN)
    assert made.public and "Duty d10 (Value)" in made and "Watchful d8 (Distinction)" in made
    sheet = await ann.slash("sheet", lead="Night")
    assert "Depth 2d6" in sheet and "Glory" not in sheet
    assert "Watchman" not in await ann.slash("table")
    assert "Watchman" not in await ann.slash("map show", format="text")
    table.script(8, 7)
    turn = await ann.slash("contest", opponent="Night", dice="love, theo")
    builder = await gm.click(turn, "Answer")
    assert "for Depth." in builder
    table.script(3, 2, 2)
    await gm.tap_dice(builder, "Duty", "Watchful")
    [going] = (await table.campaign()).contests
    assert going.decided and [die for _, die in going.last.reroll] == [10, 8, 6]
    await gm.slash("stress add", kind="Afraid", die="d6", lead="Night")
    assert "Night Watchman" in await ann.slash("table")


async def test_its_export_imports_again(table):
    await table.begin(0)
    gm = table.gm
    await gm.slash("lead create", name="Guard", traits=WATCHMAN)
    before = await table.lead("Guard")
    [text] = (await gm.slash("lead export", lead="Guard")).attachments.values()
    assert "Depth is now 2d8" in await gm.slash("trait edit", trait="Depth", rating="2d8", lead="Guard")
    await gm.slash("lead delete", lead="Guard")
    assert (await table.import_sheet(gm, text)).public
    after = await table.lead("Guard")
    assert (after.traits, after.depth, after.feature) == (before.traits, Die.D6, True)


async def test_a_hidden_one_with_only_depth_stays_secret_until_it_is_tapped_into_a_roll(table):
    await table.begin(1)
    ann, gm = table.ann, table.gm
    assert (await gm.slash("lead create", name="Sniper", traits="Depth 2d8", hidden=True)).private
    assert (await gm.slash("sheet", lead="Sniper")).private
    await gm.slash("lead use", lead="Sniper")
    table.script(2, 3)
    await gm.slash("roll", dice="d6 d6")
    assert "Sniper" not in await ann.slash("history")
    assert not any("Sniper" in each for each in table.said())
    table.script(7, 5)
    rolled = await gm.tap_dice(await gm.click(await gm.slash("play", lead="Sniper"), "Roll"))
    assert "Sniper" in rolled.posts[0] and table.dice.rolled[-2:] == [(8, 7), (8, 5)]


@pytest.mark.parametrize("hidden", [False, True])
async def test_the_form_makes_one_and_keeps_its_box_when_it_is_refused(table, hidden):
    await table.begin(1)
    gm = table.gm
    assert "New Feature" not in (await table.ann.slash("play")).menu().options
    form = await gm.move("New Feature")
    refusal = await table.refused(gm.submit(form, "Guard", "2d8", "Watchful", hidden), "has no rating")
    made = await gm.submit(await gm.click(refusal, "Edit and try again"), Traits="Watchful d8")
    guard = await table.lead("Guard")
    assert (guard.depth, guard.hidden, guard.trait("Watchful").rating) == (Die.D8, hidden, 8)
    assert made.private == hidden


async def test_the_form_of_signature_alone_has_no_depth(table):
    await table.begin(0, game="signature")
    form = await table.gm.move("New Feature")
    assert "Depth" not in form.form
    await table.gm.submit(form, "Guard", "Baton 3")
    assert (await table.gm.slash("action", trait="Baton", lead="Guard")).public


async def test_a_value_that_a_minor_feature_lacks_can_be_renamed(table):
    await table.begin(1)
    await table.gm.slash("lead create", name="Guard", traits=WATCHMAN)
    renamed = await table.gm.slash("campaign settings", values="Duty, Glory, Justice, Heart, Power, Truth")
    assert "Love is now called Heart" in renamed
    assert "Heart" not in await table.gm.slash("sheet", lead="Guard")

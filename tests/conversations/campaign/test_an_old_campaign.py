"""What a long campaign keeps, and what it lets go."""

from engine.core import limits


async def chatter(table, entries):
    for _ in range(entries):
        await table.gm.slash("plot give", points=1, lead="Mara Voss")


async def test_dice_stats_count_every_roll_and_outlast_a_forgotten_member(table):
    await table.begin(leads=2)
    for _ in range(55):
        table.script(1, 6)
        await table.ann.slash("roll", dice="2d6")
    table.script(2, 2)
    await table.ben.slash("roll", dice="2d6")
    assert "up 1 (55 times), 2 (2 times), 6 (55 times)." in await table.gm.slash("dicestats")
    assert "up 1 (55 times), 6 (" in await table.gm.slash("dicestats", member=table.ann)

    await table.ann.click(await table.ann.slash("forgetme"), "Confirm")
    assert table.ann.id not in str(await table.rows())
    assert "1 (55 times), 2 (2 times)" in await table.gm.slash("dicestats")
    assert "has not rolled" in await table.gm.slash("dicestats", member=table.ann)


async def test_a_roll_is_pruned_once_no_undo_can_bring_its_buttons_back(table):
    await table.begin(leads=1)
    table.script(6, 4, 3, 5, 5)
    roll = await table.ann.slash("roll", dice="love, theo, genius")
    spend = roll.button("Spend a Plot Point")
    await table.ann.slash("roll", dice="2d6", secret=True)
    reveal = next(each for each in reversed(table.said()) if "Reveal" in each.buttons)
    await table.gm.slash("episode start", force=True)
    await table.gm.slash("episode start", force=True)
    await table.gm.undo()
    await table.gm.undo()
    assert "Total 13" in await table.ann.click(spend)

    await table.gm.slash("episode start", force=True)
    await chatter(table, limits.UNDO)
    await table.gm.slash("episode start", force=True)
    rows = await table.rows()
    assert (len(rows["rolls"]), len(rows["posted_messages"])) == (1, 1)
    await table.refused(table.ann.click(spend), "no longer have that roll")
    assert "10" in await table.ann.click(reveal, "Reveal")

"""Spending and giving Wild Points and Plot Points."""

from tests.support.asking import open_pool


async def test_spent_points_are_a_held_bonus_until_it_is_marked_used(table):
    await table.begin(leads=2)
    ann = table.ann
    first = await ann.slash("wild spend", points=2)
    assert (
        (await table.lead()).purse.wild == 8 and "has a +2 bonus ready" in first and len(first.requests) == 1
    )
    await ann.refused("wild spend", "+3 at most", points=2)
    stale, second = first.button("Mark used"), await ann.slash("wild spend", points=1)
    assert not first.buttons
    await table.restart()

    used = second.button("Mark used")
    await table.refused(ann.click(stale), "an earlier bonus")
    await table.refused(table.ben.click(used), "not your Lead")
    assert "used the +3 bonus" in await ann.click(used)
    assert not second.buttons
    await table.refused(ann.click(used), "has no bonus")

    await table.gm.slash("wild spend", points=1, lead="Mara Voss")
    assert "used the +1 bonus" in await ann.slash("wild used")


async def test_only_a_gm_gives_points_and_never_below_zero(table):
    await table.begin(leads=2)
    gm = table.gm
    assert list(await gm.autocomplete("wild give", "lead")) == ["Mara Voss", "Theo Park"]
    assert list(await table.ben.autocomplete("wild spend", "lead")) == ["Theo Park"]
    await table.ann.refused("wild give", "Only a GM", points=1)
    await gm.refused("wild give", "lead option", points=1)
    await gm.refused("wild give", "changes nothing", points=0, lead="Mara Voss")
    await gm.refused("wild give", "has only 10 Wild Points", points=-11, lead="Mara Voss")
    assert "gets 1 Wild Point, and now has 11." in await gm.slash("wild give", points=1, lead="mara voss")
    assert (await gm.slash("wild give", points=-11, lead="Mara Voss")).public and (
        await table.lead()
    ).purse.wild == 0
    await table.ann.refused("wild spend", "has no Wild Points", points=1)


async def test_points_given_while_the_pool_is_open_go_into_it(table):
    await open_pool(table, leads=1)
    given = await table.gm.slash("wild give", points=2, lead="Mara Voss")
    assert "earns 2 Wild Points for the Wild Pool" in given and (await table.campaign()).pool.wild == 12


async def test_plot_points_are_given_and_spent(table):
    await table.begin(leads=1)
    await table.ann.refused("plot give", "Only a GM", points=1)
    assert (await table.gm.slash("plot give", points=1, lead="Mara Voss")).public and (
        await table.lead()
    ).plot == 4
    await table.ann.refused("plot spend", "has only 4", points=5)
    assert (await table.ann.slash("plot spend", points=4)).public and (await table.lead()).plot == 0

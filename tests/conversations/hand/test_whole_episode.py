"""From the first roll to the Tag Scene with no correction command: the Growth Pools fill themselves."""

from engine.core.dice import spell_dice


async def pools(table):
    return [spell_dice(lead.growth) for lead in (await table.campaign()).leads if not lead.feature]


async def test_an_episode_fills_the_growth_pools_as_worked_by_hand(table):
    """Mara starts with d10 d8, and Theo with nothing.

    Mara: Love challenged at d10, Theo challenged at d8, Angry d10 relieved, Theo left at d6.
    Theo: Justice challenged at d10, once for the whole Contest; Afraid d8 relieved.
    """
    await table.begin(leads=2)
    assert await pools(table) == ["d10 d8", ""]
    for scene, expected in (
        (_test_against_trouble, ["d10 d10 d8", ""]),
        (_contest, ["d10 d10 d8 d8", "d10"]),
        (_making_up, ["d10 d10 d10 d8 d8", "d10 d8"]),
        (_resolving_drives, ["d10 d10 d10 d8 d8 d6", "d10 d8"]),
        (_advancing, ["", "d10 d8"]),
    ):
        await scene(table, table.gm, table.ann, table.ben)
        assert await pools(table) == expected, scene.__name__
        await table.restart()

    assert (await table.gm.slash("episode start", title="The Mine")).public
    mara, theo = (await table.campaign()).leads
    assert [mara.trait(name).rated for name in ("Love", "Theo", "Heat Vision")] == ["d10", "d6", "d8"]
    assert [theo.trait(name).rated for name in ("Justice", "Truth", "Athletic")] == ["d8", "d10", "d8"]


async def _test_against_trouble(table, gm, ann, ben):
    table.script(3, 1, 2, 2, 6, 5)
    test = await ann.slash("roll", dice="love, heat vision", challenge="Love", vs="trouble")
    assert "Total 5 against 11: fails" in test
    await gm.click(test, "Buy a 1 (d10)")
    table.script(4, 2)
    # A d6 of Stress on her Angry d8 steps it up.
    await gm.select(await gm.click(test, "Inflict Stress"), "Angry")
    assert (await table.lead()).stress_of("Angry").die == 10


async def _contest(table, gm, ann, ben):
    table.script(5, 4, 2, 3)
    turn = await ben.slash(
        "contest", opponent="Mara Voss", dice="justice, mara", challenge="Justice", stakes="Tell the sheriff"
    )
    table.script(5, 4, 3, 2)
    turn = await ann.type_dice(await ann.click(turn, "Answer"), "theo, genius", "theo")
    assert "Theo Park wins" in turn
    turn = await ann.click(turn, "Plot Point")
    assert "Theo Park must beat 12" in turn
    table.script(6, 5, 1, 1)
    turn = await ben.type_dice(await ben.click(turn, "Answer"))
    assert "Justice d10 ×3" in turn and "Total 11 against 12: fails" in turn
    table.script(7, 2, 3, 4)
    await ann.select(turn, "Afraid")
    assert (await table.lead("Theo Park")).stress_of("Afraid").die == 8


async def _making_up(table, gm, ann, ben):
    await ann.slash("stress relieve", kind="Afraid", lead="Theo Park", by="Mara Voss")
    await ben.slash("stress relieve", kind="Angry", lead="Mara Voss", by="Theo Park")


async def _resolving_drives(table, gm, ann, ben):
    await gm.slash("episode end")
    scene = await ann.slash("tagscene", framing="The water tower, at dawn")
    await ann.submit(await ann.click(scene, "Rewrite Love"), "The people I keep get a say.")
    await ann.click(table.guide(), "Keep the statement")
    await ben.slash("drive leave", drive="Justice", raise_value="Truth")


async def _advancing(table, gm, ann, ben):
    table.script(5, 9, 8, 7, 1, 2, 3, 4, 5, 6)
    assert "15 against 14" in await ann.slash("stepup", trait="Heat Vision")
    # Watchtower's two dice, the Growth Pool, her Insecure d6, and Starborn.
    assert sorted(sides for sides, _ in table.dice.rolled[-8:]) == [6, 6, 8, 8, 8, 10, 10, 10]
    table.script(9, 9, 4, 3)
    lost = await ben.slash("stepup", trait="Athletic")
    assert "7 against 18" in lost
    await ben.click(lost, "Decline")

"""Trouble, Plot Points and relieving Stress."""

from engine.core.dice import Die, spell_dice


async def test_only_the_gm_changes_trouble_and_each_episode_renews_it(table):
    await table.begin(leads=1)
    await table.gm.slash("trouble add", die="d10")
    assert spell_dice((await table.campaign()).trouble) == "d10 d6 d6"
    for command, options in (("add", {"die": "d4"}), ("remove", {"die": "d6"}), ("roll", {})):
        await table.ann.refused(f"trouble {command}", "Only a GM", **options)
    await table.gm.refused("trouble remove", "It holds d10 d6 d6", die="d8")
    for die in ("d6", "d6"):
        await table.gm.slash("trouble remove", die=die)
    await table.gm.slash("trouble remove", die="d10")
    assert spell_dice((await table.campaign()).trouble) == ""
    await table.gm.refused("trouble roll", "/trouble add")
    await table.ann.refused("roll", "/trouble add", dice="love", challenge="Love", vs="trouble")
    await table.gm.slash("episode start")
    assert spell_dice((await table.campaign()).trouble) == "d6 d6"


async def test_trouble_rolled_alone_sets_a_number_and_any_player_may_use_its_one(table):
    await table.begin(leads=1)
    table.script(1, 5)
    rolled = await table.gm.slash("trouble roll")
    assert rolled.public and "Trouble d6 ×2: 1, 5" in rolled and "Total 5 to beat" in rolled
    await table.refused(table.outsider.click(rolled, "Step back Trouble d6"), "Only a Player or a GM")
    await table.ann.click(rolled, "Step back Trouble d6")
    assert spell_dice((await table.campaign()).trouble) == "d6 d4"
    assert rolled.buttons == []


async def test_troubles_one_lets_the_roller_remove_one_die_no_larger(table):
    await table.begin(leads=2)
    for die in ("d10", "d8"):
        await table.gm.slash("trouble add", die=die)
    table.script(9, 8, 7, 1, 3, 2)
    test = await table.ann.slash("roll", dice="love, theo", vs="trouble")
    assert (
        "Trouble d10: 7 · Trouble d8: 1 · Trouble d6 ×2: 3, 2" in test
        and "Total 17 against 10: succeeds" in test
    )
    await table.ann.click(test, "More…")
    assert [each for each in test.buttons if "Remove" in each] == ["Remove Trouble d6", "Remove Trouble d8"]
    smaller = test.button("Trouble d6")
    await table.refused(table.ben.click(smaller), "not your Lead")
    await table.ann.click(test, "Trouble d8")
    assert spell_dice((await table.campaign()).trouble) == "d10 d6 d6"
    await table.refused(table.ann.click(smaller), "used already")


async def test_when_trouble_wins_the_gm_inflicts_its_stress_unless_a_plot_point_turns_the_test(table):
    await table.begin(leads=2)
    table.script(4, 3, 2, 4, 4)
    saved = await table.ann.slash("roll", dice="love, theo, genius vs trouble")
    await table.refused(table.ann.click(saved, "GM: Inflict Stress"), "Only a GM")
    question = await table.gm.click(saved, "GM: Inflict Stress")
    assert "Total 9 against 8: succeeds" in await table.ann.click(saved, "Plot Point")
    await table.refused(table.gm.select(question, "Injured"), "result has changed")

    table.script(4, 3, 4, 4, 2, 5)
    lost = await table.ann.slash("roll", dice="love, theo", vs="trouble")
    await table.gm.select(await table.gm.click(lost, "GM: Inflict Stress"), "Angry")
    assert (await table.lead()).stress_of("Angry").die is Die.D10 and lost.buttons == []


async def test_the_gm_gives_plot_points_and_nobody_spends_more_than_they_have(table):
    await table.begin(leads=2)
    assert (await table.gm.slash("plot give", points=2, lead="Mara Voss")).public and (
        await table.lead()
    ).plot == 5
    assert (await table.gm.slash("plot give", points=-1, lead="Mara Voss")).public and (
        await table.lead()
    ).plot == 4
    assert (await table.ann.slash("plot spend", points=3)).public and (await table.lead()).plot == 1
    await table.ann.refused("plot spend", "has only 1", points=2)
    await table.gm.refused("plot give", "has only 1", points=-2, lead="Mara Voss")
    await table.ann.refused("plot give", "Only a GM", points=1)
    await table.ben.refused("plot spend", "not your Lead", points=1, lead="Mara Voss")
    assert list(await table.ben.autocomplete("plot spend", "lead")) == ["Theo Park"]
    assert list(await table.gm.autocomplete("plot give", "lead")) == ["Mara Voss", "Theo Park"]


async def test_relieving_stress_feeds_the_growth_pool_of_whoever_had_it_and_says_so(table):
    await table.begin(leads=2)
    offered = await table.ben.autocomplete("stress relieve", "kind", lead="Mara Voss")
    assert offered == {"Angry d8": "Angry", "Insecure d6": "Insecure"}
    reply = await table.ben.slash("stress relieve", kind="angry", to="d4", by="Theo Park", lead="Mara Voss")
    assert "Theo Park eases" in reply and "a Growth d8" in reply
    assert (await table.lead()).stress_of("Angry").die is Die.D4
    await table.outsider.refused("stress relieve", "Only a Player", kind="Angry", lead="Mara Voss")
    await table.ben.refused("stress relieve", "nothing to relieve", kind="Afraid", lead="Mara Voss")
    assert (await table.lead()).growth == (Die.D10, Die.D8, Die.D8)
    assert not (await table.lead("Theo Park")).growth

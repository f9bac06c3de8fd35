"""Filling and spending the Growth Pool, and resolving Drives by command."""


async def challenge(member, *drives):
    return [await member.slash("drive challenge", drive=drive) for drive in drives]


async def test_a_challenge_feeds_growth_and_a_rewrite_brings_every_step_back(table):
    await table.begin(1)
    first, second, _ = await challenge(table.ann, "love", "Love", "Glory")
    assert "for 3d10" in first and "Love drops to d8" in first and "Growth Pool gains a d10" in first
    assert second.public and (await table.lead()).trait("Love").down == 2
    await table.ann.refused("drive challenge", "Shutdown", drive="Glory")
    await table.ann.refused("drive challenge", "is not a Drive", drive="Genius")
    await table.ann.refused("drive leave", "/drive rewrite", drive="Glory")
    await table.ann.refused("drive rewrite", "not been challenged", drive="Duty", statement="New")
    await table.ann.refused(
        "drive rewrite", "already says that", drive="Love", statement="I keep the people I choose."
    )
    rewrite = await table.ann.slash("drive rewrite", drive="Love", statement="I let them go.")
    assert "rewrites the statement about Love: “I let them go.” Love is back to d10" in rewrite
    assert "still has to rewrite or keep the statement about Glory" in rewrite
    await table.ann.refused("drive challenge", "Tag Scene has begun", drive="Duty")


async def test_a_drive_left_hands_on_its_steps_or_adds_a_die(table):
    await table.begin(1)
    await challenge(table.ann, "Love", "Love", "Love", "Duty", "Truth", "Theo")
    await table.ann.refused(
        "drive leave",
        "steps to split",
        drive="Love",
        raise_value="Glory",
        split_with="Power",
        split_steps=3,
    )
    await table.ann.refused("drive leave", "raises no Value", drive="Theo", raise_value="Glory")
    await table.ann.slash("drive leave", drive="Love", raise_value="Glory", split_with="Power", split_steps=2)
    await table.ann.slash("drive leave", drive="Duty", raise_value="justice")
    await table.gm.slash("drive leave", drive="Truth", lead="Mara Voss")
    mara = await table.lead()
    values = {"Duty": 6, "Glory": 6, "Justice": 8, "Love": 4, "Power": 10, "Truth": 6}
    assert {name: mara.trait(name).rating for name in values} == values
    before = mara.growth
    await table.ann.slash("drive leave", drive="Theo")
    assert sorted((await table.lead()).growth) == sorted((*before, 6))


async def test_stress_steps_up_and_only_relief_feeds_growth(table):
    await table.begin(2)
    assert "takes d12 Afraid" in await table.ben.slash("stress add", kind="afraid", die="d12")
    out = await table.ben.slash("stress add", kind="Afraid", die="d4")
    assert out.public and (await table.lead("Theo Park")).stressed_out
    relief = await table.ann.slash("stress relieve", kind="Afraid", to="d8", by="mara voss", lead="Theo Park")
    assert "Mara Voss eases" in relief and "Stress to d8" in relief and "a Growth d12" in relief
    await table.ben.slash("stress set", kind="Afraid", die="d6")
    assert (await table.lead("Theo Park")).stress_of("Afraid").die == 6
    await table.outsider.refused("stress relieve", "Only a Player", kind="Afraid", lead="Theo Park")
    await table.ann.refused("stress set", "not your Lead", kind="Afraid", die="none", lead="Theo Park")
    assert "no longer Afraid" in await table.ben.slash("stress set", kind="Afraid", die="none")
    assert (await table.lead("Theo Park")).growth == (12,)
    await table.ben.refused("stress relieve", "nothing to relieve", kind="Afraid")
    await table.ben.refused("stress add", "Did you mean Angry", kind="Angy", die="d6")


async def test_growth_is_corrected_die_by_die(table):
    await table.begin(1)
    await table.ann.slash("growth add", die="d12")
    await table.gm.slash("growth remove", die="d10", lead="Mara Voss")
    assert (await table.lead()).growth == (12, 8)
    await table.ann.refused("growth remove", "d4", die="d4")


async def test_a_special_effect_costs_one_growth_die_and_a_fourth_is_remarked_on(table):
    await table.begin(1)
    await table.ann.slash("growth add", die="d6")
    await table.ann.refused("effect", "is not an Ability or Gear", ability="Genius", name="Think")
    await table.ann.refused("effect", "d12", ability="Heat Vision", name="Toast", die="d12")
    smallest = await table.ann.slash("effect", ability="heat vision", name="Cut steel")
    assert "spends a Growth d6 on a Special Effect for Heat Vision: *Cut steel*" in smallest
    picked = await table.ann.slash("effect", ability="Heat Vision", name="Toast", die="d10")
    assert "a Growth d10" in picked and "unusual" not in picked
    assert "unusual" in await table.gm.slash("effect", ability="Heat Vision", name="Glare", lead="Mara Voss")
    await table.ann.refused("effect", "empty", ability="Signal Watch", name="Beep")

async def test_faces_stand_beside_what_fair_dice_would_give(table):
    await table.begin(leads=2)
    ann, ben = table.ann, table.ben
    assert "Nobody has rolled" in await ann.slash("dicestats")
    table.script(*[1] * 20)
    await ann.slash("roll", dice="20d4")
    table.script(*range(1, 7), *[1, 2, 3, 4] * 5)
    await ben.slash("roll", dice="6d6")
    await ben.slash("roll", dice="20d4")

    cursed = await ben.slash("dicestats", member=ann)
    assert "d4: 20 rolls, averaging 1.00 where a fair die averages 2.5. That is unusual" in cursed
    assert "d6" not in cursed
    assert (
        "up 1 (20 times). You would expect about 5 of each" in cursed and cursed.public and not cursed.pings
    )
    bens = await ben.slash("dicestats", member=ben)
    assert "d4: 20 rolls, averaging 2.50 where a fair die averages 2.5. That is ordinary" in bens
    everyone = await table.outsider.slash("dicestats")
    assert "d4: 40 rolls" in everyone
    assert "d6: 6 rolls, averaging 3.50 where a fair die averages 3.5. That is too few" in everyone


async def test_every_die_of_play_is_counted_once_and_a_secret_one_only_when_revealed(table):
    await table.begin(leads=1)
    ann = table.ann
    table.script(12)
    stub = await ann.slash("roll", dice="d12", secret=True)
    assert "Nobody has rolled" in await ann.slash("dicestats")
    await ann.click(stub, "Reveal")
    await ann.slash("roll", dice="love, genius", vs="trouble")
    await ann.slash("trait edit", trait="Lucky Penny", mark="interesting luck")
    await ann.slash("luck", difficulty=0)
    await ann.slash("stepup", trait="Heat Vision")

    stats = await ann.slash("dicestats")
    assert "Coin: 1 roll" in stats and ("heads (once)" in stats or "tails (once)" in stats)
    for die in (6, 8, 10, 12):
        assert f"d{die}: {sum(sides == die for sides, _ in table.dice.rolled)} roll" in stats

"""/luck, with its working shown."""


async def test_luck_is_its_rating_less_the_difficulty(table):
    await table.begin(leads=2)
    ann = table.ann
    await table.ben.refused("luck", "no Luck Trait", difficulty=0)
    for difficulty, effect in enumerate(["+2 Successes", "+1 Success", "0 Successes", "0 Successes"]):
        tried = await ann.slash("luck", difficulty=difficulty)
        assert tried.public and f"tries their luck: {effect}." in tried
    assert "Luck is with them (Lucky Penny 2, less 3 for Difficulty)." in tried

    await ann.slash("trait edit", trait="Lucky Penny", mark="bad luck")
    assert "luck: −2 Successes" in await table.gm.slash("luck", difficulty=0, lead="Mara Voss")
    assert not table.dice.rolled


async def test_interesting_luck_shows_its_coin_or_die(table):
    await table.begin(leads=1)
    ann = table.ann
    await ann.slash("trait edit", trait="Lucky Penny", name="Interesting Luck", mark="interesting luck")
    table.script(1, 2, 4, 3)
    assert "Heads, so luck is with them (Luck 2, less 1 for" in await ann.slash("luck", difficulty=1)
    assert "Tails, so luck is against them (Luck 2)" in await ann.slash("luck", difficulty=0, method="coin")
    assert "4, which is even, so luck is with" in await ann.slash("luck", difficulty=0, method="die")
    assert "3, which is odd, so luck is against" in await ann.slash("luck", difficulty=0, method="die")
    assert [sides for sides, _ in table.dice.rolled] == [2, 2, 6, 6]
    assert "The d6 rolls 3, which is odd" in await ann.slash("history")

"""/luck, with its working shown."""


async def test_luck_is_its_rating_less_the_difficulty(table):
    await table.begin(leads=2)
    ann = table.ann
    await table.ben.refused("luck", "no Luck Trait", difficulty=0)
    for difficulty, effect in enumerate(["+2 Successes", "+1 Success", "0 Successes", "0 Successes"]):
        tried = await ann.slash("luck", difficulty=difficulty)
        assert tried.public and f"tries their luck: {effect}." in tried
    assert "Good luck: Lucky Penny 2 minus Difficulty 3 leaves 0." in tried

    await ann.slash("trait edit", trait="Lucky Penny", mark="bad luck")
    assert "luck: −2 Successes" in await table.gm.slash("luck", difficulty=0, lead="Mara Voss")
    assert not table.dice.rolled


async def test_interesting_luck_shows_its_coin_or_die(table):
    await table.begin(leads=1)
    ann = table.ann
    await ann.slash("trait edit", trait="Lucky Penny", name="Interesting Luck", mark="interesting luck")
    table.script(1, 2, 4, 3)
    assert "Heads, so good luck: Luck 2 minus Difficulty 1 adds 1" in await ann.slash("luck", difficulty=1)
    assert "Tails, so bad luck: Luck 2 takes away 2" in await ann.slash("luck", difficulty=0, method="coin")
    assert "an even number (4), so good luck" in await ann.slash("luck", difficulty=0, method="die")
    assert "an odd number (3), so bad luck" in await ann.slash("luck", difficulty=0, method="die")
    assert [sides for sides, _ in table.dice.rolled] == [2, 2, 6, 6]
    assert "The d6 shows an odd number (3)" in await ann.slash("history")

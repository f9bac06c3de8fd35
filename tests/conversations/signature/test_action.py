"""/action, with its arithmetic shown."""


async def test_advanced_technology_doubles_before_the_modifier(table):
    await table.begin(leads=2)
    ann, rifle = table.ann, {"trait": "plasma rifle"}
    acted = await ann.slash("action", **rifle, against=3, tech="ours")
    assert acted.public and len(acted.requests) == 1
    assert "Mara Voss wins by 3, with 6 Successes against 3" in acted

    acted = await ann.slash("action", **rifle, tech="ours", modifier=2)
    assert "Rifle 3, doubled by Advanced Technology, with a +2 Modifier" in acted and "8 Successes" in acted
    assert "wins" not in acted

    acted = await ann.slash(
        "action", **rifle, opponent="Theo Park", opposing_trait="Quick Hands", tech="theirs"
    )
    assert (
        "-# Theo Park uses Quick Hands 3, doubled by Advanced Technology." in acted
        and "6 Successes" in acted
        and "Theo Park wins by 3" in acted
    )


async def test_an_action_uses_up_the_held_bonus_unless_it_is_refused(table):
    await table.begin(leads=1)
    ann = table.ann
    await ann.slash("trait edit", trait="Lucky Penny", mark="interesting luck")
    await ann.slash("wild spend", points=3)
    await ann.refused("action", "is a Smallville Trait", trait="Genius")
    await ann.refused("action", "Technology needs an opponent", trait="Stargazer", tech="theirs")
    await ann.refused("action", "is on both sides", trait="Stargazer", opponent="Mara Voss")

    table.script(5)
    acted = await ann.slash("action", trait="Stargazer", chance=1, method="die")
    assert "The d6 rolls 5, which is odd" in acted
    assert "Stargazer 4, with a +3 bonus and −1 from Luck" in acted and "6 Successes" in acted
    assert acted.public and not (await table.lead()).bonus
    assert "4 Successes" in await table.gm.slash("action", trait="Stargazer", lead="Mara Voss")


async def test_a_typed_number_needs_no_sheet_and_never_goes_below_zero(table):
    await table.begin(leads=0)
    otto = table.outsider
    acted = await otto.slash("action", trait="2", modifier=-5, against=0)
    assert f"{otto.mention} acts" in acted and "never go below 0" in acted and "A tie" in acted
    assert "below 0" not in await otto.slash("action", trait="2", modifier=-2)
    await otto.refused("action", "no Lead", trait="Stargazer")


async def test_an_action_suggests_signature_traits_and_opponents(table):
    await table.begin(leads=2)
    ann = table.ann
    assert await ann.autocomplete("action", "trait", "l") == {
        "Lucky Penny 2": "Lucky Penny",
        "Plasma Rifle 3": "Plasma Rifle",
        "Werewolf 3": "Werewolf",
    }
    assert list(await ann.autocomplete("action", "opponent")) == ["Theo Park"]
    assert list(await ann.autocomplete("action", "opposing_trait", opponent="Theo Park")) == ["Quick Hands 3"]
    assert not await ann.autocomplete("action", "opposing_trait")

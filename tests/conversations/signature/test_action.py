"""/action, with its arithmetic shown."""


async def test_advanced_technology_doubles_before_the_modifier(table):
    await table.begin(leads=2)
    ann, rifle = table.ann, {"trait": "plasma rifle"}
    acted = await ann.slash("action", **rifle, against=3, tech="ours")
    assert acted.public and len(acted.requests) == 1
    assert "Mara Voss wins by 3: 6 Successes against 3" in acted

    acted = await ann.slash("action", **rifle, tech="ours", modifier=2)
    assert "Rifle 3, doubled by Advanced Technology, plus 2 from the Modifier, which makes 8" in acted
    assert "wins" not in acted

    acted = await ann.slash(
        "action", **rifle, opponent="Theo Park", opposing_trait="Quick Hands", tech="theirs"
    )
    assert (
        "-# Theo Park uses Quick Hands 3, doubled by Advanced Technology, which makes 6" in acted
        and "Theo Park wins by 3" in acted
    )


async def test_an_action_uses_up_the_held_bonus_unless_it_is_refused(table):
    await table.begin(leads=1)
    ann = table.ann
    await ann.slash("trait edit", trait="Lucky Penny", mark="interesting luck")
    await ann.slash("wild spend", points=3)
    await ann.refused("action", "rated in dice", trait="Genius")
    await ann.refused("action", "To double the other side", trait="Stargazer", tech="theirs")
    await ann.refused("action", "against themself", trait="Stargazer", opponent="Mara Voss")

    table.script(5)
    acted = await ann.slash("action", trait="Stargazer", chance=1, method="die")
    assert "The d6 shows an odd number (5)" in acted
    assert "Stargazer 4, plus 3 from a bonus, minus 1 from Bad Luck, which makes 6" in acted
    assert acted.public and not (await table.lead()).bonus
    assert "4 Successes" in await table.gm.slash("action", trait="Stargazer", lead="Mara Voss")


async def test_a_typed_number_needs_no_sheet_and_never_goes_below_zero(table):
    await table.begin(leads=0)
    otto = table.outsider
    acted = await otto.slash("action", trait="2", modifier=-5, against=0)
    assert f"{otto.mention} acts" in acted and "0 (it cannot go lower)" in acted and "Neither wins" in acted
    assert "cannot go lower" not in await otto.slash("action", trait="2", modifier=-2)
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

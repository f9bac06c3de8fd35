"""Correcting a sheet, by command and by tapping."""


async def test_note_edit_asks_which_line_and_corrects_a_special_effect(table):
    await table.begin(1)
    ann = table.ann
    await ann.slash("note add", trait="Heat Vision", text="Limit: Lead")
    await ann.refused("note edit", "2 (Effect: Weld a door shut)", trait="Heat Vision", text="Weld it shut")
    offered = await ann.autocomplete("note edit", "note", trait="Heat Vision")
    assert list(offered) == ["Limit: Lead", "Effect: Weld a door shut"]
    await ann.slash("note edit", trait="Heat Vision", note="weld", text="Weld it shut")
    vision = (await table.lead()).trait("Heat Vision")
    assert (vision.notes, vision.effects) == (("Limit: Lead",), ("Weld it shut",))
    await ann.slash("note remove", trait="Heat Vision", note="2")
    assert (await table.lead()).trait("Heat Vision").effects == ()


async def test_a_note_that_says_effect_is_a_special_effect_or_is_refused(table):
    await table.begin(1)
    ann = table.ann
    told = await ann.slash("trait edit", trait="Heat Vision", note="Effect: Swim fast")
    await ann.slash("note add", trait="Signal Watch", text="SFX: Beep")
    mara = await table.lead()
    assert "gains the Special Effect “Swim fast”" in told and mara.trait("Heat Vision").notes == ()
    assert mara.trait("Signal Watch").effects == ("Beep",)
    assert "Heat Vision: Swim fast" in await ann.autocomplete("use", "what")
    await ann.refused("trait edit", "Only an Ability or Gear", trait="Genius", note="Effect: Swim fast")


async def test_removing_a_trigger_leaves_the_others_at_their_dice(table):
    await table.begin(1)
    for text in ("Earn a Plot Point when you boast.", "Spend a Plot Point to Reroll a die."):
        await table.ann.slash("note add", trait="Genius", text=text)
    await table.ann.slash("note remove", trait="Genius", note="boast")
    assert (await table.lead()).trait("Genius").notes == ("d8: Spend a Plot Point to Reroll a die.",)

"""Correcting a sheet, by command and by tapping."""

from importlib.resources import files

import pytest

from engine.core.traits import Kind, Mark, Trait
from tests.support.messages import Latest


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
    await ann.refused("trait edit", "belong to an Ability or Gear", trait="Genius", note="Effect: Swim fast")


async def test_removing_a_trigger_leaves_the_others_at_their_dice(table):
    await table.begin(1)
    for text in ("Earn a Plot Point when you boast.", "Spend a Plot Point to Reroll a die."):
        await table.ann.slash("note add", trait="Genius", text=text)
    await table.ann.slash("note remove", trait="Genius", note="boast")
    assert (await table.lead()).trait("Genius").notes == ("d8: Spend a Plot Point to Reroll a die.",)


class Panel(Latest):
    """Edit's panel, which moves below each announcement."""

    @property
    def message(self):
        return [each for each in self._table._messages() if each.private and each.buttons][-1]


async def open_editor(member, trait=None, sheet=None):
    await member.click(sheet or await member.slash("sheet"), "Edit")
    panel = Panel(member._table, "")
    if trait:
        await member.select(panel, trait)
    return panel


async def test_a_trait_is_corrected_in_a_filled_form_and_announced_as_if_typed(table):
    await table.begin(1)
    ann = table.ann
    panel = await open_editor(ann, "Theo d8")
    form = await ann.click(panel, "Name, die, statement")
    assert panel.private and form.form == {
        "Name": "Theo",
        "Die": "d8",
        "Statement": "Theo would never lie to me.",
    }
    await table.restart()
    await ann.submit(form, "Leo", "d10", "Leo lies.")
    tapped = table.said()[-1].text
    assert "Leo d10: *Leo lies.*" in panel
    await ann.undo()
    assert (
        await ann.slash("trait edit", trait="Theo", name="Leo", rating="d10", text="Leo lies.")
    ).text == tapped


async def test_only_its_player_or_a_gm_edits_a_sheet_and_a_hidden_one_in_private(table):
    await table.begin(2)
    sheet = await table.ann.slash("sheet")
    await table.refused(table.ben.click(sheet, "Edit"), "not your Lead")
    assert (await table.gm.click(sheet, "Edit")).private
    made = await table.gm.slash("lead create", name="Zod", hidden=True)
    panel, said = await open_editor(table.gm, sheet=made), table.said()
    await table.gm.submit(await table.gm.click(panel, "About"), "A general.")
    assert table.said() == said and (await table.lead("Zod")).notes == ("A general.",)


async def test_a_form_left_open_does_not_take_back_a_challenge_and_a_bad_die_changes_nothing(table):
    await table.begin(1)
    ann = table.ann
    form = await ann.click(await open_editor(ann, "Love"), "Die, statement")
    await table.refused(ann.submit(form, Die="d7"), "no d7")
    await ann.slash("drive challenge", drive="Love")
    await ann.submit(form, Statement="Anew.")
    love = (await table.lead()).trait("Love")
    assert (love.rating, love.down, love.text) == (8, 1, "Anew.")


async def test_a_blank_lead_is_built_with_edit(table):
    await table.begin(0)
    ann = table.ann
    panel = await open_editor(ann, sheet=await ann.slash("lead create", name="Bo"))

    async def add(kind, *texts):
        await ann.click(panel, "Add a Trait")
        await ann.submit(await ann.click(panel, kind), *texts)

    await add("Heritage", "Elf", "d8")
    await ann.submit(await ann.click(panel, "Add a d8 trigger"), "The trees tell you.")
    await ann.click(panel, "Back")
    await add("Ability", "Flight", "d6")
    await ann.select(panel, "From Elf", menu="Heritage")
    for label, words in (("a Limit", "Iron"), ("a Special Effect", "Hover"), ("a Special Effect", "Dvie")):
        await ann.submit(await ann.click(panel, f"Add {label}"), words)
    typo = await ann.click(panel, "Effect: Dvie")
    assert list(typo.form.values()) == ["Dvie"]
    await ann.submit(typo, "Dive")
    await ann.submit(await ann.click(panel, "Effect: Hover"), "")
    await ann.click(panel, "Back")
    await add("Extra", "Tam", "2d6", "Boats, Knots")
    await ann.click(panel, "Back")
    await ann.submit(await ann.click(panel, "Name"), "Bo Lind")
    await table.refused(ann.submit(typo, "Dive again"), "has changed since")
    bo = await table.lead("Bo Lind")
    assert bo.traits[6:] == (
        Trait(Kind.HERITAGE, "Elf", 8, notes=("d8: The trees tell you.",)),
        Trait(Kind.ABILITY, "Flight", 6, heritage="Elf", effects=("Dive",), notes=("Limit: Iron",)),
        Trait(Kind.EXTRA, "Tam", 6, "Boats, Knots"),
    )
    assert "Read as" not in await ann.slash("sheet")


async def test_signature_traits_are_added_marked_and_removed(table):
    await table.begin(1, game="signature")
    ann = table.ann
    panel = await open_editor(ann)
    assert not any("Duty" in each for each in panel.menu().options)
    await ann.submit(await ann.click(panel, "Add a Trait"), "Black Cat", "3")
    await ann.select(panel, "Bad Luck")
    mara = await table.lead()
    assert [mara.trait(name).mark for name in ("Black Cat", "Lucky Penny")] == [Mark.BAD_LUCK, Mark.NONE]
    await ann.click(panel, "Remove")
    assert (await table.lead()).find("Black Cat")
    await ann.click(panel, "Confirm")
    assert not (await table.lead()).find("Black Cat") and "Edit Mara Voss" in panel


async def test_a_long_about_is_kept_whole_and_is_on_the_season_page(table):
    await table.begin(1)
    ann, about = table.ann, "Born in the <quarry>.\n" + "She keeps bees. " * 50
    await ann.submit(await ann.click(await open_editor(ann), "About"), about)
    assert " ".join((await table.lead()).notes).split() == about.split()
    [page] = (await ann.slash("season export")).attachments.values()
    assert b"Born in the &lt;quarry&gt;." in page


async def test_a_portrait_is_attached_in_a_form_and_taken_away(table):
    await table.begin(1)
    ann = table.ann
    panel = await open_editor(ann)
    face = (files("bot.practice") / "portraits" / "wren.jpg").read_bytes()
    await ann.submit(await ann.click(panel, "Portrait"), ("face.png", face))
    assert (await table.lead()).portrait
    await ann.submit(await ann.click(panel, "Portrait"), away=True)
    assert not (await table.lead()).portrait
    await table.refused(ann.submit(await ann.click(panel, "Portrait"), ("face.png", b"no picture")))


async def test_a_step_up_offers_to_write_the_trigger_that_it_unlocks(table):
    await table.begin(1)
    ann = table.ann
    await ann.slash("trait edit", trait="Genius", rating="d6")
    table.script(1, 1, 5, 5, 5)
    told, offer = (await ann.slash("stepup", trait="Genius")).messages
    assert told.public and offer.private and "d8 trigger" in offer
    await ann.submit(await ann.click(offer, "Write it"), "You knew all along.")
    assert (await table.lead()).trait("Genius").notes == ("d8: You knew all along.",)


@pytest.mark.parametrize(("move", "options"), [("roll", {"dice": "truth"}), ("action", {"trait": "3"})])
async def test_a_ready_made_lead_is_swapped_until_it_has_played(table, move, options):
    await table.begin(0)
    ann, ben, start = table.ann, table.ben, table.said()[0]
    for member, name in ((ben, "Milo"), (ann, "Wren")):
        await member.click(await member.click(start, "Ready-made"), name)
    swap = (await ann.click(table.said()[-1], "Edit")).button("Swap")
    await ann.click(await ann.click(swap), "June")
    milo, june = (await table.campaign()).leads
    assert (june.name, june.player) == ("June Okafor", ann.id)
    assert [each.name for each in milo.of_kind(Kind.RELATIONSHIP)] == ["June Okafor"]
    others = await ann.click(await open_editor(ann), "Swap")
    await ann.slash(move, **options)
    await table.refused(ann.click(others, "Cole"), "too late")
    assert "Swap for another" not in (await open_editor(ann)).buttons

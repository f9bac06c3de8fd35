"""What an import asks first, and forms that are refused."""

from pathlib import Path

import pytest

from tests.engine.stage import CASES
from tests.support.table import MARA

AS_FOUND = (Path(__file__).parents[2] / "cases" / "players-sheets" / "as-found.txt").read_text(
    encoding="utf-8"
)


async def test_a_sheet_as_found_is_asked_about_with_menus_and_imported_on_confirm(table):
    await table.begin(0)
    await table.gm.slash("lead create", name="Abel Marsh", feature=True)
    ann = table.ann
    asked = await ann.submit(await ann.slash("lead import"), AS_FOUND)
    assert asked.private and "Paramedic d8 under Distinctions" in asked and "to be about Nadia" in asked
    assert asked.menu("Quick Healing").options == ["Ability", "Distinction", "Heritage", "Gear"]
    assert len((await table.campaign()).leads) == 1
    await ann.select(asked, "Gear", menu="Quick Healing")
    await table.restart()
    clash = await ann.submit(await ann.select(asked, "Type a name", menu="Nadia"), "Paramedic")
    assert "name of its own" in clash
    await ann.submit(await ann.select(asked, "Type a name", menu="Nadia"), "Nadia Okafor")
    assert "Quick Healing d6 under Gear" in asked and "about Nadia Okafor" in asked
    assert "Abel Marsh d6" in asked
    await ann.click(asked, "Confirm")
    ines = await table.lead("Ines Harrow")
    assert (ines.trait("Quick Healing").kind, ines.find("Nadia Okafor").rating) == ("gear", 10)


async def test_many_questions_come_in_pages_and_one_with_no_likely_answer_must_be_answered(table):
    await table.begin(2)
    text = "Name: Bo\nAssets\nA d4\nB d4\nC d4\nD d4\nRelationships\nI would do anything for her d8"
    asked = await table.cal.slash("lead import", file=("bo.txt", text))
    await table.refused(table.cal.click(asked, "Confirm"), "Who is “I would do anything for her” about")
    await table.cal.click(asked, "More questions")
    await table.cal.select(asked, "Mara Voss")
    await table.cal.click(asked, "Confirm")
    assert (await table.lead("Bo")).find("Mara Voss").text == "I would do anything for her"


async def test_confirm_lists_the_differences_and_a_swap_is_no_rename(table):
    await table.begin(1)
    text = MARA.partition("Stress:")[0].replace("Theo d8: Theo", "Lana d8: Lana")
    asked = await table.ann.slash("lead import", file=("sheet.txt", text))
    assert "keep any section that the new sheet leaves out" in asked
    for shown in (asked.plain, (await table.ann.click(asked, "Confirm")).plain):
        assert "gains a d8 Relationship with Lana" in shown and "loses a d8 Relationship with Theo" in shown
        assert "→" not in shown


async def test_the_advice_after_making_a_lead_acts_on_that_lead(table):
    await table.begin(1)
    await table.ann.slash("lead use", lead="Mara Voss")
    assert "now playing Bo" in await table.ann.slash("lead create", name="Bo")
    await table.ann.slash("trait edit", trait="Love", rating="d6")
    assert [(await table.lead(name)).trait("Love").rating for name in ("Mara Voss", "Bo")] == [10, 6]
    assert "now playing" not in await table.gm.slash("lead create", name="Lex", feature=True)


async def test_a_refused_form_opens_again_with_its_text_even_after_a_restart(table):
    await table.begin(0)
    ann, faulty = table.ann, MARA.replace("Genius d8", "Genius d7").replace("Duty", "Honor")
    refusal = await table.refused(ann.submit(await ann.slash("lead import"), faulty), "Line 5")
    assert "Line 17" in refusal
    await table.restart()
    form = await ann.click(refusal, "Edit and try again")
    assert form.form == {"Paste the sheet": faulty}
    await table.restart()
    form = await ann.click(await ann.submit(form, "Gear"), "Edit and try again")
    assert form.form == {"Sheet": "Gear"}
    await ann.click(await ann.submit(form, MARA), "Confirm")
    assert await table.lead()
    await table.refused(ann.click(refusal, "Edit and try again"), "no longer have")


async def test_a_form_tried_again_still_moves_the_guide_on(table):
    await table.begin(1)
    ann = table.ann
    await ann.slash("drive challenge", drive="Love")
    await ann.slash("tagscene")
    guide = table.guide()
    refusal = await ann.submit(await ann.click(guide, "Rewrite"), (await table.lead()).trait("Love").text)
    told = await ann.submit(await ann.click(refusal, "Edit and try again"), "People choose me.")
    assert told.private and guide.buttons == ["Finish"] and "Rewrote Love" in table.said()[-1]


async def test_a_sheet_from_a_table_is_shown_as_read_and_its_triggers_can_be_used(table):
    await table.begin(0)
    ann = table.ann
    text = (CASES / "sheets" / "from-a-table.txt").read_text(encoding="utf-8")
    asked = await ann.submit(await ann.slash("lead import"), text)
    assert "Heritages\nMoonborn d8" in asked and asked.menu("name").options == [
        "Ines Harrow",
        "Played by Sam",
    ]
    await ann.click(asked, "More questions")
    await ann.select(asked, "A Trait at d6", menu="Big Sister")
    assert not (await table.campaign()).leads
    assert "d8: Add a D6 to Trouble" in asked and "note on Paramedic" not in asked
    await ann.click(asked, "Confirm")
    assert (await table.lead("Ines Harrow")).trait("Big Sister").rating == 6
    await ann.click(await ann.slash("use", what="hide from the sun"), "Confirm")
    assert (await table.lead("Ines Harrow")).plot == 4


@pytest.mark.parametrize(("choice", "leads"), [("A new sheet for Mara Voss", 1), ("A new Lead", 2)])
async def test_an_update_under_a_like_name_asks_whether_it_replaces(table, choice, leads):
    await table.begin(1)
    asked = await table.ann.slash("lead import", file=("sheet.txt", "Mara Voss v2\nGear\nRope d6"))
    assert "Replace their sheet?" in asked
    await table.ann.select(asked, choice)
    await table.ann.click(asked, "Confirm")
    after = (await table.campaign()).leads
    assert len(after) == leads and after[-1].find("Rope") and after[0].name == "Mara Voss"


async def test_a_certain_refusal_comes_before_the_form(table):
    await table.begin(1)
    await table.ann.refused("lead import", "GM", feature=True)
    await table.gm.slash("wildpool open")
    await table.ben.refused("lead import", "Wild Pool is open")
    assert (await table.ann.slash("lead import")).form

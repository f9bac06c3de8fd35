"""A sheet from a spreadsheet, mended and played on a phone's screen."""

from playwright.sync_api import expect

from tests.browser.page import practice_table
from tests.engine.stage import CASES

PASTED = (CASES / "sheets" / "odile" / "column-titles.txt").read_text(encoding="utf-8").replace(
    "Nimble\td8\t", "Nimble\td8\tOnce more, with feeling: the night gets worse, and you try again."
) + "Abilities\nFog Calling\td6\n"


def test_a_player_pastes_corrects_and_uses_a_sheet_by_tapping(tmp_path):
    with practice_table(tmp_path, "--empty", width=390, height=720) as table:
        table.type("/campaign start name: Harrow Falls")
        table.become("Wren")
        table.type("/play")
        table.press("Paste a sheet")
        table.submit(PASTED)
        expect(table.saying("This is how I read Odile Marsh")).to_contain_text("Old Tam 2d4: boats, knots")
        table.press("Confirm")
        table.shows("Odile Marsh joins")

        table.press("Edit")
        table.choose("Duty d8")
        table.press("Die, statement")
        expect(table.form.get_by_role("textbox").last).to_have_value("The ferry runs on time.")
        table.submit(Statement="The ferry runs, come what may.")
        table.saying("statement about Duty is now “The ferry runs, come what may.”")
        table.shows("Duty d8: The ferry runs, come what may.")
        table.press("Back")
        table.choose("Fog Calling")
        table.press("Add a Special Effect")
        table.submit("Hide a boat")
        table.saying("Fog Calling gains the Special Effect “Hide a boat”")

        table.type("/play")
        table.press("Roll")
        for label in ("Love d10", "Piet d8", "Roll"):
            table.press(label)
        table.press("Use…")
        table.choose("Nimble d4")
        table.shows("You can use it for free")
        table.press("Change")
        table.choose("Add a d6 to Trouble")
        table.choose("Reroll a die")
        table.shows("To use it, you add a d6 to Trouble")
        table.press("Confirm")
        table.choose("Love d10")
        expect(table.saying("Rerolling")).to_contain_text("Trouble gains a d6")

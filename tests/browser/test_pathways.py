"""The first evening on the practice table, on a phone's screen."""

import os
from itertools import count

from playwright.sync_api import expect

from tests.browser.page import practice_table

PLAYERS = ("Wren", "Milo", "June", "Cole")
STAGES = ("Origin", "Youth", "Focus", "Road", "Life-Changing Event", "Finishing touches")
WHOLE = bool(os.environ.get("CI"))
"""All the stages take two minutes of tapping, so other runs stop after the first."""


def walk(table, stage, numbers):
    """Taps the first answer to each question of the stage, typing only the names of new things."""
    question = table.messages.filter(has_text=f"{stage}, for")
    # Whoever ended the last stage has the next question already.
    if not question.count():
        table.press("My turn")
    while question.count():
        if question.last.locator(".preview-select").count():
            table.choose("", menu="Choose one")
        else:
            labels = question.last.locator("button.component-button").all_inner_texts()
            table.press("Finish" if "Finish" in labels else labels[0])
        if table.form.is_visible():
            table.submit(f"Thing {next(numbers)}")


def test_four_players_go_from_an_empty_table_to_a_first_roll(tmp_path):
    with practice_table(tmp_path, "--empty", width=360) as table:
        table.type("/campaign start name: Harrow Falls")
        table.type("/pathways start")
        for player in PLAYERS:
            table.become(player)
            table.press("Join")
            table.submit(player)
        table.become("GM")
        table.press("Begin")
        numbers = count()
        for stage in STAGES if WHOLE else STAGES[:1]:
            for player in PLAYERS:
                table.become(player)
                walk(table, stage, numbers)
        table.saying("Every Lead is ready" if WHOLE else "Stage 2 of 5")
        expect(table.saying("The map of Harrow Falls").locator("img[alt^='A map of']")).to_be_attached()
        table.type("/roll dice: duty, wren")
        table.shows("Total")

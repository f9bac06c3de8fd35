"""A whole episode on a phone. The dice are the practice table's own, so each step follows how they fell."""

import os
from pathlib import Path

from tests.browser.page import practice_table

# Set it to a folder to keep a picture of each screen.
PICTURES = os.environ.get("TAGSCENE_PICTURES")
POOLS = {"Wren": ("Justice d8", "Milo d8", "Stubborn d8"), "GM": ("Power d10", "June d8", "Intimidating d8")}


def look(table, name):
    if PICTURES:
        table.photograph(Path(PICTURES, f"{name}.png"))


def from_the_hand(table, player, label):
    table.become(player)
    table.press("Play")
    table.press(label)


def roll(table, *picks):
    for label in picks:
        table.press(label)
    look(table, "builder")
    table.press("Roll")


def latest(table):
    return table.messages.last.inner_text()


def latest_turn(table):
    return table.saying("Total").inner_text()


def the_test(table):
    from_the_hand(table, "GM", "Test")
    table.choose("Wren Calloway")
    table.choose("Rolls d6 d6")
    table.become("Milo")
    table.press("Aid")
    roll(table, "Wren d10")
    table.shows("Milo Tran aids Wren Calloway")
    from_the_hand(table, "Wren", "Roll")
    roll(table, "Love d10", "Challenge", "Milo d8", "Lightning d6")
    table.shows("Aid from Milo Tran")
    look(table, "test")


def the_contest(table):
    from_the_hand(table, "Wren", "Contest")
    table.choose("Sheriff Dunmore")
    table.press("Stakes")
    table.submit("Get past the roadblock")
    roll(table, *POOLS["Wren"])
    table.shows("over “Get past the roadblock”")
    table.press("Use…")
    look(table, "use")
    table.choose("Stubborn d8")
    table.choose("Milo d8")
    table.saying("Milo d8 is rerolled")
    look(table, "contest")
    mover, picks = "GM", POOLS["GM"]
    while "must beat" in latest_turn(table):
        table.become(mover)
        table.press("Answer")
        roll(table, *picks)
        mover, picks = "Wren" if mover == "GM" else "GM", ()
    table.become(mover)
    table.choose("Angry")
    table.shows("Angry Stress")


def the_tag_scene(table, player):
    from_the_hand(table, player, "Tag Scene")
    table.submit("On the barn roof")
    if player == "Wren":
        table.press("Rewrite Love")
        table.submit("I keep people safe by letting them in.")
        look(table, "tag-scene")
        table.choose("Lightning d6 → d8")
        if "can still" in latest(table):
            table.press("Decline")
    table.press("Finish")
    table.saying("has finished")


def test_an_episode_is_played_by_tapping_with_the_keyboard_only_for_stakes_and_statements(tmp_path):
    with practice_table(tmp_path, width=390) as table:
        look(table, "welcome")
        the_test(table)
        the_contest(table)
        from_the_hand(table, "June", "Relieve")
        table.choose("Cole Hartley: Angry")
        table.choose("All of it")
        table.shows("relieved by June Okafor")
        from_the_hand(table, "GM", "End episode")
        for player in ("Wren", "Milo", "June", "Cole"):
            the_tag_scene(table, player)
        table.become("GM")
        table.press("Play")
        look(table, "hand")
        table.press("Next episode")
        table.shows("begins")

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


def from_the_hand(table, player, label, *, in_menu=False):
    table.become(player)
    table.press("Play")
    look(table, f"hand-{player}")
    if in_menu:
        table.choose(label, menu="More moves")
    else:
        table.press(label)


def roll(table, *picks):
    """Picks Traits and rolls. No pick may move a button from under the thumb."""
    before = measure_buttons(table.messages.last)
    assert len(before) > len(picks)
    for label in picks:
        table.press(label)
        assert measure_buttons(table.messages.last) == before, label
    look(table, "builder")
    table.press("Roll")


def measure_buttons(message):
    """Where each button is, from the end of its message, since that is where a chat is anchored."""
    return message.evaluate(
        """message => [...message.querySelectorAll("button")]
            .filter(each => /\\w/.test(each.innerText))
            .map(each => [each.innerText, each.getBoundingClientRect()])
            .map(([label, box]) => [label, box.x, Math.round(message.getBoundingClientRect().bottom - box.y)])
        """
    )


def latest(table):
    return table.messages.last.inner_text()


def latest_turn(table):
    return table.saying("Total").inner_text()


def the_test(table):
    from_the_hand(table, "GM", "Test")
    table.choose("Wren Calloway")
    table.choose("Rolls d6 d6")
    table.submit("Hold the door")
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
    table.saying("Rerolling Milo d8")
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


def test_an_episode_is_played_by_tapping_with_the_keyboard_only_for_the_story(tmp_path):
    with practice_table(tmp_path, width=390) as table:
        look(table, "welcome")
        the_test(table)
        the_contest(table)
        from_the_hand(table, "June", "Relieve", in_menu=True)
        table.choose("Cole Hartley: Angry")
        table.choose("All of it")
        table.shows("June Okafor relieves")
        from_the_hand(table, "GM", "End episode")
        table.submit("The roadblock")
        for player in ("Wren", "Milo", "June", "Cole"):
            the_tag_scene(table, player)
        table.become("GM")
        table.press("Play")
        look(table, "hand")
        table.press("Next episode")
        table.submit("The mine")
        table.saying("The mine begins")


def test_a_signature_scene_is_played_by_tapping(tmp_path):
    with practice_table(tmp_path, width=390) as table:
        from_the_hand(table, "Milo", "Luck")
        table.choose("Pure luck")
        table.shows("Lucky Wrench")
        from_the_hand(table, "GM", "Open the Wild Pool", in_menu=True)
        from_the_hand(table, "Milo", "Draw")
        table.choose("2 Wild Points")
        table.submit("The jammed gate")
        for player in ("Wren", "June", "Cole"):
            table.become(player)
            table.react()
        from_the_hand(table, "Milo", "Action")
        table.choose("Jury-Rigging")
        table.choose("June Okafor")
        table.choose("Our technology doubles")
        look(table, "action")
        table.press("Take the action")
        table.shows("Jury-Rigging")
        table.become("June")
        table.press("Defend")
        table.choose("Wolf Bite")
        table.saying("June Okafor uses Wolf Bite 3")
        from_the_hand(table, "June", "Complication", in_menu=True)
        table.choose("Wolf Bite")
        table.submit("Werewolf", "The full moon", "A nose for news")
        table.become("GM")
        table.press("Approve")
        for player in ("Wren", "Milo", "Cole"):
            table.become(player)
            table.react()
        table.shows("Werewolf")
        look(table, "signature")


def test_an_opponent_takes_one_form_and_can_face_a_crowd(tmp_path):
    with practice_table(tmp_path, width=390) as table:
        from_the_hand(table, "GM", "New Feature", in_menu=True)
        table.submit("Night Watchman", "2d6", "Duty d10, Watchful d8")
        from_the_hand(table, "Wren", "Contest")
        table.choose("Several at once")
        table.choose("Milo Tran", "Night Watchman", menu="Night Watchman")
        table.submit("Who gets the keys")
        for player, picks in (("Wren", POOLS["Wren"]), ("GM", ("Duty d10", "Watchful d8"))):
            table.become(player)
            table.saying("Showdown between").get_by_role("button", name="Roll").click()
            table.shows("rolls in a Showdown")
            roll(table, *picks)
        table.become("Milo")
        table.press("Give in")
        assert "must roll" not in table.saying("Milo Tran gives in").inner_text()
        look(table, "showdown")

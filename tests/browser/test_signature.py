"""A Signature one-shot on a phone, from an empty table, with no command but /campaign start and /play."""

import re

from playwright.sync_api import expect

from tests.browser.page import practice_table
from tests.browser.test_an_episode import look


def from_the_hand(table, player, label, *, in_menu=False):
    table.become(player)
    table.type("/play")
    if in_menu:
        table.choose(label, menu="More moves")
    else:
        table.press(label)


def make_villain(table, name, traits):
    from_the_hand(table, "GM", "New Feature", in_menu=True)
    table.form.get_by_role("checkbox").last.check()
    look(table, "signature-new-feature")
    table.submit(name, traits)


def defend(table, player, trait, bonus):
    table.become(player)
    table.shows("tap Defend")
    look(table, f"signature-waiting-{player}")
    table.press("Defend")
    table.choose(trait)
    table.choose(bonus)
    look(table, f"signature-defended-{player}")


def wound(table, player, name):
    table.become(player)
    table.press("Wound")
    table.submit(name)


def test_a_one_shot_is_played_by_tapping_and_told_as_a_story(tmp_path):
    with practice_table(tmp_path, "--empty", width=390) as table:
        table.type("/campaign start name: Out of Time game: signature")
        look(table, "signature-start")
        for player, *fields in (
            ("Wren", "Hi-Tech", "Plasma Rifle 3", "Gadgets 2", "Interesting Luck 2"),
            ("Milo", "Jack", "Card Sharp: 4", "Rapier: 2"),
        ):
            table.become(player)
            table.press("New Lead")
            look(table, "signature-new-lead")
            table.submit(*fields)
            table.shows(f"{fields[0]} joins")
        from_the_hand(table, "GM", "Heart Points", in_menu=True)
        table.choose("As well as")
        make_villain(table, "Knight", "Full Plate 3")
        table.shows("+1 to their Signature Trait, Full Plate")
        make_villain(table, "Wolf", "Fangs 5")

        from_the_hand(table, "Wren", "Action")
        table.choose("Plasma Rifle")
        table.choose("Knight")
        table.choose("Our technology doubles", menu="Technology is even")
        table.press("Take the action")
        defend(table, "GM", "Full Plate", "No bonus")
        table.saying("Hi-Tech wins by 2, with 6 Successes against 4")
        wound(table, "Wren", "Melted Armour")

        from_the_hand(table, "GM", "Play as…")
        table.choose("Wolf")
        table.press("Action")
        table.choose("Jack")
        table.press("Take the action")
        defend(table, "Milo", "Rapier", "Spend 1 Wild Point")
        wound(table, "GM", "Werewolf Bite")
        table.become("Milo")
        table.shows("Jack is wounded by Wolf: Werewolf Bite 3")
        look(table, "signature-wound")
        table.press("Complication")
        table.choose("1 Heart Point")
        table.submit("Werewolf", "I lose three nights a month.", "I can smell a lie.")
        table.become("GM")
        table.press("Approve")

        from_the_hand(table, "GM", "Heroic or not", in_menu=True)
        table.choose("Jack")
        from_the_hand(table, "GM", "Open the Wild Pool")
        table.saying("Heart Points are frozen for Jack")
        look(table, "signature-hand")
        from_the_hand(table, "Wren", "Draw")
        table.choose("3 Wild Points")
        table.submit("Open a way home")
        table.become("Milo")
        table.react()

        from_the_hand(table, "GM", "Recap", in_menu=True)
        look(table, "signature-recap")
        story = (
            "Hi-Tech uses Plasma Rifle against Knight's Full Plate, and wins by 2.",
            "Knight is wounded: Melted Armour 2.",
            "Wolf uses Fangs against Jack's Rapier, and wins by 3.",
            "Jack is wounded: Werewolf Bite 3.",
            "Jack's Werewolf Bite becomes a Complication: Werewolf",
            "Jack falls",
            "Hi-Tech draws 3 Wild Points from the Wild Pool",
            "Everyone agreed.",
        )
        expect(table.messages.last).to_contain_text(re.compile(".*".join(map(re.escape, story)), re.S))

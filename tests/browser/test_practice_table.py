"""`tagscene practice` in the system's Chromium."""

import re
import socket
import subprocess
import sys

import pytest
from discord import app_commands
from playwright.sync_api import expect

from bot.features import registry
from tests.browser.page import practice_table


@pytest.mark.parametrize("width", [360, 1100])
def test_what_the_welcome_says_works_as_shown(tmp_path, width):
    with practice_table(tmp_path, width=width) as table:
        shown = table.messages.first.locator("code").all_inner_texts()
        players = ("Wren", "Wren", "Wren", "Cole", "GM", "Wren", "Milo", *["Wren"] * 4)
        answers = (
            "Meteor Scar",
            "Love drops to d8",
            "Sheriff",
            "tap Defend",
            "It holds 39 Wild Points",
            "asks to draw",
        )
        answers += ("Watchtower d", "Rewrite Love", "Episodes 1 to 4", "as a web page", "Pick a topic")
        for command, player, answer in zip(shown, players, answers, strict=True):
            table.become(player)
            table.messages.first.get_by_text(command, exact=True).click()
            table.send()
            expect(table.messages.last).to_contain_text(answer)
            if command.startswith("/action"):
                table.become("June")
                table.press("Defend")
                table.choose("Wolf Bite")
                table.choose("No bonus")
                table.become("Cole")
                table.press("Wound")
                table.submit("Cracked Rib")
                table.become("June")
                table.press("Complication")
                table.submit("Iron Brace", "It creaks", "It stops a knife")
                table.become("GM")
                table.press("Approve")
            if command.startswith("/wildpool draw"):
                for voter in ("Milo", "June", "Cole"):
                    table.become(voter)
                    table.react()
                table.shows("The Wild Pool now holds 37 Wild Points")
    assert not list(tmp_path.iterdir())


def test_an_empty_table_is_played_on_a_phone_by_tapping(tmp_path):
    with practice_table(tmp_path, "--empty", width=360) as table:
        table.box.fill("/nonsense")
        table.box.press("Enter")
        expect(table.page.get_by_text("NO SUCH COMMAND")).to_be_visible()
        expect(table.messages).to_have_count(1)
        table.type("/Campaign start Harrow Falls game: Smallville")
        table.become("Wren")
        table.slash("lead create", name="Wren")
        table.type("/growth add die: d8")
        table.pick("drive challenge")
        table.take_suggestion("drive", "Love")
        table.send()
        table.type("/tagscene")
        table.press("Rewrite Love")
        table.submit("I let people in.")
        table.shows("Tag Scene: Wren")
        table.choose("New Gear")
        table.cancel_form()
        table.choose("New Gear")
        table.submit(Name="Rope")
        table.saying(re.compile("Rope.*Watchtower d", re.DOTALL))
        table.type("/contest opponent: Trouble dice: love")
        table.type("/help")
        table.type("/pending")
        # If the dice went against Rope, a step-back offer is listed too.
        table.follow("Go to it", beside="Contest")
        expect(table.saying("Trouble must beat")).to_be_in_viewport()


def test_send_is_on_a_narrow_screen_for_every_command(tmp_path):
    groups = (
        each.walk_commands() if isinstance(each, app_commands.Group) else [each]
        for each in registry.list_commands()
    )
    names = [
        each.qualified_name
        for group in groups
        for each in group
        if not isinstance(each, app_commands.ContextMenu)
    ]
    with practice_table(tmp_path, "--empty", width=360, height=640) as table:
        table.box.fill("/")
        expect(table.page.locator(".command-entry")).to_have_count(len(names))
        for name in names:
            table.pick(name)
            table.require_send_on_screen()
            table.page.get_by_label("Exit command mode").click()


def test_a_taken_port_is_refused_in_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        command = [sys.executable, "-m", "bot", "practice", "--port", str(port)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 2
    assert done.stderr == f"Port {port} is taken or not allowed. Leave out --port for a free one.\n"


def test_a_speech_shows_its_portrait_once_beside_the_name(tmp_path):
    with practice_table(tmp_path, width=390) as table:
        table.type("/say text: Hello")
        expect(table.saying("Hello").locator("img.embed-author-icon")).to_be_visible()
        expect(table.saying("Hello").locator(".message-attachments")).to_have_count(0)

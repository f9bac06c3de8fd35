"""A GM, two players and a stranger play at random, and no marked word may reach the wrong reader.

Commands come from the command tree, their values from autocomplete, and controls from every message so far,
so a new feature is played unasked. `Table` fails a step on an error or an unanswered tap. For a new kind of
secret, add its option to STORY or its words to SHEET. `make leaks` plays longer; LEAKS_SEED replays one game.
"""

import json
import os
import random

import pytest
from discord import AppCommandOptionType as Type

from tests.conversations.campaign.test_transfer import export
from tests.conversations.visibility.test_no_secret_leaks import MARK, every_command, words_in
from tests.support.freshness import check_live_messages
from tests.support.messages import TEXT_INPUT
from tests.support.table import PLAIN_SHEET

GAMES, STEPS = int(os.environ.get("LEAKS_GAMES", "2")), int(os.environ.get("LEAKS_STEPS", "120"))
FIRST_SEED = int(os.environ.get("LEAKS_SEED", "0"))

TRIGGER = "d4: Add a d6 to Trouble to Reroll a die."
SHEET = """Name: Vormqzx

Values
Duty d8: I obey the sheetqzx.

Distinctions
Cunning d8
- d4: Add a d6 to Trouble to Reroll a die by the sheetqzx.
"""
"""The hidden Feature. `sheetqzx` is for the GM alone, and any other mark for whoever can see backstage."""
STORY = {"stakes", "label", "reason", "framing", "summary", "say"}
"""Options whose words stay in the room where they were typed."""
ROLLS = {"roll", "contest", "aid", "interfere", "test"}
"""With these a GM names a hidden Feature on purpose."""
OFTEN = [
    *sorted(ROLLS),
    "roll",
    "contest",
    "contest",
    "undo",
    "undo",
    "undo",
    "redo",
    "use",
    "play",
    "say",
    "pending",
]
NEVER = {"campaign delete", "campaign gm", "campaign channel", "campaign link", "campaign cover", "forgetme"}
"""These end the game, or rightly change who may read what. So do the options below."""
NEVER_GIVEN = {"hidden", "feature", "player"}


class Game:
    def __init__(self, table, seed):
        self.table, self.random = table, random.Random(seed)
        self.commands = {
            each.qualified_name: each for each in every_command() if each.qualified_name not in NEVER
        }
        self.controls, self.log, self.met = {}, [], set()
        self.marked = set()
        """The messages that have held a mark."""

    async def begin(self):
        table, gm = self.table, self.table.gm
        await table.begin(leads=2)
        self.insiders, self.everyone = [gm, table.ben], [gm, gm, gm, table.ann, table.ben, table.ben]
        self.backstage = await table.new_private_channel(*self.insiders)
        self.open_rooms = [table.channel, table.channel, await table.new_thread()]
        await table.ben.slash("note add", trait="Athletic", text=TRIGGER)
        await table.confirm_triggers()
        await table.import_sheet(gm, SHEET, hidden=True)
        await gm.slash("lead create", name="Guardqzx", traits="Depth 2d6, Duty d8: sheetqzx", hidden=True)
        await gm.slash("lead use", lead="Vormqzx")
        await gm.slash("table", pin=True)
        there = gm.at(self.backstage)
        await self.slash(there, "contest", opponent="Theo Park", dice="duty, cunning", stakes=self.mark())
        await self.slash(there, "contest", opponent="Trouble", dice="d6", stakes=self.mark(), lead="Theo")

    async def step(self):
        member = self.random.choice([*self.everyone, self.table.outsider])
        rooms = self.open_rooms + [self.backstage] * 2 * (member in self.insiders)
        member = member.at(self.random.choice(rooms))
        moves = {self.tap: 50, self.type_command: 42, self.move_the_villain: 6, self.pause: 2}
        await self.random.choices(list(moves), moves.values())[0](member)

    async def pause(self, _member):
        self.log.append("restart, and wait")
        await self.table.restart()
        await self.table.wait(hours=self.random.choice([1, 25]))

    async def move_the_villain(self, member):
        gm = self.table.gm.at(member.channel)
        hidden = [lead.name for lead in (await self.table.campaign()).leads if lead.hidden]
        if not hidden:
            await self.table.import_sheet(gm, SHEET, hidden=True)
            return
        command, options = self.random.choice(
            [("edit", {"name": self.mark("Name")}), ("edit", {"hidden": True}), ("use", {}), ("delete", {})]
        )
        await self.slash(gm, f"lead {command}", lead=hidden[0], **options)
        if command == "delete":
            await self.see(await gm.undo())

    async def type_command(self, member):
        name = self.random.choice(OFTEN if self.random.random() < 0.65 else list(self.commands))
        options = {}
        for option in sorted(self.commands[name].parameters, key=lambda each: each.name != "lead"):
            chance = 1 if option.required else 0.8 if option.name in {*STORY, "dice"} else 0.15
            if self.random.random() < chance and option.name not in NEVER_GIVEN:
                options[option.display_name] = await self.value(member, name, option, options)
        if name in ROLLS and member == self.table.gm and member.channel is not self.backstage:
            # A Trait of the hidden Feature that is in use would bring it in.
            by_traits = {"challenge", "limit"} & options.keys() or "duty" in options.get("dice", "")
            options |= {"lead": "Theo Park"} if by_traits and "lead" not in options else {}
        await self.slash(member, name, **options)

    async def value(self, member, name, option, filled):
        backstage = member.channel is self.backstage
        if option.name in STORY or (name, option.name) == ("say", "text"):
            # An arrow's label goes onto the map, which anyone can read.
            return self.mark() if backstage and not name.startswith("map") else "a plain word"
        if option.choices:
            return self.random.choice(option.choices).value
        if option.name == "dice" and name in ROLLS:
            return self.random.choice(["d8 d6", "duty, d8"])
        if (
            option.name in ("opponent", "target")
            and name in ("contest", "test")
            and self.random.random() < 0.2
        ):
            return "Mara Voss, Theo Park"
        if option.autocomplete:
            offered = await member.autocomplete(name, option.display_name, "", **filled)
            self.check(json.dumps(offered), [member])
            # Whoever types a secret into a roll or onto the map, which anyone can read, means to tell it.
            may_name = (
                option.name in ("lead", "by", "to")
                and name not in ROLLS
                and not name.startswith(("map", "action"))
            )
            values = [
                v for v in offered.values() if may_name or (backstage and name in ROLLS) or "qzx" not in v
            ]
            return self.random.choice(values or ["1"])
        return {
            Type.boolean: self.random.random() < 0.5,
            Type.integer: max(option.min_value or 1, 1),
            Type.user: member,
            Type.attachment: ("sheet.txt", PLAIN_SHEET.format(name="Visitor")),
        }.get(option.type, "d6")

    async def slash(self, member, name, /, **options):
        self.log.append(f"{member} in {member.channel.name}: /{name} {options}")
        await self.see(await member.slash(name, **options))

    async def tap(self, member):
        usable = [each for each in self.controls.values() if self.may_tap(member, each)]
        if not usable:
            return
        control = self.random.choice(usable[-12:] if self.random.random() < 0.7 else usable)
        self.log.append(f"{member} taps {control.data.get('label')} {control.data['custom_id']}")
        if "options" in control.data:
            plain = [each["value"] for each in control.data["options"] if "qzx" not in json.dumps(each)]
            every = [each["value"] for each in control.data["options"]]
            if not (values := every if control.message.stored.channel_id == self.backstage.id else plain):
                return
            reply = await member._use(control, values=[self.random.choice(values)])
        else:
            reply = await member.click(control)
        if reply.form:
            self.check(json.dumps(reply.result.modal), [member])
            texts = {label: "d8 d6" for label, field in reply.fields[:1] if field["type"] == TEXT_INPUT}
            if all(field.get("value") or not field.get("required", True) for _, field in reply.fields[1:]):
                reply = await member.submit(reply, **texts)
        await self.see(reply)

    def may_tap(self, member, control):
        stored = control.message.stored
        if not (control.message.exists and stored.visible_to(member.actor.id)):
            return False
        if control.data["custom_id"].startswith(("share:", "introduce:")):
            # A GM who shares an aside, or introduces a speaker, means to tell it.
            return False
        if stored.channel_id == self.backstage.id:
            return member in self.insiders
        # In the open, a GM who rolls a pool built for the hidden Feature, or reveals its roll, names it.
        rolls = control.data["custom_id"].split(":")[0] in ("build", "reveal")
        return not (member == self.table.gm and rolls and stored.id in self.marked)

    async def see(self, reply):
        for message in reply.messages:
            self.check_message(message)
            for control in message._controls():
                if "qzx" in message.text:
                    self.marked.add(message.id)
                self.controls[message.id, control.data["custom_id"]] = control

    def check_everything(self):
        """Edits too, such as the board's and an old roll's."""
        for message in self.table._messages():
            self.check_message(message)

    def check_message(self, message):
        stored = message.stored
        present = self.insiders if stored.channel_id == self.backstage.id else self.table.members.values()
        self.check(words_in(message), [each for each in present if stored.visible_to(each.actor.id)])

    def check(self, text, readers):
        marks = set(MARK.findall(text.replace("\\n", " ")))
        self.met |= marks
        if any(each not in self.insiders for each in readers):
            assert not marks, f"{marks} reached {readers}: {text}"
        if any(each != self.table.gm for each in readers):
            assert "sheetqzx" not in marks, f"A hidden sheet reached {readers}: {text}"

    def mark(self, kind="story"):
        return f"{kind}{len(self.log)}qzx"


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + GAMES))
async def test_no_marked_word_leaks_in_random_play(table, seed):
    game = Game(table, seed)
    try:
        await game.begin()
        for step in range(STEPS):
            await game.step()
            if step % 10 == 0:
                game.check_everything()
                await check_live_messages(table)
        for name in ("table", "pending", "episode recap", "season export"):
            await game.slash(table.gm, name)
        await game.slash(table.ann, "history", file=True)
        await table.wait(minutes=1)
        game.check_everything()
        # Whatever play has led to, its export must open again.
        file = await export(table.gm)
        assert "Confirm" in (await table.gm.slash("campaign import", file=file)).buttons
    finally:
        print("\n".join(game.log))
    assert "Vormqzx" in game.met and any(mark.startswith("story") for mark in game.met)

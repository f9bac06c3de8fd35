"""Walks every command, suggestion, button and file, and finds none of the marked words.

The walk reads the command tree and follows whatever controls come back, so new ones are covered unasked.
"""

import gzip
import json
import re
from base64 import b64encode

import pytest
from discord import AppCommandOptionType as Type
from discord import app_commands

from bot.drawing.portrait import make_portrait
from bot.features import registry
from tests.conversations.story.telling import make_picture
from tests.support.messages import TEXT_INPUT
from tests.support.table import PLAIN_SHEET

MARK = re.compile(r"\w*qzx\w*", re.IGNORECASE)
NEARLY = "Vorm"
"""Begins the name of the hidden Feature, so it would fit as a short name and in a "did you mean"."""
FACE = make_picture("purple")
"""The hidden Features' portrait, which counts as a marked word."""
PORTRAIT = make_portrait(FACE[1], 10**6)
SECRETS = """Name: {name}
Stress: Angry d8

Values
Duty d8: I obey the dutyqzx.
Power d10: I want the powerqzx.

Relationships
Allyqzx d8: They hold the leashqzx.

Distinctions
Cunningqzx d8
- d4: Spend a Plot Point to Decrease your Afraid Stress by the triggerqzx.

Extras
Henchqzx 2d6

Signature
Rayqzx 4 (signature)
"""


async def plant(table):
    """The Masked Man is hidden too, but has been met in a Contest."""
    await table.begin(leads=2)
    backstage = table.backstage = await table.new_private_channel(table.gm, table.ben)
    gm, behind = table.gm, table.gm.at(backstage)
    await gm.slash("table", pin=True)
    for name in ("Vormqzx", "Masked Man"):
        await table.import_sheet(gm, SECRETS.format(name=name), hidden=True)
        await gm.slash("drive challenge", drive="Allyqzx", lead=name)
        await gm.slash("lead edit", portrait=FACE, lead=name)
    await behind.slash("drive challenge", drive="Glory", lead="Theo Park")
    await behind.slash("drive rewrite", drive="Glory", statement="A passingqzx fancy.", lead="Theo Park")
    await behind.slash("trait edit", trait="Glory", text="Back as it was.", lead="Theo Park")
    await behind.slash("tagscene", framing="In the cellarqzx", lead="Theo Park")
    await table.ben.at(backstage).slash("say", text="A speechqzx")
    await behind.use_app("Add to story", await behind.post("A messageqzx"))
    await behind.slash("episode end", summary="A summaryqzx")
    await gm.slash("episode start", force=True)
    await behind.slash("say", text="A narrationqzx")
    for name in ("Vormqzx", "Masked Man"):
        await gm.slash("detail", name="Trapqzx", lead=name)
        await gm.slash("tagscene", framing="In the lairqzx", lead=name)
        await gm.slash("tagscene", lead=name)
    await gm.slash("roll", dice="duty, cunningqzx", secret=True, lead="Vormqzx")
    await gm.slash("contest", opponent="Mara Voss", dice="duty, power", lead="Masked Man")
    await gm.slash("lead edit", name="Truenameqzx", lead="Masked Man")
    await gm.slash("trait edit", trait="Duty", rating="d6", text="Still the oathqzx.", lead="Truenameqzx")
    await gm.slash("say", text="You know me not.", lead="Truenameqzx")
    await gm.slash("wildpool open")
    await table.ben.at(backstage).slash("contest", opponent="Trouble", dice="d6", stakes="the heistqzx")
    await behind.slash("test", target="Theo Park", vs="9", label="the ambushqzx")
    await behind.slash("plot give", points=1, reason="the bribeqzx", lead="Mara Voss")
    await table.ben.at(await table.new_thread(private=True)).slash(
        "plot spend", points=1, reason="a whisperqzx"
    )
    await table.ann.slash("roll", dice="love, Sneakqzx d12", label="the blindqzx", blind=True)
    await behind.slash("say", text="An orderqzx", to="Theo Park")
    for topic, words in ((None, "plotqzx"), ("Episode 3", "twistqzx"), ("Mara Voss", "birthqzx")):
        notes = await gm.move("Notes")
        notes = await gm.select(notes, topic, menu="Notes on") if topic else notes
        await gm.submit(await gm.click(notes, "Add a note"), f"The {words}")
    await gm.slash("lead delete", lead="Vormqzx")
    await gm.undo()


def every_command():
    for top in registry.list_commands():
        each = top.walk_commands() if isinstance(top, app_commands.Group) else [top]
        yield from (command for command in each if isinstance(command, app_commands.Command))


def words_in(message):
    files = (gzip.decompress(data) if name.endswith(".gz") else data for name, data in message.files)
    files = (data.replace(PORTRAIT, b"faceqzx").replace(b64encode(PORTRAIT), b" faceqzx") for data in files)
    # Pictures are drawn from what their descriptions say. Their bytes could spell anything by chance.
    texts = (
        re.sub(rb"base64,[\w+/=]+", b"", data)
        for data in files
        if not data.startswith((b"\x89PNG", b"\xff\xd8"))
    )
    stored = message.stored
    return " ".join(
        [
            stored.content or "",
            json.dumps([stored.components, stored.attachments, stored.embeds]),
            *map(str, texts),
        ]
    )


def marked(texts):
    return [text for text in texts if MARK.search(text)]


class Walk:
    """`home` is the game's channel, and `read` all that the member has been shown."""

    def __init__(self, table, member, home):
        self.table, self.member, self.home = table, member, home
        self.read, self.tried, self.last = [], set(), []

    async def run(self):
        for message in self.table.said(self.member.channel):
            await self.follow(message, depth=3)
        for command in every_command():
            await self.use(command)
        for button in self.last:
            await self.follow(await self.member.click(button), depth=0)
        await self.table.wait(hours=25)
        self.read += map(words_in, self.table.said(self.member.channel))
        return self.read

    async def use(self, command):
        """With its required options, and then with each other value of each option."""
        name, required, variants = command.qualified_name, {}, [{}]
        for option in command.parameters:
            first, *others = await self.values(name, option, required)
            if option.required:
                required[option.display_name] = first
            variants += (
                {option.display_name: each} for each in (others if option.required else [first, *others])
            )
        for options in variants:
            await self.follow(await self.member.slash(name, **required | options), depth=2)
            if "Mara Voss" not in [lead.name for lead in (await self.table.campaign(self.home)).leads]:
                await self.table.gm.at(self.home).undo()

    async def values(self, name, option, filled):
        if option.choices:
            return [option.choices[0].value]
        if option.autocomplete:
            offered = await self.member.autocomplete(name, option.display_name, "", **filled)
            self.read += offered
            self.read += await self.member.autocomplete(name, option.display_name, NEARLY, **filled)
            of_leads = option.name in ("lead", "opponent", "target", "to", "by", "campaign")
            return [next(iter(offered.values()), "1"), *([NEARLY, "Masked"] if of_leads else [])]
        return {
            Type.boolean: [True],
            Type.integer: [option.min_value if (option.min_value or 0) > 0 else 1],
            Type.user: [self.member],
            Type.attachment: [("sheet.txt", PLAIN_SHEET.format(name="Visitor"))],
        }.get(option.type, ["d6"])

    async def follow(self, shown, depth):
        """Each kind of control is tried once. Confirm may be final, so it waits for the end."""
        messages = [each for each in shown.messages if each.stored.channel_id == self.member.channel.id]
        self.read += map(words_in, messages)
        if getattr(shown, "form", None):
            self.read.append(json.dumps(shown.result.modal))
            texts = ["d6" for _, field in shown.fields if field["type"] == TEXT_INPUT]
            await self.follow(await self.member.submit(shown, *texts), depth - 1)
        for control in [control for each in messages for control in each._controls()] if depth > 0 else ():
            verb, label = control.data["custom_id"].split(":")[0], control.data.get("label")
            kind = (verb, re.sub(r".* d\d+$", "a die", label or control.data.get("placeholder") or ""))
            if (kind in self.tried and label not in ("Older", "Next")) or not control.message.exists:
                continue
            self.tried.add(kind)
            if label == "Confirm":
                self.last.append(control)
            elif label:
                await self.follow(await self.member.click(control), depth - 1)
            else:
                await self.follow(await self.member.select(control, control.options[0]), depth - 1)


@pytest.mark.parametrize("who", ["ann", "outsider"])
async def test_no_marked_word_reaches_a_player_or_a_stranger(table, who):
    await plant(table)
    history = await table.gm.slash("history", file=True)
    planted = set(MARK.findall(words_in(history.message)))
    assert {"Vormqzx", "oathqzx", "heistqzx", "bribeqzx", "cellarqzx", "passingqzx"} <= planted

    exported = words_in((await table.gm.slash("campaign export")).message)
    assert {"speechqzx", "messageqzx", "summaryqzx", "faceqzx"} <= set(MARK.findall(exported))
    assert {"plotqzx", "twistqzx", "birthqzx", "orderqzx"} <= set(MARK.findall(exported))

    read = await Walk(table, getattr(table, who), table.channel).run()
    for proof in ("Masked Man", "History of", "<html"):
        assert any(proof in each for each in read)
    assert not marked(read)


async def test_no_marked_word_is_in_catch_up(table):
    await plant(table)
    await table.gm.at(table.backstage).slash("say", text="An afterthoughtqzx", to="Theo")
    await table.gm.slash("drive challenge", drive="Duty", lead="Vormqzx")
    await table.gm.slash("say", text="Meanwhile, it rains.")
    hand = await table.ann.slash("play")
    missed = await table.ann.click(hand, "Catch up")
    assert "1 new" in hand and "it rains" in missed
    assert not marked(map(words_in, [*hand.messages, *missed.messages]))


async def test_no_marked_word_is_in_what_a_gm_reads_aloud(table):
    await plant(table)
    for command in every_command():
        if not any(option.required for option in command.parameters):
            await table.gm.slash(command.qualified_name)
    await table.wait(minutes=1)
    assert not marked(map(words_in, table.said()))


async def test_whatever_a_gm_does_with_a_hidden_feature_but_roll_is_done_in_private(table):
    await plant(table)
    walk, in_the_open = Walk(table, table.gm, table.channel), {"roll", "contest", "aid", "interfere"}
    for command in every_command():
        name, options = command.qualified_name, {"lead": "Vormqzx"}
        if command.get_parameter("lead") and name not in {*in_the_open, "lead delete", "undo"}:
            for option in (each for each in command.parameters if each.required):
                options[option.display_name] = (await walk.values(name, option, options))[0]
            await table.gm.slash(name, **options)
    assert (await table.lead("Vormqzx")).find("d6")
    assert not marked(map(words_in, table.said()))


async def test_no_word_of_a_private_game_reaches_a_stranger(table):
    home = await table.new_private_channel(table.gm, table.ann)
    started = await table.gm.slash("campaign start", name="Vormqzx")
    await table.gm.at(home).slash("campaign cover", whole_server=False)
    await table.ann.at(home).slash("lead create", name="Mara Voss")
    await table.ann.at(home).slash("lead create", name="Kitqzx")
    await table.refused(table.outsider.click(started, "Play"), "channels that you cannot see")
    await table.delete(started)

    assert not marked(await Walk(table, table.outsider, home).run())
    assert table.outsider.id not in (await table.campaign(home)).players

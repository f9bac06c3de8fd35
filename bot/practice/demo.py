"""A short episode. The commands and the dice are scripted; every answer is the real bot's."""

import re
import sys
import textwrap
import time
from collections import deque
from collections.abc import Awaitable

from bot.practice.backstory import CAMPAIGN, Cast, seat
from bot.practice.simulation import Member, Message, PracticeServer, open_server

_WIDTH = 100
_INDENT = "    "
_MARKUP = re.compile(r"\\(.)|\*\*|__|~~|\*|`+|^-?#+ |\u200b")
_PLAIN = str.maketrans(
    {"→": "->", "✅": "[yes]", "❌": "[no]", "×": "x", "−": "-", "–": "-", "—": "-", "·": "|", "…": "..."}
    | {"“": '"', "”": '"', "’": "'", "█": "#", "░": "."}
)


class _Script:
    """Plays one move at a time, and prints it with the messages that it brought."""

    def __init__(self, server: PracticeServer, faces: deque[int]) -> None:
        self._server, self._faces = server, faces

    def scene(self, title: str) -> None:
        _say(f"== {title} ==\n")

    def dice(self, *faces: int) -> None:
        self._faces.extend(faces)

    async def type(self, member: Member, command: str, /, **options: str | int) -> Message:
        typed = " ".join([f"/{command}", *(f"{name}: {value}" for name, value in options.items())])
        sending = member.slash(self._server.channel, command, **options)
        return await self._play(f"{member.name}> {typed}", sending)

    async def press(self, member: Member, message: Message, label: str) -> Message:
        click = member.click(self._server.handle(message), label=label)
        return await self._play(f"{member.name} presses [{label}]", click)

    async def choose(self, member: Member, message: Message, label: str) -> Message:
        menu, value = next(
            (menu["custom_id"], option["value"])
            for menu in self._server.controls(message)
            for option in menu.get("options", ())
            if option["label"].startswith(label)
        )
        choice = member.select(self._server.handle(message), [value], custom_id=menu)
        return await self._play(f"{member.name} chooses {label}", choice)

    async def answer(self, member: Member, turn: Message, *picks: str) -> Message:
        """Taps Answer and some Traits, shows the pool builder as it then stands, and taps Roll."""
        builder = await self.press(member, turn, "Answer")
        for label in picks:
            await member.click(self._server.handle(builder), label=label)
        if picks:
            _say(f"{member.name} taps {' '.join(f'[{label}]' for label in picks)}")
            self._show(builder)
        return await self.press(member, builder, "Roll")

    async def agree(self, member: Member, ballot: Message) -> None:
        await self._play(f"{member.name} reacts with ✅", member.react(self._server.handle(ballot), "✅"))

    async def _play(self, move: str, playing: Awaitable[object]) -> Message:
        """Prints a move with the messages that it brings or adds to, and returns the channel's latest."""
        _say(move)
        before = {message.id: message.content for message in self._server.messages}
        await playing
        for message in self._server.messages:
            if message.id in before:
                if not message.is_ephemeral:
                    self._show_edit(message, before[message.id])
                continue
            # A pool builder is long, and `answer` shows it once the picks are made.
            if message.content:
                self._show(message)
            if message.is_ephemeral and not self._server.controls(message):
                raise RuntimeError(f"The bot refused the demo's move: {move}")
        return self._server.messages[-1]

    def _show(self, message: Message) -> None:
        lines = message.content.splitlines()
        for part in message.components:
            if "content" in part:
                lines += part["content"].splitlines()
            else:
                labels = (each.get("label") or each["placeholder"] for each in part["components"])
                lines.append(" ".join(f"[{label}]" for label in labels))
        self._print_indented(lines)

    def _show_edit(self, message: Message, before: str) -> None:
        if new := [line for line in message.content.splitlines() if line not in before.splitlines()]:
            self._print_indented(["(in the message above)", *new])

    def _print_indented(self, lines: list[str]) -> None:
        """Prints a message's lines in the words that Discord's own app would show for their markup."""
        for line in lines:
            line = re.sub(r"<@(\d+)>", lambda mention: f"@{self._server.name_of(int(mention[1]))}", line)
            line = re.sub(r"<t:(\d+)(?::\w)?>", lambda moment: _format_relative_time(int(moment[1])), line)
            line = re.sub(r"\[([^]]+)\]\(<?https://[^)]+\)", r"\1", line)
            line = _MARKUP.sub(lambda mark: mark[1] or "", line)
            _say(textwrap.fill(line, _WIDTH, initial_indent=_INDENT, subsequent_indent=_INDENT + "  "))
        _say()


def _say(text: str = "") -> None:
    """Prints a line, in plain characters if the output is not UTF-8, as when it is piped on Windows."""
    encoding = sys.stdout.encoding
    if not encoding.lower().startswith("utf"):
        text = text.translate(_PLAIN).encode(encoding, "replace").decode(encoding)
    print(text, flush=True)


def _format_relative_time(timestamp: int) -> str:
    hours = round((timestamp - time.time()) / 3600)
    return f"in {hours} hours" if hours > 0 else "just now"


async def play() -> None:
    faces: deque[int] = deque()
    async with open_server(CAMPAIGN, roll=lambda sides: faces.popleft()) as server:
        cast, script = await seat(server), _Script(server, faces)
        _say(f"{CAMPAIGN}, episode 4: a GM and four players, with scripted dice and no Discord.\n")
        for scene in (_play_quarry, _play_roadblock, _play_wild_pool, _play_tag_scene):
            await scene(script, cast)
    _say("To play at this table yourself: tagscene practice")


async def _play_quarry(script: _Script, cast: Cast) -> None:
    script.scene("Milo is trapped in the quarry. To save him, Wren must let him see what she is")
    script.dice(9, 4, 1, 7, 3, 5, 4)
    await script.type(cast.wren, "roll", dice="love, milo, lightning", challenge="Love", vs="trouble")


async def _play_roadblock(script: _Script, cast: Cast) -> None:
    script.scene("The sheriff blocks the road home")
    script.dice(5, 4)
    stakes = "Wren gets Milo past the roadblock"
    turn = await script.type(
        cast.wren, "contest", opponent="Sheriff Dunmore", dice="justice, stubborn", stakes=stakes
    )
    script.dice(7, 6)
    turn = await script.answer(cast.gm, turn, "Power d10", "Intimidating d8")
    script.dice(6, 3)
    lost = await script.answer(cast.wren, turn)
    script.scene("Stubborn as ever, Wren uses a trigger, and still falls short")
    which = await script.choose(cast.wren, await script.press(cast.wren, lost, "Use…"), "Stubborn d8")
    script.dice(5)
    await script.choose(cast.wren, which, "Stubborn d8: 3")
    script.dice(3, 7)
    await script.choose(cast.gm, lost, "Afraid")
    script.scene("Later, Milo talks her down")
    await script.type(cast.milo, "stress relieve", kind="Afraid", lead="Wren Calloway", by="Milo Tran")


async def _play_wild_pool(script: _Script, cast: Cast) -> None:
    script.scene("June's bite is not healing")
    asked = await script.type(
        cast.june,
        "complication",
        trait="Wolf Bite",
        becomes="Werewolf",
        problems="I lose three nights a month",
        opportunities="I can smell a lie",
    )
    await script.press(cast.gm, asked, "Approve")
    script.scene("The dam is about to break, and the Leads pool their Wild Points")
    await script.type(cast.gm, "wildpool open")
    ballot = await script.type(cast.cole, "wildpool draw", points=3, reason="Hold the floodgate shut")
    for player in (cast.wren, cast.milo, cast.june):
        await script.agree(player, ballot)
    await script.type(cast.cole, "action", trait="Tackling", against=5)


async def _play_tag_scene(script: _Script, cast: Cast) -> None:
    script.scene("The Tag Scene")
    await script.type(cast.gm, "episode end")
    await script.type(cast.wren, "tagscene", framing="On the barn roof at dawn, Wren tells Milo everything")
    statement = "I keep people safe by letting them in."
    await script.type(cast.wren, "drive rewrite", drive="Love", statement=statement)
    script.dice(6, 8, 9, 7, 3, 1, 5)
    await script.type(cast.wren, "stepup", trait="Lightning")
    await script.type(cast.gm, "episode recap")

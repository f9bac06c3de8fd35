"""A channel's messages as lines for a terminal."""

import re
import sys
import textwrap
import time

from bot.practice.simulation import Message, PracticeServer

_WIDTH = 100
_INDENT = "    "
_MARKUP = re.compile(r"\\(.)|\*\*|__|~~|\*|`+|^-?#+ |\u200b", re.MULTILINE)
_PLAIN = str.maketrans(
    {"→": "->", "✅": "[yes]", "❌": "[no]", "×": "x", "−": "-", "–": "-", "—": "-", "·": "|", "…": "..."}
    | {"“": '"', "”": '"', "’": "'", "█": "#", "░": "."}
)


def say(text: str = "") -> None:
    """Prints a line, in plain characters if the output is not UTF-8, as when it is piped on Windows."""
    encoding = sys.stdout.encoding
    if not encoding.lower().startswith("utf"):
        text = text.translate(_PLAIN).encode(encoding, "replace").decode(encoding)
    print(text, flush=True)


def show(server: PracticeServer, message: Message) -> None:
    lines = _make_readable(server, message.content).splitlines()
    for part in message.components:
        if "content" in part:
            lines += _make_readable(server, part["content"]).splitlines()
        else:
            lines.append(
                " ".join(f"[{each.get('label') or each['placeholder']}]" for each in part["components"])
            )
    _print_indented(lines)


def show_edit(server: PracticeServer, message: Message, before: str) -> None:
    """Prints the lines that an edit has brought to a message, if any."""
    new = [line for line in message.content.splitlines() if line not in before.splitlines()]
    if new:
        _print_indented(["(in the message above)", *(_make_readable(server, line) for line in new)])


def _print_indented(lines: list[str]) -> None:
    for line in lines:
        say(textwrap.fill(line, _WIDTH, initial_indent=_INDENT, subsequent_indent=_INDENT + "  "))
    say()


def _make_readable(server: PracticeServer, content: str) -> str:
    """Turns a message's markup into the words that Discord's own app would show."""
    text = re.sub(r"<@(\d+)>", lambda mention: f"@{server.name_of(int(mention[1]))}", content)
    text = re.sub(r"<t:(\d+)(?::\w)?>", lambda moment: _format_relative_time(int(moment[1])), text)
    text = re.sub(r"\[([^]]+)\]\(<?https://[^)]+\)", r"\1", text)
    return _MARKUP.sub(lambda mark: mark[1] or "", text)


def _format_relative_time(timestamp: int) -> str:
    hours = round((timestamp - time.time()) / 3600)
    return f"in {hours} hours" if hours > 0 else "just now"

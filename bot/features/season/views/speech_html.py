"""A speech as HTML, reading as it did in Discord. Typed HTML and links stay text."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_core import StateCore
    from markdown_it.rules_inline import StateInline

_IN_A_SPEECH = ["blockquote", "emphasis", "escape", "newline", "strikethrough"]
_IN_A_MESSAGE = [*_IN_A_SPEECH, "backticks", "fence", "heading", "list"]
_SPOILER = re.compile(r"\|\|(.+?)\|\|", re.DOTALL)
_TAG = re.compile(
    r"<(?:a?(?P<emoji>:\w+:)[0-9]+|t:(?P<time>-?[0-9]{1,10})(?::(?P<style>[a-zA-Z]))?|(?P<mention>[@#])[!&]?[0-9]+)>"
)
_DAY, _TIME = "%d %B %Y", "%H:%M UTC"
_TIME_STYLES = {"t": _TIME, "T": _TIME, "d": _DAY, "D": _DAY}


def mark_up(text: str, *, is_message: bool = False) -> Markup:
    """Turns a speech into HTML. A message added to the story may have code, headings and lists too."""
    return Markup(_make_parser(is_message).render("\n".join(_mark_quotes(text, is_message))).strip())


def _mark_quotes(text: str, is_message: bool) -> Iterator[str]:
    """Rewrites quotes for the parser. Discord's needs a space, and ends with its line unless it is >>>."""
    quotes_the_rest = was_quoted = False
    for line in text.split("\n"):
        if is_message and line.startswith(">>> "):
            quotes_the_rest, line = True, line.removeprefix(">>> ")
        is_quoted = quotes_the_rest or line.startswith("> ") or (was_quoted and line == ">")
        if was_quoted and not is_quoted:
            yield ""
        line = line[2:] if is_quoted and not quotes_the_rest else line
        line = line.removeprefix("-# ") if is_message else line
        yield ("> " if is_quoted else "") + ("\\" if line.startswith(">") else "") + line
        was_quoted = is_quoted


@cache
def _make_parser(is_message: bool) -> "MarkdownIt":
    # Imported here, so that a bot whose tables never export does not carry it.
    from markdown_it import MarkdownIt

    parser = MarkdownIt("zero", {"html": False, "breaks": True})
    parser.enable(_IN_A_MESSAGE if is_message else _IN_A_SPEECH)
    parser.inline.add_terminator_char("|")
    parser.inline.ruler.push("spoiler", _read_spoiler)
    parser.inline.ruler.push("tag", _read_tag)
    parser.core.ruler.push("restyle", _restyle)
    return parser


def _read_spoiler(state: "StateInline", silent: bool) -> bool:
    if not (found := _SPOILER.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        end, (state.pos, state.posMax) = state.posMax, found.span(1)
        # With a tabindex it can be tapped open, though the page runs no script.
        state.push("spoiler_open", "span", 1).attrs = {"class": "spoiler", "tabindex": 0}
        state.md.inline.tokenize(state)
        state.push("spoiler_close", "span", -1)
        state.posMax = end
    state.pos = found.end()
    return True


def _read_tag(state: "StateInline", silent: bool) -> bool:
    """Reads a server's emoji, a timestamp, or a mention that was stored as a bare id."""
    if not (found := _TAG.match(state.src, state.pos, state.posMax)):
        return False
    if not silent and found["time"]:
        style = _TIME_STYLES.get(found["style"], f"{_DAY}, {_TIME}")
        state.pending += (datetime.fromtimestamp(0, UTC) + timedelta(seconds=int(found["time"]))).strftime(
            style
        )
    elif not silent:
        state.pending += found["emoji"] or f"{found['mention']}unknown"
    state.pos = found.end()
    return True


def _restyle(state: "StateCore") -> None:
    """Underlines __this__, keeps headings below the page's own, and lets paragraphs run right to left."""
    for block in state.tokens:
        if block.type.startswith("heading"):
            block.tag = "h6"
        if block.type in ("paragraph_open", "heading_open"):
            block.attrSet("dir", "auto")
        for part in block.children or ():
            part.tag = "u" if part.markup == "__" else {"strong": "b", "em": "i"}.get(part.tag, part.tag)

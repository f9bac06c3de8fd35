"""Text for Discord: its limits, escaping, and small helpers for wording."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from bot.ui.post import Rows, TextRow

CONTENT = 2000
LAYOUT = 4000
"""Discord's limit for all the text of a message that has text among its controls."""
PAGE = 1850
_SHORT = 100
MENTIONS = 30

# An underscore inside a word can never close italics, so names such as vote_hours are left readable.
_MARKUP = re.compile(r"[\\*~|`\[\]<]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|:(?=//)|^[#>+-]")
_LIST_NUMBER = re.compile(r"^(\d+)\.(?=\s|$)")
_PING = re.compile(r"@(?=everyone|here|[!&]?\d)")


def plain(text: str) -> str:
    """Escapes typed text, so that it pings nobody and breaks no layout."""
    return _PING.sub("@\u200b", _LIST_NUMBER.sub(r"\1\\.", _MARKUP.sub(r"\\\g<0>", text)))


def strip_markup(text: str) -> str:
    """Removes a message's bold, italics and escapes, for a text file."""
    return re.sub(r"\\(.)|\*", lambda found: found[1] or "", text)


def bold(text: str) -> str:
    return f"**{plain(text)}**"


def quote(text: str) -> str:
    return f"“{plain(text)}”"


def mention(member: str | None) -> str:
    return f"<@{member}>" if member else "nobody"


def mentions(members: Sequence[str], away: Sequence[str] = ()) -> str:
    """Mentions these members, and marks those who are among the `away`."""
    each = [mention(member) + (" (away)" if member in away else "") for member in members[:MENTIONS]]
    each += [f"{len(members) - MENTIONS} more"] if members[MENTIONS:] else []
    return " and ".join(filter(None, (", ".join(each[:-1]), *each[-1:]))) or "nobody"


def format_time(at: datetime, style: str = "R") -> str:
    """Formats a time so that each reader sees it in their own zone."""
    return f"<t:{int(at.timestamp())}:{style}>"


def format_count(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def lines(*each: str | None) -> str:
    return "\n".join(line for line in each if line)


def small(*each: str) -> str:
    """Makes one line of small print, or nothing if all the parts are empty."""
    parts = " · ".join(filter(None, each))
    return parts and f"-# {parts}"


def capitalise(text: str) -> str:
    """Begins text with a capital. Unlike `str.capitalize`, it leaves the rest alone."""
    return text[:1].upper() + text[1:]


def add_stop(sentence: str) -> str:
    return sentence if sentence.rstrip("”").endswith((".", "!", "?", ":")) else f"{sentence}."


def remark(*sentences: str) -> str:
    """Makes one line of small print from sentences, adding their full stops."""
    return small(" ".join(add_stop(each) for each in sentences if each))


def bullets(each: Iterable[str]) -> list[str]:
    return [f"- {line}" for line in each]


def size(text: str) -> int:
    """Measures text in UTF-16 units, the stricter of the ways that Discord's clients count."""
    return len(text.encode("utf-16-le")) // 2


def cut(text: str, longest: int) -> str:
    if size(text) <= longest:
        return text
    return _take_start(text, longest - 1).rstrip("\\") + "…"


def excerpt(text: str, longest: int, most_lines: int | None = None, more: str = "") -> str:
    """Gives as many of a text's first lines as fit, and then the line `more` if that is not all of it."""
    first, *rest = text.split("\n")[:most_lines]
    start = split_pages("\n".join([cut(first, longest), *rest]), longest)[0]
    return start if start == text else lines(start, more)


def split_pages(text: str, longest: int = PAGE) -> list[str]:
    """Splits text into pages between lines, and within a line only if it is too long by itself."""
    done, page, used = [], list[str](), 0
    for line in text.split("\n"):
        for piece in _split_line(line, longest):
            if page and used + size(piece) > longest:
                done.append("\n".join(page))
                page, used = [], 0
            page.append(piece)
            used += size(piece) + 1
    return [*done, "\n".join(page)]


def _take_start(text: str, longest: int) -> str:
    return text[:longest].encode("utf-16-le")[: 2 * longest].decode("utf-16-le", errors="ignore")


def _split_line(line: str, longest: int) -> Iterable[str]:
    while size(line) > longest:
        head = _take_start(line, longest)
        head = head[: head.rfind(" ") + 1] or head
        # An escape stays with the character that it escapes.
        head = head[:-1] if (len(head) - len(head.rstrip("\\"))) % 2 else head
        yield head
        line = line[len(head) :]
    yield line


def make_file_name(name: str, ending: str) -> str:
    return f"{'-'.join(re.findall('[a-z0-9]+', name.lower())) or 'tagscene'}.{ending}"


def fit_layout(text: str, rows: Rows) -> Rows:
    """Puts a message's text above its rows of controls, and shortens all its text to fit Discord's limit.

    The main text is cut last, since the pool builder shows a roll's label and speech there.
    """
    sizes = {at: size(row.text) for at, row in enumerate(rows) if isinstance(row, TextRow)}
    first = _shorten(text, LAYOUT - sum(min(each, _SHORT) for each in sizes.values()))
    room, fitted = LAYOUT - size(first), list(rows)
    # Shortest first, so that what one leaves of its share goes to the longer ones.
    for done, at in enumerate(sorted(sizes, key=sizes.__getitem__)):
        row = rows[at]
        assert isinstance(row, TextRow)
        fitted[at] = row = replace(row, text=_shorten(row.text, room // (len(sizes) - done)))
        room -= size(row.text)
    return (TextRow(first), *fitted)


def _shorten(text: str, longest: int) -> str:
    """Shortens text by dropping lines from the middle, since its end holds a price, a chance or a warning."""
    if size(text) <= longest:
        return text
    every, end = text.split("\n"), ""
    for line in reversed(every[1:]):
        if size(longer := lines(line, end)) > longest // 2:
            break
        end = longer
    start = cut(text, longest - size(end) - 1)
    whole_lines = start.rpartition("\n")[0]
    return lines(f"{whole_lines}\n…" if whole_lines else start, end)

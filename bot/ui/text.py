"""Users' text as text, and messages within Discord's size."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import lru_cache

CONTENT = 2000
PAGE = 1850
MENTIONS = 30

# An underscore inside a word can never close italics, so names such as vote_hours are left readable.
_MARKUP = re.compile(r"[\\*~|`\[\]<]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|:(?=//)|^[#>+-]")
_LIST_NUMBER = re.compile(r"^(\d+)\.(?=\s|$)")
_PING = re.compile(r"@(?=everyone|here|[!&]?\d)")


@lru_cache(maxsize=2048)
def plain(text: str) -> str:
    """Typed text, so that it pings nobody and breaks no layout."""
    return _PING.sub("@\u200b", _LIST_NUMBER.sub(r"\1\\.", _MARKUP.sub(r"\\\g<0>", text)))


def unmarked(text: str) -> str:
    """A message as a text file: without its bold, italics and escapes."""
    return re.sub(r"\\(.)|\*", lambda found: found[1] or "", text)


def bold(text: str) -> str:
    return f"**{plain(text)}**"


def quoted(text: str) -> str:
    return f"“{plain(text)}”"


def mention(member: str | None) -> str:
    return f"<@{member}>" if member else "nobody"


def mentions(members: Sequence[str]) -> str:
    more = f" and {len(members) - MENTIONS} more" if len(members) > MENTIONS else ""
    return ", ".join(map(mention, members[:MENTIONS])) + more or "nobody"


def moment(at: datetime, style: str = "R") -> str:
    """A time that each reader sees in their own zone."""
    return f"<t:{int(at.timestamp())}:{style}>"


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def lines(*each: str | None) -> str:
    return "\n".join(line for line in each if line)


def bullets(each: Iterable[str]) -> list[str]:
    return [f"- {line}" for line in each]


def size(text: str) -> int:
    """In UTF-16 units, the stricter of the ways that Discord's clients count."""
    return len(text.encode("utf-16-le")) // 2


def cut(text: str, longest: int) -> str:
    if size(text) <= longest:
        return text
    return _head(text, longest - 1).rstrip("\\") + "…"


def pages(text: str, longest: int = PAGE) -> list[str]:
    """Split between lines, and within one only if it is too long by itself."""
    done, page, used = [], list[str](), 0
    for line in text.split("\n"):
        for piece in _pieces(line, longest):
            if page and used + size(piece) > longest:
                done.append("\n".join(page))
                page, used = [], 0
            page.append(piece)
            used += size(piece) + 1
    return [*done, "\n".join(page)]


def _head(text: str, longest: int) -> str:
    return text[:longest].encode("utf-16-le")[: 2 * longest].decode("utf-16-le", errors="ignore")


def _pieces(line: str, longest: int) -> Iterable[str]:
    while size(line) > longest:
        head = _head(line, longest)
        head = head[: head.rfind(" ") + 1] or head
        # An escape stays with the character that it escapes.
        head = head[:-1] if (len(head) - len(head.rstrip("\\"))) % 2 else head
        yield head
        line = line[len(head) :]
    yield line


def file_name(name: str, ending: str) -> str:
    return f"{'-'.join(re.findall('[a-z0-9]+', name.lower())) or 'tagscene'}.{ending}"

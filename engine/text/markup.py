"""Stripping markdown and bullets from a line of a sheet, and keeping quoted text exact.

Text in quotes is hidden from every later pattern by encoding its bytes as lone surrogates, which tidied text
never holds. `value` and `shown` decode it again.
"""

import re
from dataclasses import dataclass

from engine.core import limits, names

LINE = 4000
"""The most characters on a line: enough for an export's longest, even if it is all doubled quotes."""

_HIDE = {byte: 0xDC00 + byte for byte in range(256)}
_SHOW = {hidden: byte for byte, hidden in _HIDE.items()}
_HIDDEN = re.compile("[\udc00-\udcff]+")
_STRAIGHT = re.compile(r'(?<![^\W_])"((?:[^"]|"")++)"(?![^\W_])')
_CURLY = re.compile(r"(?<=[“„«])[^“”„«»]++(?=[”“»])")
_IN_QUOTES = re.compile("[“„«][\udc00-\udcff]+[”“»]|‘[^‘]+’|'(?:[^']|(?<=\\w)'(?=\\w))++'")
_EXACT = re.compile('"[\udc00-\udcff]+"')
_FENCE = re.compile(r"(?:`{3,}+|~{3,}+)[a-z]*+|[-–—=_*~+|:#─━═•· ]++")
_QUOTE_BLOCK = re.compile(r"(?:>++ ?)*+")
_BULLET = re.compile(r"(?:(?:-#|[-*+–—>]|\(?[0-9]{1,3}[.)]|[a-z]\)) |[•◦▪▫‣⁃●○■□·→➤\uf0b7] ?|-(?=[^\W\d]))++")
_WORD_BULLET = re.compile(r"^(\s*+)[o§\uf0a7](?:\t|\s{2,}+)")
_HASHES = re.compile(r"#{1,6}+(?![0-9]) ?|={2,6}+ ?")
_ESCAPE = re.compile(r"\\([-*_`#+.!()\[\]<>~|=&])")
_LINK = re.compile(r"\[([^\[\]]++)\]\(https?://[^()\[\] ]++\)|\[\[([^\[\]]++)\]\]")
_TAG = re.compile(r"[<\[]/?(?:b|i|u|em|strong|br|p|li|ul|h[1-6]) ?/?[>\]]|'{2,5}|\|\|", re.IGNORECASE)
_EMPHASIS = re.compile(r"[*_`]+")


@dataclass(frozen=True, slots=True)
class Line:
    """One line of a sheet with its markup removed, and what that markup was.

    `heading` is set if it was a markdown heading, and `bold` if it was bold from end to end.
    """

    text: str
    indent: int = 0
    bullet: str = ""
    heading: bool = False
    bold: bool = False

    def is_under(self, other: "Line") -> bool:
        """Whether this line is nested under `other`: it is indented further, or has a different bullet."""
        if self.indent != other.indent:
            return self.indent > other.indent
        return bool(self.bullet) and self.bullet != other.bullet


def undecorated(raw: str) -> Line:
    limits.check_count(len(raw), LINE, "characters on a line")
    raw = _strip_prefix(_QUOTE_BLOCK, raw.lstrip("\ufeff\u200b"))
    raw = _WORD_BULLET.sub(r"\1◦ ", raw).expandtabs(4)
    text = names.tidy(raw).strip("\u200b ")
    if _FENCE.fullmatch(text):
        return Line("")
    bullet = found[0].strip() if (found := _BULLET.match(text)) else ""
    text = _strip_prefix(_BULLET, text)
    if heading := bool(_HASHES.match(text)):
        text = _strip_prefix(_BULLET, _strip_prefix(_HASHES, text)).rstrip("#= ")
    bold = text.startswith(("**", "__")) and text.endswith(("**", "__"))
    indent = len(raw) - len(raw.lstrip())
    return Line(_strip_markup(text), indent, "1." if bullet[-1:] in (".", ")") else bullet, heading, bold)


def value(text: str) -> str:
    """Returns a name, statement or note as it should be stored, without any quotes around the whole of it.

    It also restores the characters that were masked while the line's markup was being removed.
    """
    text = text.strip()
    if _EXACT.fullmatch(text):
        return names.tidy(_reveal(text[1:-1]).replace('""', '"'))
    return names.tidy(_reveal(text[1:-1] if _IN_QUOTES.fullmatch(text) else text))


def shown(text: str) -> str:
    """Shortens part of a line and puts it in quotes, to show in a refusal."""
    return f"“{names.shorten(value(text))}”"


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _strip_markup(text: str) -> str:
    text = _STRAIGHT.sub(lambda found: f'"{_hide(found[1])}"', text)
    text = _ESCAPE.sub(lambda found: _hide(found[1]) if found[1] in "*_`" else found[1], text)
    text = _TAG.sub("", _LINK.sub(lambda found: found[1] or found[2], text))
    text = " ".join(_EMPHASIS.sub(_strip_emphasis, text).split())
    text = _CURLY.sub(lambda found: _hide(_reveal(found[0])), text)
    # The outer bars of a table's row.
    return text.strip("| ") if text.startswith("|") else text


def _strip_emphasis(run: re.Match[str]) -> str:
    before, after = run.string[run.start() - 1 : run.start()], run.string[run.end() : run.end() + 1]
    if before.isalnum() and after.isalnum():
        return " " if run[0] == "**" else run[0]
    return run[0] if before == after == " " and len(run[0]) == 1 else ""


def _strip_prefix(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.match(text)
    return text[found.end() :] if found else text


def _hide(text: str) -> str:
    return text.encode().decode("latin-1").translate(_HIDE)


def _reveal(text: str) -> str:
    return _HIDDEN.sub(lambda run: run[0].translate(_SHOW).encode("latin-1").decode(), text)

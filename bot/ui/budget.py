"""How much text one message may hold, and cutting it down to that."""

from dataclasses import replace

from bot.ui.post import Rows, TextRow
from bot.ui.text import cut, lines, size

LAYOUT = 4000
"""Discord's limit for all the text of a message that has text among its controls."""
_SHORT = 100


def fit_layout(text: str, rows: Rows) -> Rows:
    """Puts a message's text above its rows of controls, and shortens all its text to fit Discord's limit.

    The main text is cut last, since the pool builder keeps a roll's label and speech there.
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

"""A sheet from a spreadsheet or a table: its rows of cells, put as the lines that a person would type."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.core.traits import Kind
from engine.text.ratings import DIE, dice_in, stands_out
from engine.text.sheet_labels import NOTHING, Field, Group, label_of
from engine.text.trait_line import is_mark

_COLOUR = re.compile(r"\x1b\[[0-9;]*+m")
_DIE = re.compile(r"\(?[0-9]?d ?[0-9]{1,3}\)?|shutdown", re.IGNORECASE)
_NUMBER = re.compile(r"\+?[0-9]{1,3}(?:[.,]0+)?")
_TITLE = re.compile(
    r"die|dice|rating|rank|level|statement|special(?:i?ty|i?ties)|description|kind|category", re.IGNORECASE
)
_LABELS_ITS_CELLS = re.compile(r"limits?|(?:special )?effects?|sfx|notes?", re.IGNORECASE)
_KIND_TITLES = ("kind", "type", "category", "section")
_NAME_LINE = re.compile(r"^Name: ", re.MULTILINE)
_POINTS_LINE = re.compile(r"^(?:Plot|Wild) Points: [0-9]+\r?$", re.MULTILINE)
_MOST_ABREAST = 12
_Row = tuple[int, list[str]]


@dataclass(frozen=True, slots=True)
class SheetLine:
    """A line to read, from line `number` of the text.

    `cells` are the other cells of a Trait's row. `is_left_out` is set on column titles, and on a lone die.
    """

    number: int
    text: str
    cells: tuple[str, ...] = ()
    is_left_out: bool = False


def list_lines(text: str) -> list[SheetLine]:
    """Lists a sheet's lines. If it is a table, by tab, comma or semicolon, they are made from its rows."""
    text = _COLOUR.sub("", text)
    # With no space anywhere, tabs stand between words. An export's commas are part of its sentences.
    delimiters = "\t" * (" " in text) + ",;" * (not is_an_export(text))
    tables = [_split_cells(text, each) for each in delimiters if each in text]
    rows = max(tables, key=_score_as_table, default=[])
    if _score_as_table(rows) <= 0:
        return [SheetLine(number, line) for number, line in enumerate(text.splitlines(), start=1) if line]
    return list(_write_lines(_unstack(_turn_columns([row for row in rows if any(row[1])]))))


def is_an_export(text: str) -> bool:
    name = _NAME_LINE.search(text)
    return bool(name and _POINTS_LINE.search(text, name.end()))


def _split_cells(text: str, delimiter: str, *, quoted: bool = True) -> list[_Row]:
    source = io.StringIO(text.replace("\0", ""), newline=None)
    reader = csv.reader(source, delimiter=delimiter, strict=True, quotechar='"' if quoted else None)
    rows, number = [], 1
    try:
        for cells in reader:
            rows.append((number, [cell.strip().strip("\ufeff\u200b") for cell in cells]))
            number = reader.line_num + 1
    except csv.Error:
        # The quotes are the player's own, and not a spreadsheet's.
        return _split_cells(text, delimiter, quoted=False) if quoted else []
    return rows


def _score_as_table(rows: list[_Row]) -> int:
    """Counts the rows with a rating in a cell of its own, less those with a name and a die in one cell."""
    filled = [cells for _, row in rows if (cells := list(filter(None, row)))]
    typed = [cells for cells in filled if not _DIE.fullmatch(cells[0]) and _is_rated_line(cells[0])]
    return sum(len(cells) > 1 and bool(_find_ratings(cells)) for cells in filled) - 2 * len(typed)


def _is_rated_line(cell: str) -> bool:
    return any(die.start() and stands_out(die) for die in dice_in(cell))


def _find_ratings(cells: list[str]) -> list[int]:
    """Finds the columns that hold a die or, if none does, the first that holds a number."""
    dice = [at for at, cell in enumerate(cells) if _DIE.fullmatch(cell)]
    return dice or [at for at, cell in enumerate(cells) if _NUMBER.fullmatch(cell)][:1]


def _turn_columns(rows: list[_Row]) -> list[_Row]:
    """Gives a row each to Traits that are named across, with their dice and any statements below them."""
    turned, at = [], 0
    while at < len(rows):
        number, row = rows[at]
        below = [cells for _, cells in rows[at + 1 : at + 3]]
        dice = [cell for cell in below[0] if cell and not _TITLE.fullmatch(cell)] if below else []
        is_names = sum(map(bool, row)) >= len(dice) and not _find_ratings(row)
        if len(dice) > 1 and all(map(_DIE.fullmatch, dice)) and is_names:
            if _find_ratings(below[-1]) or not any(map(ends_a_sentence, below[-1])):
                del below[1:]
            for column in zip_longest(row, *below, fillvalue=""):
                turned.append((number, list(column if _DIE.fullmatch(column[1]) else column[:1])))
            at += len(below)
        else:
            turned.append(rows[at])
        at += 1
    return turned


def _unstack(rows: list[_Row]) -> list[_Row]:
    """Puts sections that stand side by side one below the other."""
    rated = [at for _, row in rows for at, cell in enumerate(row) if _find_ratings([cell])]
    first, last = min(rated), max(rated)
    for top, (_, row) in enumerate(rows):
        headings = [at for at, cell in enumerate(row) if cell and _is_a_section(cell)]
        if len(headings) > 1 and (cuts := [at for at in headings[1:] if first < at <= last]):
            limits.check_count(len(cuts) + 1, _MOST_ABREAST, "sections side by side")
            spans = zip([0, *cuts], [*cuts, None], strict=True)
            return [*rows[:top], *((n, cells[start:end]) for start, end in spans for n, cells in rows[top:])]
    return rows


def _is_a_section(cell: str) -> bool:
    label = label_of(cell)
    return isinstance(label, Kind | Group) or label in (Field.STRESS, Field.GROWTH)


def _write_lines(rows: list[_Row]) -> Iterator[SheetLine]:
    titles: list[str] = []
    for number, row in rows:
        if not (cells := list(filter(None, row))):
            continue
        is_headed, beside = _is_a_section(cells[0]), " ".join(cells[1:])
        is_a_remark = is_headed and beside and not any(map(str.isdigit, beside))
        has_titles = any(map(_TITLE.fullmatch, cells[1:])) and not _find_ratings(cells)
        if has_titles or (is_a_remark and not NOTHING.fullmatch(beside)) or cells[0].startswith("sep="):
            titles = row
            yield from [SheetLine(number, cells[0])] * is_headed
            yield SheetLine(number, ", ".join(cells[is_headed:]), is_left_out=True)
        else:
            if len(cells) == 1 and _is_a_section(cells[0]) and titles and _is_a_section(titles[0]):
                titles = []
            yield from _write_row(number, row, titles)


def _write_row(number: int, row: list[str], titles: list[str]) -> Iterator[SheetLine]:
    first, *rest = filter(None, row)
    label = label_of(first)
    if label in (Field.STRESS, Field.GROWTH):
        yield SheetLine(number, f"{label}: {' '.join(rest)}")
    elif isinstance(label, Field) and rest and not _DIE.fullmatch(rest[0]):
        yield SheetLine(number, f"{label}: {rest[0]}")
        yield from _write_row(number, rest[1:], []) if rest[1:] else ()
    elif len(rest) == 1 and label_of(rest[0]) is Field.NAME and not _find_ratings(row):
        yield SheetLine(number, f"{Field.NAME}: {first}")
    elif rest and _find_ratings(row):
        yield from _write_rated_row(number, row, titles)
    else:
        is_label = rest and first[1:][-1:].isalpha() and not DIE.search(" ".join([first, *rest]))
        text = " ".join([f"{first}:" if is_label else first, *rest])
        yield from (SheetLine(number, "\t" * row.index(first) + line) for line in text.splitlines())


def _write_rated_row(number: int, row: list[str], titles: list[str]) -> Iterator[SheetLine]:
    ratings = _find_ratings(row)
    rating = re.sub(r"[.,]0+$", "", row[ratings[0]])
    cells = {at: cell for at, cell in enumerate(row) if at not in ratings and any(map(str.isalnum, cell))}
    if cells and _NUMBER.fullmatch(cells[top := min(cells)]) and top < ratings[0] and len(cells) > 1:
        del cells[top]  # The row's number.
    if ratings[1:] and [at + 1 for at in cells] == ratings:
        yield from (SheetLine(number, f"{cell} {row[at + 1]}") for at, cell in cells.items())
        return
    if not cells:
        yield SheetLine(number, " ".join(filter(None, row)), is_left_out=True)
        return
    if ratings[1:]:
        remedy = "If it holds tables side by side, put one below the other."
        raise Refusal(f"Line {number} has more than one die. {remedy}")
    titled = {at: titles[at] if at < len(titles) else "" for at in cells}
    kinds = [at for at, cell in cells.items() if _is_a_section(cell) and len(cells) > 1]
    for at in (at for at in kinds[:1] if at == min(cells) or names.key(titled[at]) in _KIND_TITLES):
        yield SheetLine(number, cells.pop(at))
    under_name = [at for at in cells if names.key(titled[at]) in ("name", "trait")]
    named = min(under_name or cells, key=lambda at: ends_a_sentence(cells[at]))
    name = names.tidy(cells.pop(named))
    marks = [cells.pop(at).strip("()") for at, cell in list(cells.items()) if is_mark(cell)]
    # A die before a sentence may be the one that unlocks a trigger.
    line = f"{rating}: {name}" if ratings[0] < named and ends_a_sentence(name) else f"{name} {rating}"
    cells |= {at: f"{titled[at]}: {cells[at]}" for at in cells if _LABELS_ITS_CELLS.fullmatch(titled[at])}
    line += "".join(f" ({mark})" for mark in marks)
    yield SheetLine(number, "\t" * named + line, tuple(cells.values()))


def ends_a_sentence(text: str) -> bool:
    return text.endswith((".", "!")) and " " in text and not text.istitle()

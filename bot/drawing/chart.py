"""The chart of a Lead's Traits across the episodes: a line for each Trait, which rises with its die."""

import io
import logging
import math
import unicodedata
import warnings
from dataclasses import dataclass
from enum import Enum
from functools import cache
from itertools import count
from typing import Any

# Inches. The whole is about as wide as a phone shows it, so 9-point text stays legible there.
_WIDTH, _MARGIN, _NAMES_END, _FIRST, _LAST = 4.3, 0.12, 1.5, 1.74, 4.0
_HEADING, _FLAT_ROW, _STEP, _LABEL_ROOM = 0.3, 0.24, 0.11, 0.32
_DPI = 200
_INK, _MUTED, _RULE, _LINE = "#23262f", "#666c7a", "#e2e4ea", "#2f4b8f"


class ChartSymbol(Enum):
    """A symbol on the chart, as its label in the legend, its shape and its colour.

    The shapes differ, so that the chart can be read without colour.
    """

    ADVANCE = ("Advanced", "^", "#12805c")
    STEP_BACK = ("Stepped back", "v", "#c2410c")
    REWRITE = ("Rewritten", "D", "#7e3bb0")
    CHALLENGE = ("Challenged", "s", "#b7791f")
    COMPLICATION = ("Complication", "X", "#be185d")


@dataclass(frozen=True, slots=True)
class Point:
    """One rating on a Trait's line. `level` counts steps up from the lowest rating in its row."""

    column: int
    level: int
    label: str
    marks: tuple[ChartSymbol, ...] = ()


@dataclass(frozen=True, slots=True)
class Row:
    section: str
    name: str
    points: tuple[Point, ...]

    @property
    def is_flat(self) -> bool:
        return not any(point.level or point.marks for point in self.points)


@dataclass(frozen=True, slots=True)
class SeasonChart:
    title: str
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    note: str = ""


def draw_chart(chart: SeasonChart) -> bytes:
    """Draws a chart as a PNG. It runs in the drawing worker."""
    import matplotlib
    from matplotlib.figure import Figure

    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    fonts = _find_fonts(chart.title + "".join(row.name for row in chart.rows))
    with matplotlib.rc_context({"text.parse_math": False, "font.family": fonts}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(_WIDTH, 1), dpi=_DPI)
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, _WIDTH))
        axes.set_axis_off()
        height = _ChartPainter(axes, chart).draw()
        figure.set_figheight(height)
        axes.set_ylim(height, 0)
        figure.savefig(png := io.BytesIO(), format="png", metadata={"Software": None})
    return png.getvalue()


class _ChartPainter:
    """Draws a chart from the top down, measuring in inches."""

    def __init__(self, axes: Any, chart: SeasonChart) -> None:
        self._axes, self._chart, self._top = axes, chart, 0.1
        self._gap = (_LAST - _FIRST) / max(1, len(chart.columns) - 1)
        steps = (step * 10**power for power in count() for step in (1, 2, 5))
        self._named = range(0, len(chart.columns), next(step for step in steps if step * self._gap >= 0.44))

    def draw(self) -> float:
        """Draws the whole chart, and returns the height that it used."""
        chart, section = self._chart, None
        if chart.title:
            self._draw_name(self._top + 0.15, chart.title, _WIDTH - _MARGIN, size=14, weight="bold")
            self._top += 0.36
        for row in chart.rows:
            if row.section != section:
                section = row.section
                self._draw_heading(section, numbered=row is chart.rows[0] or len(chart.columns) > 6)
            self._draw_row(row)
        self._draw_legend()
        if chart.note:
            self._text(_MARGIN, self._top + 0.08, chart.note, size=8, color=_MUTED)
            self._top += 0.2
        return self._top + 0.08

    def _draw_heading(self, section: str, *, numbered: bool) -> None:
        columns, y = self._chart.columns, self._top + 0.17
        self._text(_MARGIN, y, section.upper(), size=7.5, weight="bold", color=_MUTED)
        for at in self._named if numbered else ():
            self._text(self._x(at), y, columns[at], size=8, weight="bold", color=_MUTED, ha="center")
        self._top += _HEADING
        self._axes.plot([_MARGIN, _WIDTH - _MARGIN], [self._top - 0.03] * 2, color=_RULE, lw=1)

    def _draw_row(self, row: Row) -> None:
        rise = _STEP * max(point.level for point in row.points)
        height = _FLAT_ROW if row.is_flat else rise + 0.4
        base = self._top + height - 0.12
        xs = [self._x(point.column) for point in row.points]
        ys = [base - _STEP * point.level for point in row.points]
        guides = [self._x(at) for at in self._named]
        self._axes.vlines(guides, self._top - 0.03, self._top + height, color="#f0f1f5", lw=1, zorder=0)
        if row.is_flat:
            self._draw_name(base, row.name, _NAMES_END, size=9, color=_MUTED)
            self._axes.plot(xs, ys, color="#c9cdd8", lw=1.2)
            backing = {"facecolor": "white", "edgecolor": "none", "pad": 2}
            for x in {xs[0], xs[-1]}:
                self._text(x, base, row.points[-1].label, size=8, color=_MUTED, ha="center", bbox=backing)
        else:
            self._draw_name(self._top + height / 2 + 0.04, row.name, _NAMES_END, size=9.5, weight="bold")
            self._axes.plot(xs, ys, color=_LINE, lw=1.8, marker="o", ms=3.5 if self._gap > 0.15 else 0)
            self._annotate(row, xs, ys)
        self._top += height

    def _annotate(self, row: Row, xs: list[float], ys: list[float]) -> None:
        """Writes the rating beside a Trait's line at its end, and at each change where there is room."""
        labelled, label, size = -math.inf, "", 8.5 if self._gap > 0.15 else 6
        for point, x, y in zip(row.points, xs, ys, strict=True):
            has_room = min(x - labelled, xs[-1] - x) >= _LABEL_ROOM
            if x == xs[-1] or (has_room and point.label != label):
                self._text(x, y - 0.15, point.label, size=8.5, weight="bold", color=_LINE, ha="center")
                labelled, label = x, point.label
            for at, mark in enumerate(point.marks):
                self._draw_mark(x + (at - (len(point.marks) - 1) / 2) * size / 62, y, mark, size)

    def _draw_legend(self) -> None:
        used = {mark for row in self._chart.rows for point in row.points for mark in point.marks}
        marks = [mark for mark in ChartSymbol if mark in used]
        for at, mark in enumerate(marks):
            x, y = _MARGIN + 0.06 + at % 4 * 1.03, self._top + 0.22 + at // 4 * 0.2
            self._draw_mark(x, y, mark, 7.5)
            self._text(x + 0.11, y, mark.value[0], size=8, color=_MUTED)
        self._top += 0.14 + 0.2 * math.ceil(len(marks) / 4) if marks else 0

    def _draw_mark(self, x: float, y: float, mark: ChartSymbol, size: float) -> None:
        _, shape, colour = mark.value
        size *= 0.82 if shape in "Ds" else 1.1
        self._axes.plot(x, y, marker=shape, ms=size, color=colour, mec="white", mew=0.6, zorder=4)

    def _x(self, column: int) -> float:
        return _FIRST + column * self._gap

    def _text(self, x: float, y: float, text: str, **style: Any) -> Any:
        return self._axes.text(x, y, text, **{"va": "center", "color": _INK, **style})

    def _draw_name(self, y: float, text: str, end: float, **style: Any) -> None:
        """Draws a name at the left, and shrinks and then shortens it until it ends before x = `end`."""
        # matplotlib cannot use a font of colour emoji, and would draw a box for each.
        drawable = (c for c in text if _find_font_with(c) or unicodedata.category(c) not in ("So", "Sk"))
        text = "".join(drawable) or text
        drawn, room = self._text(_MARGIN, y, text, **style), (end - _MARGIN) * _DPI
        if (width := drawn.get_window_extent().width) > room:
            drawn.set_fontsize(max(7.5, drawn.get_fontsize() * room / width * 0.98))
        while (width := drawn.get_window_extent().width) > room and len(text) > 1:
            text = text[: min(len(text) - 1, int(len(text) * room / width))].rstrip()
            drawn.set_text(f"{text}…")


def _find_fonts(text: str) -> list[str]:
    """Finds a font for each script in the text, since matplotlib tries only those that it is given."""
    return list(dict.fromkeys(["DejaVu Sans", *filter(None, map(_find_font_with, sorted(set(text))))]))


@cache
def _find_font_with(character: str) -> str | None:
    from matplotlib.font_manager import fontManager, get_font

    def rank(name: str) -> tuple[bool, bool, str]:
        return name != "DejaVu Sans", "Sans" not in name or "Mono" in name, name

    listed = sorted(fontManager.ttflist, key=lambda font: rank(font.name))
    fonts = (font for font in listed if font.style == "normal" and "Last Resort" not in font.name)
    return next((font.name for font in fonts if get_font(font.fname).get_char_index(ord(character))), None)

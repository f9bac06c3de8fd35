"""Lays out and draws shapes joined by labelled arrows, with Graphviz.

Each label is a box of its own that its arrow runs through, so no other arrow can cross it.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

Format = Literal["png", "svg"]
Outline = Literal["square", "doublecircle", "circle", "diamond"]

# Opaque, so that one picture suits Discord's light theme and its dark ones.
_PAPER, _INK = "#faf7f0", "#1f2328"
_FONT = "Helvetica"
_DOTS_PER_INCH, _MOST_INCHES = 96, 42
_WIDEST_LEGIBLE = 880
"""In pixels. At this width, a label's 17 points come to 10 pixels on a screen 390 wide."""
_NAME_BOX, _LABEL_BOX = (9, 4), (17, 6)
"""The width in letters, and the most lines."""
_SIZES = {
    "square": "width=1.6 margin=0.08",
    "doublecircle": "width=0.9 margin=0.02",
    "circle": "width=1 margin=0.03",
    "diamond": "width=1.5 height=1.2 margin=0.02",
}


@dataclass(frozen=True, slots=True)
class Node:
    """A shape to draw. `column` counts from the left. If `colour` is None, the shape is not filled."""

    name: str
    outline: Outline
    column: int
    colour: str | None = None


@dataclass(frozen=True, slots=True)
class Edge:
    """An arrow to draw. `source` and `target` are positions in the list of nodes."""

    source: int
    target: int
    label: str
    colour: str
    dashed: bool = False


def draw(nodes: Sequence[Node], edges: Sequence[Edge], format_: Format) -> bytes:
    """Draws the graph with Graphviz. It runs in the drawing worker."""
    import pygraphviz

    graph = pygraphviz.AGraph(string="\n".join(_write_dot(nodes, edges, format_)))
    return bytes(graph.draw(format=format_, prog="dot"))


def is_legible(png: bytes) -> bool:
    """Whether a picture's labels can be read once it is shrunk to a phone's width."""
    width, height = (int.from_bytes(png[at : at + 4]) for at in (16, 20))
    # A picture as tall as the limit was shrunk to fit it.
    return width <= _WIDEST_LEGIBLE and height < (_MOST_INCHES - 1) * _DOTS_PER_INCH


def cuts_text(nodes: Sequence[Node], edges: Sequence[Edge]) -> bool:
    """Whether any name or label is too long to be drawn whole."""
    texts = [*((node.name, _NAME_BOX) for node in nodes), *((edge.label, _LABEL_BOX) for edge in edges)]
    return any(len(_wrap(text, width)) > most_lines for text, (width, most_lines) in texts)


def _write_dot(nodes: Sequence[Node], edges: Sequence[Edge], format_: Format) -> Iterator[str]:
    """Writes the graph in Graphviz's DOT language. Shapes take the even columns, and labels the odd."""
    pixels = f"dpi={_DOTS_PER_INCH} size={_MOST_INCHES}" if format_ == "png" else ""
    yield "digraph map {"
    yield f'graph [rankdir=LR bgcolor="{_PAPER}" pad=0.3 nodesep=0.16 ranksep=0.36 outputorder=edgesfirst]'
    yield f"graph [mclimit=3 {pixels}]"
    yield f'node [fontname="{_FONT}" fontcolor="{_INK}" color="{_INK}" style=filled]'
    yield "edge [penwidth=2.4]"
    ranks: dict[int, list[str]] = {}
    middle = min(node.column for node in nodes) + max(node.column for node in nodes)
    for at, node in enumerate(nodes):
        ranks.setdefault(2 * node.column, []).append(f"n{at}")
        yield f"n{at} [{_style_node(node)}]"
    for at, edge in enumerate(edges):
        start, end = 2 * nodes[edge.source].column, 2 * nodes[edge.target].column
        # Next to its source, on the side of its target, or else of the middle of the picture.
        rank = start + 1 if end > start or (end == start and start <= middle) else start - 1
        ranks.setdefault(rank, []).append(f"e{at}")
        yield f"e{at} [{_style_label(edge)}]"
        line = f'color="{edge.colour}" style={"dashed" if edge.dashed else "solid"}'
        yield _write_edge(f"n{edge.source}", f"e{at}", rank - start, f"{line} arrowhead=none arrowtail=none")
        yield _write_edge(f"e{at}", f"n{edge.target}", end - rank, line)
    for rank in sorted(ranks):
        yield f"{{rank=same; {'; '.join(ranks[rank])}}}"
    yield "}"


def _write_edge(tail: str, head: str, ranks: int, look: str) -> str:
    if ranks > 0:
        return f"{tail} -> {head} [minlen={ranks} {look}]"
    return f"{head} -> {tail} [minlen={-ranks} dir=back {look}]"


def _style_node(node: Node) -> str:
    look = "fillcolor=white fontsize=17"
    if node.colour:
        look = f'fillcolor="{node.colour}" color="{node.colour}" fontcolor=white fontsize=23'
    shape = f"shape={node.outline} {_SIZES[node.outline]} penwidth=1.8"
    return f'{shape} {look} fontname="{_FONT}-Bold" label={_quote(node.name, *_NAME_BOX)}'


def _style_label(edge: Edge) -> str:
    if not edge.label:
        return f'shape=point width=0.03 color="{edge.colour}"'
    style = "rounded,filled,dashed" if edge.dashed else "rounded,filled"
    look = f'style="{style}" fillcolor="{_lighten(edge.colour)}" color="{edge.colour}" fontsize=17'
    return f'shape=box width=0 height=0 margin="0.08,0.04" {look} label={_quote(edge.label, *_LABEL_BOX)}'


def _lighten(colour: str) -> str:
    return "#" + bytes(255 - (255 - part) // 9 for part in bytes.fromhex(colour[1:])).hex()


def _quote(text: str, width: int, most_lines: int) -> str:
    """Wraps, escapes and quotes a label, so that Graphviz never reads it as HTML or as escapes."""
    lines = _wrap(text.replace("\ufffe", "").replace("\uffff", ""), width)
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = [lines[most_lines - 1] + "…"]
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "".join(f"{line}\\n" for line in escaped) + '"'


def _wrap(text: str, width: int) -> list[str]:
    """Wraps text, counting a Chinese character as two and letting a long word overrun a little."""
    lines: list[str] = []
    for word in text.split():
        if lines and _measure(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
            continue
        lines.append("")
        must_break = _measure(word) > width + 6
        for letter in word:
            if must_break and _measure(letter) and _measure(lines[-1] + letter) > width:
                lines.append("")
            lines[-1] += letter
    return lines


def _measure(text: str) -> int:
    shown = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Mc", "Cf"))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in shown)

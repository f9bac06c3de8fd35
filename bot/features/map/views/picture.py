"""The map as a picture's nodes and edges: each Lead has a colour, and each shape a column."""

from collections import Counter
from itertools import cycle

from bot.drawing.graph import Edge, Node, Outline
from bot.ui.colours import GREY, pick_colour
from engine.campaign.map import Arrow, Map
from engine.campaign.sketch import Shape, ShapeKind

MOST_SHAPES, MOST_ARROWS = 60, 120
"""Past these a picture cannot be read, and needs a focus."""

_OUTLINES: dict[ShapeKind, Outline] = {
    ShapeKind.LEAD: "square",
    ShapeKind.FEATURE: "doublecircle",
    ShapeKind.EXTRA: "circle",
    ShapeKind.LOCATION: "diamond",
}
_FAR_LEFT, _LEFT, _RIGHT, _FAR_RIGHT = range(4)


def fits_a_picture(shown: Map) -> bool:
    return len(shown.shapes) <= MOST_SHAPES and len(shown.arrows) <= MOST_ARROWS


def lay_out(whole: Map, focus: Shape | None = None) -> tuple[list[Node], list[Edge]]:
    """Turns the map into the nodes and edges for `graph.draw`.

    A Lead has the same colour whether the whole map is drawn or only a part.
    """
    shown = whole.around(focus) if focus else whole
    colours = {each: pick_colour(whole.colour_order, each.lead) for each in _list_leads(whole)}
    columns = {each: 0 if each == focus else 1 for each in shown.shapes} if focus else _assign_columns(whole)
    place = {shape: at for at, shape in enumerate(shown.shapes)}
    nodes = [Node(each.name, _OUTLINES[each.kind], columns[each], colours.get(each)) for each in shown.shapes]
    edges = [
        Edge(
            place[each.source],
            place[each.target],
            _format_label(each),
            colours.get(each.source, GREY),
            each.challenged,
        )
        for each in shown.arrows
    ]
    return nodes, edges


def _list_leads(whole: Map) -> list[Shape]:
    return [shape for shape in whole.shapes if shape.kind is ShapeKind.LEAD]


def _assign_columns(whole: Map) -> dict[Shape, int]:
    """Assigns each shape a column: Leads the middle two, others the outer one nearer their neighbours."""
    columns = dict(zip(_list_leads(whole), cycle((_LEFT, _RIGHT))))
    for shape in whole.shapes:
        if shape not in columns:
            arrows = whole.touching(shape)
            # A Lead that has it on its sheet counts double.
            ends = (end for a in arrows for end in (a.source, a.target, *([a.source] if a.trait else [])))
            near = Counter(columns[end] <= _LEFT for end in ends if end in columns)
            filled = Counter(columns.values())
            is_left = (near[True], filled[_FAR_RIGHT]) > (near[False], filled[_FAR_LEFT])
            columns[shape] = _FAR_LEFT if is_left else _FAR_RIGHT
    return columns


def _format_label(arrow: Arrow) -> str:
    rated = f"{arrow.rated} (challenged)" if arrow.challenged else arrow.rated
    return ": ".join(filter(None, (rated, arrow.label)))

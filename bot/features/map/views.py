"""The map as text and as a picture, and what is said of a change to it."""

from collections import Counter
from functools import partial
from itertools import cycle

from bot.drawing import graph
from bot.drawing.drawer import Drawer, NotDrawn
from bot.drawing.graph import Edge, Node, Outline
from bot.features.ids import PromoteExtra, ShowMapPart, ShowMapText
from bot.ui.colours import GREY, pick_colour
from bot.ui.controls import make_letter_token
from bot.ui.post import Button, Edit, File, News, Post
from bot.ui.questions import MENU
from bot.ui.text import CONTENT, bold, format_count, lines, plain, quote, size, strip_markup
from engine.actions.map.mapping import list_newly_shared
from engine.actions.outcome import Outcome
from engine.campaign.lead import Lead
from engine.campaign.map import Arrow, Map, build_map
from engine.campaign.sketch import Shape, ShapeKind
from engine.campaign.state import Campaign
from engine.core import names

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
    leads = [shape for shape in whole.shapes if shape.kind is ShapeKind.LEAD]
    colours = {each: pick_colour(whole.colour_order, each.lead) for each in leads}
    columns = {each: int(each != focus) for each in shown.shapes} if focus else _assign_columns(whole, leads)
    place = {shape: at for at, shape in enumerate(shown.shapes)}
    nodes = [Node(each.name, _OUTLINES[each.kind], columns[each], colours.get(each)) for each in shown.shapes]
    edges = []
    for each in shown.arrows:
        label = ": ".join(filter(None, (_format_rating(each), each.label)))
        colour = colours.get(each.source, GREY)
        edges.append(Edge(place[each.source], place[each.target], label, colour, each.challenged))
    return nodes, edges


def _assign_columns(whole: Map, leads: list[Shape]) -> dict[Shape, int]:
    """Assigns each shape a column: Leads the middle two, others the outer one nearer their neighbours."""
    columns = dict(zip(leads, cycle((_LEFT, _RIGHT))))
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


def _format_rating(arrow: Arrow) -> str:
    return f"{arrow.rated} (challenged)" if arrow.challenged else arrow.rated


# The map in words and as a picture, and what is said when it is drawn on.

_KEY = "-# Square: Lead. Double circle: Feature. Circle: Extra. Diamond: Location. Dashed arrow: challenged."
_EMPTY = "The map is empty. Build it together with `/pathways start`, or draw on it with `/map add`."


def render_text(campaign: Campaign, focus: Shape | None = None, why: str = "") -> Post:
    """Shows the map in words. `why` explains the lack of a picture."""
    whole = build_map(campaign)
    text = describe_map(whole.around(focus) if focus else whole)
    return Post(lines(_format_title(campaign, focus), why, text) if text else _EMPTY)


def render_picture(
    campaign: Campaign, drawer: Drawer, focus: Shape | None = None, format_: graph.Format = "png"
) -> Post:
    whole = build_map(campaign)
    shown = whole.around(focus) if focus else whole
    if not shown.shapes:
        return Post(_EMPTY)
    if not fits_a_picture(shown):
        hint = "" if focus else " To draw one part, name someone in `/map show focus:`."
        return render_text(campaign, focus, f"This map is too big to draw, so here it is as text.{hint}")
    later = partial(_draw, drawer, campaign, whole, focus, format_)
    return Post(lines(_format_title(campaign, focus), "-# I am drawing it. One moment…"), later=later)


def describe_map(shown: Map) -> str:
    """Lists each shape with the arrows that leave it, and then the shapes that have none."""
    leaving: dict[Shape, list[str]] = {shape: [] for shape in shown.shapes}
    for arrow in shown.arrows:
        leaving[arrow.source].append(f"- Arrow to {plain(arrow.target.name)}{_format_label(arrow)}")
    rest = ", ".join(_format_shape(shape) for shape, arrows in leaving.items() if not arrows)
    listed = (lines(_format_shape(shape), *arrows) for shape, arrows in leaving.items() if arrows)
    return lines(*listed, rest and f"{'Also on' if shown.arrows else 'On'} the map: {rest}")


def format_arrow(arrow: Arrow) -> str:
    return f"{plain(arrow.source.name)} → {plain(arrow.target.name)}{_format_label(arrow)}"


def render_added(outcome: Outcome[Shape]) -> News:
    return News(Post(f"{_format_shape(outcome.report)} is on the map."), "Connect it with `/map arrow`.")


def render_arrow_drawn(outcome: Outcome[Arrow]) -> Post:
    arrow, offers = outcome.report, offer_promotions(outcome.before, outcome.campaign)
    # A Relationship's statement is listed with the changes to the sheet.
    is_statement = arrow.source.kind is ShapeKind.LEAD and arrow.target.lead is not None
    label = f": {quote(arrow.label)}" if arrow.label and not is_statement else "."
    ends = f"from {plain(arrow.source.name)} to {plain(arrow.target.name)}"
    return Post(f"I have drawn an arrow {ends}{label}", then=offers)


def render_erased(outcome: Outcome[Shape | Arrow]) -> News:
    gone = outcome.report
    text = f"{bold(gone.name)} is off the map, arrows and all."
    if isinstance(gone, Arrow):
        text = f"I have erased the arrow from {plain(gone.source.name)} to {plain(gone.target.name)}."
    return News(Post(text), "If that was a mistake, `/undo` brings it back.")


def render_promoted(outcome: Outcome[Lead]) -> News:
    feature = outcome.report
    tail = "A GM can fill them in with **Edit** on their `/sheet`."
    return News(Post(f"{bold(feature.name)} is now a Feature."), tail, about=feature.id)


def offer_promotions(before: Campaign, after: Campaign) -> tuple[Post, ...]:
    """Offers to promote each Extra that a change has made common to two Leads."""
    posts = []
    for extra in list_newly_shared(before, after)[:MENU]:
        button = Button("Promote", PromoteExtra(after.id, make_shape_token(extra)))
        text = f"{bold(extra.name)} has arrows from two Leads. A GM may promote this Extra to a Feature."
        posts.append(Post(text, ((button,),)))
    return tuple(posts)


def make_shape_token(shape: Shape) -> str:
    return make_letter_token(names.key(shape.name), 10)


async def _draw(
    drawer: Drawer, campaign: Campaign, whole: Map, focus: Shape | None, format_: graph.Format
) -> Edit:
    shown, title = whole.around(focus) if focus else whole, _format_title(campaign, focus)
    nodes, edges = lay_out(whole, focus)
    try:
        data = await drawer.draw(graph.draw, nodes, edges, format_)
    except NotDrawn as why:
        heading, text = lines(title, f"The picture {why}, so here it is as text."), describe_map(shown)
        if size(lines(heading, text)) <= CONTENT:
            return Edit(lines(heading, text))
        return Edit(heading, files=(File("map.txt", strip_markup(text).encode()),))
    unsent = lines(title, "Discord would not take the picture, so here it is as text.", describe_map(shown))
    if size(unsent) > CONTENT:
        unsent = lines(title, "Discord would not take the picture. `/map show format:text` has it all.")
    file = File(f"map.{format_}", data, write_alt_text(shown))
    if not graph.cuts_text(nodes, edges) and (format_ != "png" or graph.is_legible(data)):
        return Edit(lines(title, _KEY), (), (file,), unsent)
    buttons = [Button("As text", ShowMapText(campaign.id, make_shape_token(focus) if focus else None))]
    if focus is None and campaign.cast:
        buttons.append(Button("One Lead's part", ShowMapPart(campaign.id)))
    return Edit(lines(title, _KEY, "-# Hard to read? Tap **As text**."), (tuple(buttons),), (file,), unsent)


def write_alt_text(shown: Map) -> str:
    counts = f"{format_count(len(shown.shapes), 'shape')} and {format_count(len(shown.arrows), 'arrow')}"
    leads = names.join([shape.name for shape in shown.shapes if shape.kind is ShapeKind.LEAD])
    arrows = (f"{arrow.source.name} to {arrow.target.name}." for arrow in shown.arrows)
    start = f"A map of {counts}{f', around {leads}' if leads else ''}. /map show format:text reads it all."
    return " ".join([start, *arrows])


def _format_title(campaign: Campaign, focus: Shape | None) -> str:
    return f"**The map of {plain(campaign.name)}**" + (f", around {plain(focus.name)}" if focus else "")


def _format_shape(shape: Shape) -> str:
    return f"{bold(shape.name)} ({shape.kind.capitalize()})"


def _format_label(arrow: Arrow) -> str:
    rated = f" {_format_rating(arrow)}".rstrip()
    return f"{rated}: {quote(arrow.label)}" if arrow.label else rated

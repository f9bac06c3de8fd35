"""The map in words and as a picture, and what is said when it is drawn on."""

from collections.abc import Sequence
from functools import partial

from bot.drawing import graph
from bot.drawing.drawer import Drawer, NotDrawn
from bot.features.map.ids import PromoteExtra
from bot.features.map.views.picture import MOST_ARROWS, MOST_SHAPES, figure, fits_a_picture
from bot.ui.controls import letters
from bot.ui.menus import MENU
from bot.ui.post import Button, Edit, File, News, Post
from bot.ui.text import CONTENT, bold, bullets, counted, lines, plain, quoted, size, unmarked
from engine.actions.map.mapping import Drawn
from engine.actions.outcome import Outcome
from engine.campaign.lead import Lead
from engine.campaign.map import Arrow, Map, map_of
from engine.campaign.sketch import Shape, ShapeKind
from engine.campaign.state import Campaign
from engine.core import names

_KEY = "-# Square: Lead. Double circle: Feature. Circle: Extra. Diamond: Location. Dashed: challenged."
_EMPTY = "The map is empty. `/pathways start` makes the Leads around it, and `/map add` draws a shape."


def as_text(campaign: Campaign, focus: Shape | None = None, why: str = "") -> Post:
    """`why` explains the lack of a picture."""
    whole = map_of(campaign)
    if not whole.shapes:
        return Post(_EMPTY)
    return Post(lines(_title(campaign, focus), why, described(whole.around(focus) if focus else whole)))


def as_picture(
    campaign: Campaign, drawer: Drawer, focus: Shape | None = None, format_: graph.Format = "png"
) -> Post:
    whole = map_of(campaign)
    shown = whole.around(focus) if focus else whole
    if not shown.shapes:
        return Post(_EMPTY)
    if not fits_a_picture(shown):
        most = f"A picture holds up to {MOST_SHAPES} shapes and {MOST_ARROWS} arrows, so here it is as text."
        return as_text(campaign, focus, most if focus else f"{most} `focus` draws one part.")
    title = _title(campaign, focus)
    later = partial(_drawn, drawer, title, whole, focus, format_)
    return Post(lines(title, "-# Drawing…"), later=later)


def described(shown: Map) -> str:
    """Each shape, with the arrows that leave it."""
    leaving: dict[Shape, list[str]] = {shape: [] for shape in shown.shapes}
    for arrow in shown.arrows:
        leaving[arrow.source].append(f"→ {plain(arrow.target.name)}{_on(arrow)}")
    return lines(*(lines(_shape(shape), *bullets(arrows)) for shape, arrows in leaving.items()))


def arrow_line(arrow: Arrow) -> str:
    return f"{plain(arrow.source.name)} → {plain(arrow.target.name)}{_on(arrow)}"


def added(outcome: Outcome[Shape]) -> News:
    return News(Post(f"{_shape(outcome.report)} is on the map."), "Join it up with `/map arrow`.")


def arrow_drawn(outcome: Outcome[Drawn]) -> Post:
    offers = promotion_offers(outcome.campaign, outcome.report.shared)
    return Post(f"On the map: {arrow_line(outcome.report.arrow)}", then=offers)


def erased(outcome: Outcome[Shape | Arrow]) -> News:
    gone = outcome.report
    what = f"{_shape(gone)}, with any arrows" if isinstance(gone, Shape) else arrow_line(gone)
    return News(Post(f"Erased from the map: {what}"), "If that was a mistake, `/undo` brings it back.")


def promoted(outcome: Outcome[Lead]) -> News:
    feature = outcome.report
    tail = f"A GM fills in its sheet with `/trait edit`, naming {plain(feature.name)} in the `lead` option."
    return News(Post(f"{bold(feature.name)} is now a Feature."), tail, about=feature.id)


def promotion_offers(campaign: Campaign, shared: Sequence[Shape]) -> tuple[Post, ...]:
    def offer(extra: Shape) -> Post:
        button = Button("Promote", PromoteExtra(campaign.id, shape_token(extra)))
        text = f"{bold(extra.name)} has arrows from two Leads. A GM may promote this Extra to a Feature."
        return Post(text, rows=((button,),))

    return tuple(map(offer, shared[:MENU]))


def shape_token(shape: Shape) -> str:
    return letters(names.key(shape.name), 10)


async def _drawn(drawer: Drawer, title: str, whole: Map, focus: Shape | None, format_: graph.Format) -> Edit:
    shown = whole.around(focus) if focus else whole
    try:
        data = await drawer.draw(graph.draw, *figure(whole, focus), format_)
    except NotDrawn as why:
        heading, text = lines(title, f"The picture {why}, so here it is as text."), described(shown)
        if size(lines(heading, text)) <= CONTENT:
            return Edit(lines(heading, text))
        return Edit(heading, files=(File("map.txt", unmarked(text).encode()),))
    hint = (
        "-# `/map show` with `focus` draws one part, larger." if len(shown.shapes) > 15 and not focus else ""
    )
    unsent = lines(title, "Discord would not take the picture, so here it is as text.", described(shown))
    if size(unsent) > CONTENT:
        unsent = lines(title, "Discord would not take the picture. `/map show format:text` has it all.")
    file = File(f"map.{format_}", data, alt_text(shown))
    return Edit(lines(title, _KEY, hint), files=(file,), without_files=unsent)


def alt_text(shown: Map) -> str:
    counts = f"{counted(len(shown.shapes), 'shape')} and {counted(len(shown.arrows), 'arrow')}"
    leads = names.listed([shape.name for shape in shown.shapes if shape.kind is ShapeKind.LEAD])
    arrows = (f"{arrow.source.name} to {arrow.target.name}." for arrow in shown.arrows)
    start = f"A map of {counts}{f', around {leads}' if leads else ''}. /map show format:text reads it all."
    return " ".join([start, *arrows])


def _title(campaign: Campaign, focus: Shape | None) -> str:
    return f"**The map of {plain(campaign.name)}**" + (f", around {plain(focus.name)}" if focus else "")


def _shape(shape: Shape) -> str:
    return f"{bold(shape.name)} ({shape.kind.capitalize()})"


def _on(arrow: Arrow) -> str:
    rated = f" {arrow.rated}{' (challenged)' if arrow.challenged else ''}".rstrip()
    return f"{rated}: {quoted(arrow.label)}" if arrow.label else rated

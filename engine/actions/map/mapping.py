"""Drawing on the map. An arrow from a Lead's square is a Trait; the rest goes in the sketch."""

import re
from dataclasses import dataclass, replace

from engine.actions.access import Actor, acting_lead, require_at_table, require_gm
from engine.actions.map.sketching import sketched, table_map
from engine.actions.outcome import Outcome, changed, put
from engine.actions.sheets import leads
from engine.campaign.lead import Lead
from engine.campaign.map import LABEL_NOTE, Arrow, Map, label_of, labelled, shape_of
from engine.campaign.settings import Game
from engine.campaign.sketch import Line, Shape, ShapeKind
from engine.campaign.state import Campaign
from engine.core import limits, names
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Trait

_ARROW = re.compile(r"→|-+>|=>|>|\bto\b", re.IGNORECASE)
_TRAIT_FOR = {ShapeKind.EXTRA: Kind.EXTRA, ShapeKind.LOCATION: Kind.LOCATION}


@dataclass(frozen=True, slots=True)
class Drawn:
    """`shared` are the Extras that have just come to have arrows from two Leads."""

    arrow: Arrow
    shared: list[Shape]


def viewed(campaign: Campaign) -> Map:
    campaign.settings.require(Game.SMALLVILLE)
    return table_map(campaign)


def add(campaign: Campaign, actor: Actor, name: str, kind: ShapeKind) -> Outcome[Shape]:
    shape = new_shape(_drawable(campaign, actor), name, kind)
    sketch = campaign.sketch
    return Outcome(sketched(campaign, replace(sketch, shapes=(*sketch.shapes, shape))), shape)


def arrow(campaign: Campaign, actor: Actor, source: str, target: str, label: str) -> Outcome[Drawn]:
    """An arrow that is there already gets the new label."""
    drawn = _drawable(campaign, actor)
    start, end = drawn.shape(source), _target(drawn, target)
    if start == end:
        raise Refusal("An arrow joins two shapes. Choose another target.")
    old, label = drawn.between(start, end), names.tidy(label)
    if old and old.label == label:
        raise Refusal("That arrow is on the map already, with that label.")
    if old and old.trait:
        lead = acting_lead(campaign, actor, start.lead)
        after = changed(campaign, lead.changing(old.trait, _with_label(old.trait, label))).campaign
    elif start.kind is ShapeKind.LEAD:
        lead = acting_lead(campaign, actor, start.lead)
        after = put(_without_line(campaign, old), lead.adding(trait_for(end, label)))
    else:
        after = with_line(_without_line(campaign, old), line_for(start, end, label))
    return Outcome(after, Drawn(Arrow(start, end, label), newly_shared(campaign, after)))


def erase(campaign: Campaign, actor: Actor, what: str) -> Outcome[Shape | Arrow]:
    """`what` is a shape, which goes with its arrows, or an arrow such as `Mara → Barn`."""
    drawn = _drawable(campaign, actor)
    if not names.find(drawn.shapes, what) and (one := _arrow_named(drawn, what)):
        after = _without_arrow(campaign, actor, one)
        left = table_map(after)
        ends = (end for end in (one.source, one.target) if end.kind in _TRAIT_FOR and not left.find(end))
        return Outcome(sketched(after, replace(after.sketch, shapes=(*after.sketch.shapes, *ends))), one)
    shape = drawn.shape(what)
    if shape.lead is not None:
        raise Refusal(f"{shape.name} has a sheet, and stays on the map until /lead delete deletes it.")
    names.require_whole(what, shape.name, "erase a shape")
    for each in drawn.touching(shape):
        campaign = _without_arrow(campaign, actor, each)
    sketch = campaign.sketch.keeping(lambda each: not names.same(each.name, shape.name))
    return Outcome(replace(campaign, sketch=sketch), shape)


def promote(campaign: Campaign, actor: Actor, extra: str) -> Outcome[Lead]:
    drawn = viewed(campaign)
    require_gm(campaign, actor, "promote an Extra")
    shape = drawn.shape(extra)
    if not can_promote(shape):
        raise Refusal(f"{shape.name} is a {shape.kind.capitalize()}. Only an Extra can be promoted.")
    made = leads.create(campaign, actor, shape.name, feature=True)
    campaign, feature = made.campaign, made.report
    for held in drawn.touching(shape):
        if held.trait and held.trait.kind is Kind.EXTRA and held.source.lead is not None:
            lead = campaign.lead(held.source.lead)
            campaign = put(campaign, lead.removing(held.trait).adding(_as_relationship(held.trait)))
            feature = replace(
                feature, notes=tuple(filter(None, dict.fromkeys((*feature.notes, held.trait.text))))
            )
    stored = shape_of(feature).stored
    sketch = campaign.sketch.moved(lambda each: stored if names.same(each.name, shape.name) else each)
    return Outcome(replace(put(campaign, feature), sketch=sketch), feature).about(feature)


def can_promote(shape: Shape) -> bool:
    return shape.lead is None and shape.kind is not ShapeKind.LOCATION


def newly_shared(before: Campaign, after: Campaign) -> list[Shape]:
    already = table_map(before).shared_extras
    return [extra for extra in table_map(after).shared_extras if extra not in already]


def new_shape(drawn: Map, name: str, kind: ShapeKind) -> Shape:
    name = names.clean_name(name)
    if taken := names.find(drawn.shapes, name):
        raise Refusal(f"{taken.name} is on the map already. Choose another name.")
    return Shape(kind, name)


def trait_for(target: Shape, label: str) -> Trait:
    """What an arrow from a Lead's square writes on its sheet."""
    return _with_label(
        Trait(_TRAIT_FOR.get(target.kind, Kind.RELATIONSHIP), target.name, Die.D4.value), label
    )


def line_for(source: Shape, target: Shape, label: str) -> Line:
    return Line(source.stored, target.stored, names.clean_text(label, "a label"))


def with_line(campaign: Campaign, line: Line) -> Campaign:
    return sketched(campaign, replace(campaign.sketch, lines=(*campaign.sketch.lines, line)))


def _drawable(campaign: Campaign, actor: Actor) -> Map:
    require_at_table(campaign, actor, "draw on its map")
    return viewed(campaign)


def _target(drawn: Map, typed: str) -> Shape:
    try:
        return drawn.shape(typed)
    except Refusal as why:
        raise Refusal(f"{why} /map add makes a new one.") from None


def _with_label(trait: Trait, label: str) -> Trait:
    label = names.tidy(label)
    room = limits.TEXT if trait.is_drive else limits.TEXT - len(LABEL_NOTE)
    limits.within(len(label), room, "characters in a label")
    return labelled(trait, label)


def _as_relationship(extra: Trait) -> Trait:
    """Its arrow's label becomes the statement. Its specialties go to the Feature."""
    statement = label_of(replace(extra, text=""))
    return replace(labelled(extra, ""), kind=Kind.RELATIONSHIP, text=statement, uses=0)


def _arrow_named(drawn: Map, typed: str) -> Arrow | None:
    if exact := names.find(drawn.arrows, typed):
        return exact
    options = [shape.name for shape in drawn.shapes]
    for mark in _ARROW.finditer(typed[: 3 * limits.NAME]):
        source, target = (
            names.only_fit(options, side) for side in (typed[: mark.start()], typed[mark.end() :])
        )
        if source and target:
            if found := drawn.between(drawn.shape(source), drawn.shape(target)):
                return found
            raise Refusal(f"The map has no arrow from {source} to {target}.")
    return None


def _without_arrow(campaign: Campaign, actor: Actor, unwanted: Arrow) -> Campaign:
    if unwanted.trait is None:
        return _without_line(campaign, unwanted)
    return put(campaign, acting_lead(campaign, actor, unwanted.source.lead).removing(unwanted.trait))


def _without_line(campaign: Campaign, unwanted: Arrow | None) -> Campaign:
    if unwanted is None or unwanted.line is None:
        return campaign
    return replace(campaign, sketch=campaign.sketch.without(unwanted.line))

"""Drawing on the map. An arrow from a Lead is stored as a Trait, and all else in `campaign.sketch`."""

import re
from dataclasses import replace

from engine.actions.access import Actor, get_lead_to_change, require_at_table, require_gm
from engine.actions.map.sketching import build_table_map, set_sketch
from engine.actions.outcome import Outcome, commit_lead, put_leads
from engine.actions.sheets import leads
from engine.campaign.lead import Lead
from engine.campaign.map import LABEL_NOTE, Arrow, Map, get_arrow_label, make_lead_shape, set_arrow_label
from engine.campaign.settings import Game
from engine.campaign.sketch import Line, Shape, ShapeKind
from engine.campaign.state import Campaign
from engine.core import limits, names
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Trait

_ARROW = re.compile(r"→|-+>|=>|>|\bto\b", re.IGNORECASE)
_TRAIT_FOR = {ShapeKind.EXTRA: Kind.EXTRA, ShapeKind.LOCATION: Kind.LOCATION}


def view_map(campaign: Campaign) -> Map:
    campaign.settings.require(Game.SMALLVILLE)
    return build_table_map(campaign)


def add_shape(campaign: Campaign, actor: Actor, name: str, kind: ShapeKind) -> Outcome[Shape]:
    shape = make_shape(_get_map_to_draw_on(campaign, actor), name, kind)
    _require_no_secret(names.find(campaign.leads, name))
    sketch = campaign.sketch
    return Outcome(set_sketch(campaign, replace(sketch, shapes=(*sketch.shapes, shape))), shape)


def draw_arrow(campaign: Campaign, actor: Actor, source: str, target: str, label: str) -> Outcome[Arrow]:
    """Draws an arrow between two shapes, or relabels the one that is there."""
    drawn = _get_map_to_draw_on(campaign, actor)
    for typed in (source, target):
        if not names.match_name([shape.name for shape in drawn.nameable], typed):
            meant = names.match_name([lead.name for lead in campaign.leads], typed)
            _require_no_secret(campaign.lead(meant) if meant else None)
    start = drawn.shape(source)
    try:
        end = drawn.shape(target)
    except Refusal as why:
        raise Refusal(f"{why} /map add makes a new one.") from None
    if start == end:
        raise Refusal("An arrow joins two shapes. Choose another target.")
    old, label = drawn.between(start, end), names.tidy(label)
    if old and old.label == label:
        raise Refusal("That arrow is on the map already, with that label.")
    if old and old.line:
        campaign = _remove_arrow(campaign, actor, old)
    if old and old.trait:
        lead = get_lead_to_change(campaign, actor, start.lead)
        after = commit_lead(campaign, lead.changing(old.trait, _set_checked_label(old.trait, label))).campaign
    elif start.kind is ShapeKind.LEAD:
        lead = get_lead_to_change(campaign, actor, start.lead)
        after = put_leads(campaign, lead.adding(make_arrow_trait(end, label)))
    else:
        after = add_line(campaign, make_line(start, end, label))
    return Outcome(after, Arrow(start, end, label))


def erase(campaign: Campaign, actor: Actor, what: str) -> Outcome[Shape | Arrow]:
    """Erases a shape with its arrows, or one arrow, typed as in `Mara → Barn`."""
    drawn = _get_map_to_draw_on(campaign, actor)
    if not names.find(drawn.shapes, what) and (one := _find_arrow(drawn, what)):
        after = _remove_arrow(campaign, actor, one)
        left = build_table_map(after)
        ends = (end for end in (one.source, one.target) if end.kind in _TRAIT_FOR and not left.find(end))
        return Outcome(set_sketch(after, replace(after.sketch, shapes=(*after.sketch.shapes, *ends))), one)
    shape = drawn.shape(what)
    if shape.lead is not None:
        raise Refusal(f"{shape.name} has a sheet, so they stay on the map. Only /lead delete removes them.")
    names.require_whole(what, shape.name, "erase a shape")
    for each in drawn.touching(shape):
        campaign = _remove_arrow(campaign, actor, each)
    sketch = campaign.sketch.keeping(lambda each: not names.is_same(each.name, shape.name))
    return Outcome(replace(campaign, sketch=sketch), shape)


def promote(campaign: Campaign, actor: Actor, extra: str) -> Outcome[Lead]:
    drawn = view_map(campaign)
    require_gm(campaign, actor, "promote an Extra")
    shape = drawn.shape(extra)
    if not can_promote(shape):
        raise Refusal(f"{shape.name} is a {shape.kind.capitalize()}. Only an Extra can be promoted.")
    made = leads.create(campaign, actor, shape.name, feature=True)
    campaign, feature = made.campaign, made.report
    for held in drawn.touching(shape):
        if held.trait and held.trait.kind is Kind.EXTRA and held.source.lead is not None:
            lead = campaign.lead(held.source.lead).removing(held.trait)
            campaign = put_leads(campaign, lead.adding(_convert_to_relationship(held.trait)))
            if held.trait.text and held.trait.text not in feature.notes:
                feature = replace(feature, notes=(*feature.notes, held.trait.text))
    stored = make_lead_shape(feature).stored
    sketch = campaign.sketch.moved(lambda each: stored if names.is_same(each.name, shape.name) else each)
    return Outcome(replace(put_leads(campaign, feature), sketch=sketch), feature).about(feature)


def can_promote(shape: Shape) -> bool:
    return shape.lead is None and shape.kind is not ShapeKind.LOCATION


def list_newly_shared(before: Campaign, after: Campaign) -> list[Shape]:
    already = set(build_table_map(before).shared_extras)
    return [extra for extra in build_table_map(after).shared_extras if extra not in already]


def make_shape(drawn: Map, name: str, kind: ShapeKind) -> Shape:
    name = names.clean_name(name)
    if taken := names.find(drawn.nameable, name):
        raise Refusal(f"{taken.name} is on the map already. Choose another name.")
    return Shape(kind, name)


def make_arrow_trait(target: Shape, label: str) -> Trait:
    """Turns a map arrow into a Relationship or Resource."""
    kind = _TRAIT_FOR.get(target.kind, Kind.RELATIONSHIP)
    return _set_checked_label(Trait(kind, target.name, Die.D4.value), label)


def make_line(source: Shape, target: Shape, label: str) -> Line:
    return Line(source.stored, target.stored, names.clean_text(label, "a label"))


def add_line(campaign: Campaign, line: Line) -> Campaign:
    return set_sketch(campaign, replace(campaign.sketch, lines=(*campaign.sketch.lines, line)))


def _get_map_to_draw_on(campaign: Campaign, actor: Actor) -> Map:
    require_at_table(campaign, actor, "draw on its map")
    return view_map(campaign)


def _require_no_secret(lead: Lead | None) -> None:
    if lead and lead.hidden and not lead.is_name_only:
        raise Refusal(f"Everyone can see the map, so first reveal {lead.name} with /lead edit hidden:False.")


def _set_checked_label(trait: Trait, label: str) -> Trait:
    label = names.tidy(label)
    room = limits.TEXT if trait.is_drive else limits.TEXT - len(LABEL_NOTE)
    limits.check_count(len(label), room, "characters in a label")
    return set_arrow_label(trait, label)


def _convert_to_relationship(extra: Trait) -> Trait:
    """Turns an Extra into a Relationship, whose statement is the label of the Extra's arrow."""
    statement = get_arrow_label(replace(extra, text=""))
    return replace(set_arrow_label(extra, ""), kind=Kind.RELATIONSHIP, text=statement, uses=0)


def _find_arrow(drawn: Map, typed: str) -> Arrow | None:
    if exact := names.find(drawn.arrows, typed):
        return exact
    options = [shape.name for shape in drawn.shapes]
    for mark in _ARROW.finditer(typed[: 3 * limits.NAME]):
        source = names.match_name(options, typed[: mark.start()])
        target = names.match_name(options, typed[mark.end() :])
        if source and target:
            if found := drawn.between(drawn.shape(source), drawn.shape(target)):
                return found
            raise Refusal(f"The map has no arrow from {source} to {target}.")
    return None


def _remove_arrow(campaign: Campaign, actor: Actor, arrow: Arrow) -> Campaign:
    if arrow.trait:
        lead = get_lead_to_change(campaign, actor, arrow.source.lead)
        return put_leads(campaign, lead.removing(arrow.trait))
    return replace(campaign, sketch=campaign.sketch.without(arrow.line)) if arrow.line else campaign

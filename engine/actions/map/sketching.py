"""Sketching on the map, and keeping its arrows pointed at the right shapes."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from engine.actions.outcome import put_leads
from engine.actions.visibility.audience import drop_hidden_features
from engine.campaign.lead import Lead
from engine.campaign.map import Map, build_map
from engine.campaign.sketch import Shape, Sketch
from engine.campaign.state import Campaign, by_id, diff_by_id
from engine.campaign.walk import Progress
from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.core.traits import RESOURCES, Kind


def build_table_map(campaign: Campaign) -> Map:
    """Builds the map that everyone draws on. A hidden Feature is kept off it, even for a GM."""
    return build_map(drop_hidden_features(campaign))


def set_sketch(campaign: Campaign, sketch: Sketch) -> Campaign:
    check_sketch(sketch)
    return replace(campaign, sketch=sketch)


def check_sketch(sketch: Sketch) -> None:
    remedy = "Make room with /map erase."
    limits.check_count(len(sketch.shapes), limits.SKETCHED, "shapes that are on no sheet", remedy)
    limits.check_count(len(sketch.lines), limits.SKETCHED, "arrows that are on no sheet", remedy)
    ends = (end for line in sketch.lines for end in (line.source, line.target) if end.lead is None)
    for shape in (*sketch.shapes, *ends):
        if shape.name != names.clean_name(shape.name) or shape.lead is not None or shape.kind == "lead":
            raise Refusal(f"The map cannot hold the shape “{names.shorten(shape.name)}”.")
    if any(line.label != names.clean_text(line.label, "a label") for line in sketch.lines):
        raise Refusal("A label on the map has stray spaces or line breaks.")


def follow_trait_renames(campaign: Campaign, lead: Lead, renamed: Mapping[str, str]) -> Campaign:
    """Renames the shapes of renamed Traits, unless another sheet still uses the old name."""
    shown = {trait.name for trait in lead.of_kind(Kind.RELATIONSHIP, *RESOURCES)}
    moved = {names.key(old): new for old, new in renamed.items() if new in shown and new != old}
    if not moved or lead.hidden:
        return campaign
    on_sheets = build_table_map(replace(campaign, sketch=Sketch()))

    def follow(shape: Shape) -> Shape:
        new = moved.get(names.key(shape.name))
        return replace(shape, name=new) if new and not on_sheets.find(shape) else shape

    return _replace_shapes(campaign, follow)


def follow_lead_rename(campaign: Campaign, old: str, new: str) -> Campaign:
    """Renames every Relationship with a renamed character, so that the map still shows one person."""
    for lead in campaign.leads:
        held = names.find(lead.of_kind(Kind.RELATIONSHIP), old)
        if held and held.name != new and lead.find(new) in (None, held):
            campaign = put_leads(campaign, lead.changing(held, replace(held, name=new)))
    return campaign


def renumber_map(campaign: Campaign, new: Mapping[int, int]) -> Campaign:
    """Replaces the Lead ids stored in the map, by `new`, which maps old ids to new ones.

    An arrow at a Lead who is not in `new` is dropped. In Pathways progress, such a Lead gets the id 0.
    """
    kept = replace(campaign, sketch=campaign.sketch.keeping(lambda end: end.lead is None or end.lead in new))
    return _replace_shapes(kept, lambda end: replace(end, lead=end.lead and new.get(end.lead, 0)))


def _replace_shapes(campaign: Campaign, move: Callable[[Shape], Shape]) -> Campaign:
    def progress(at: Progress) -> Progress:
        return replace(at, source=at.source and move(at.source))

    def lead(each: Lead) -> Lead:
        if each.walk is None:
            return each
        taken = (
            replace(one, before=progress(one.before), line=one.line and one.line.moved(move))
            for one in each.walk.taken
        )
        return replace(each, walk=replace(each.walk, at=progress(each.walk.at), taken=tuple(taken)))

    return replace(campaign, sketch=campaign.sketch.moved(move), leads=tuple(map(lead, campaign.leads)))


# Keeping each Relationship pointed at the same person while other names come, go and change.


def keep_arrows_pointed(before: Campaign, after: Campaign) -> Campaign:
    """Renames each Relationship that a change would point at someone else to its person's full name.

    For example, "Theo" becomes "Theo Marsh" when a second Theo joins the map.
    """
    if not _changes_names(before, after):
        return after
    was, now = build_table_map(before), build_table_map(after)
    targets = {(each.source.lead, each.trait.name): each.target for each in now.arrows if each.trait}
    renamed = _find_renamed_resources(before, after)
    for arrow in was.arrows:
        if arrow.trait is None or arrow.trait.kind is not Kind.RELATIONSHIP:
            continue
        target, meant = targets.get((arrow.source.lead, arrow.trait.name)), arrow.target
        person = now.find(replace(meant, name=renamed.get(names.key(meant.name), meant.name)))
        lead = by_id(after.leads, arrow.source.lead)
        if lead and target and person and target != person and not lead.find(person.name):
            held = lead.trait(arrow.trait.name)
            after = put_leads(after, lead.changing(held, replace(held, name=person.name)))
    return after


def _changes_names(before: Campaign, after: Campaign) -> bool:
    """Whether a change touches any name on the map. Most do not, and building the map takes time."""
    return (before.sketch, before.introduced) != (after.sketch, after.introduced) or any(
        _list_names(was) != _list_names(now) for _, was, now in diff_by_id(before.leads, after.leads)
    )


def _list_names(lead: Lead | None) -> list[str]:
    if lead is None or lead.hidden:
        return []
    return [lead.name, *(trait.name for trait in lead.of_kind(Kind.RELATIONSHIP, *RESOURCES))]


def _find_renamed_resources(before: Campaign, after: Campaign) -> dict[str, str]:
    """Maps each renamed Resource's normalised old name to its new one, unless a sheet still uses it."""
    public = [lead for lead in after.leads if not lead.hidden]
    used = {names.key(trait.name) for lead in public for trait in lead.of_kind(*RESOURCES)}
    return {
        names.key(old.name): new.name
        for _, was, now in diff_by_id(before.leads, after.leads)
        if was and now and not now.hidden
        for old in was.of_kind(*RESOURCES)
        if names.key(old.name) not in used and (new := now.trait_with_id(old.id))
    }

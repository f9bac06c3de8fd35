"""Keeping each Relationship pointed at the same person while other names come, go and change."""

from dataclasses import replace

from engine.actions.map.sketching import build_table_map
from engine.actions.outcome import put_leads
from engine.campaign.lead import Lead
from engine.campaign.map import Map
from engine.campaign.sketch import Shape
from engine.campaign.state import Campaign, by_id, diff_by_id
from engine.core import names
from engine.core.traits import RESOURCES, Kind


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
        target, person = (
            targets.get((arrow.source.lead, arrow.trait.name)),
            _find_after_change(arrow.target, now, renamed),
        )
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
    """Maps the normalised old name of each renamed Extra or Location to its new name.

    A name that another sheet still uses is left out.
    """
    public = [lead for lead in after.leads if not lead.hidden]
    used = {names.key(trait.name) for lead in public for trait in lead.of_kind(*RESOURCES)}
    return {
        names.key(old.name): new.name
        for _, was, now in diff_by_id(before.leads, after.leads)
        if was and now and not now.hidden
        for old in was.of_kind(*RESOURCES)
        if names.key(old.name) not in used and (new := now.trait_with_id(old.id))
    }


def _find_after_change(shape: Shape, now: Map, renamed: dict[str, str]) -> Shape | None:
    """Finds a shape from before a change on the map after it, even if it was renamed."""
    return now.find(replace(shape, name=renamed.get(names.key(shape.name), shape.name)))

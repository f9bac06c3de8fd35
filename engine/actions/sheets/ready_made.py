"""Taking one of a ready-made cast as one's Lead."""

from collections.abc import Collection
from dataclasses import replace

from engine.actions.access import Actor, get_lead_to_change
from engine.actions.outcome import Outcome, put_leads
from engine.actions.sheets import leads
from engine.campaign.lead import Lead, make_lead, sort_in_sheet_order
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Trait
from engine.text.sheet_questions import is_like


def is_taken(campaign: Campaign, model: Lead) -> bool:
    return names.find([lead for lead in campaign.leads if not lead.hidden], model.name) is not None


def take_ready_made(
    campaign: Campaign, actor: Actor, model: Lead, cast: Collection[Lead], player: str | None = None
) -> Outcome[Lead]:
    """Makes a Lead from the ready-made sheet `model`, with a Relationship to each existing Lead.

    `cast` holds all the ready-made sheets. Leads made from those earlier gain a Relationship to the new one.
    """
    if is_taken(campaign, model):
        raise Refusal(f"{model.name} has been taken. Choose another ready-made Lead.")
    others = campaign.cast if campaign.settings.smallville else []
    made = leads.create(campaign, actor, model.name, player)
    campaign, lead = made.campaign, _copy_traits(made.campaign, made.report, model)
    for other in others:
        theirs = names.find(cast, other.name)
        lead = _add_relationship(lead, model if theirs else None, other.name)
        if theirs:
            campaign = put_leads(campaign, _add_relationship(other, theirs, lead.name))
    return Outcome(put_leads(campaign, lead), lead).about(lead)


def can_swap(campaign: Campaign, lead: Lead, cast: Collection[Lead]) -> bool:
    """Whether this is a ready-made Lead that has not played: no roll, and its points and Stress untouched."""
    start = make_lead(lead.name, campaign.settings)
    holds = (lead.plot, lead.purse, lead.bonus, lead.stress, lead.growth, lead.deeds)
    is_untouched = holds == (start.plot, start.purse, 0, (), (), ()) and not lead.feature
    is_in_play = lead.id in dict(campaign.times_rolled) or any(lead.id in c.leads for c in campaign.conflicts)
    return is_untouched and not is_in_play and names.find(cast, lead.name) is not None


def swap_ready_made(
    campaign: Campaign, actor: Actor, lead_id: int, model: Lead, cast: Collection[Lead]
) -> Outcome[Lead]:
    """Puts back a ready-made Lead that has not played, and gives its player `model` instead."""
    old = get_lead_to_change(campaign, actor, lead_id)
    if not can_swap(campaign, old, cast):
        raise Refusal(f"{old.name} is in play, so it is too late to swap. /lead edit can retire them.")
    campaign = leads.delete(campaign, actor, old.id).campaign
    for other in campaign.cast:
        theirs, held = names.find(cast, other.name), other.find(old.name)
        # A Relationship that its player has changed since is theirs to keep.
        as_made = _add_relationship(other.removing(held), theirs, old.name) if theirs and held else None
        if held and as_made and as_made.find(old.name) == held:
            campaign = put_leads(campaign, other.removing(held))
    return take_ready_made(campaign, actor, model, cast, old.player)


def _copy_traits(campaign: Campaign, lead: Lead, model: Lead) -> Lead:
    """Copies a ready-made sheet's Traits to a Lead, for the games that the campaign plays.

    If the campaign has renamed some Values, they take the dice of the sheet's Values that it no longer has.
    """
    settings = campaign.settings
    values = lead.of_kind(Kind.VALUE)
    if settings.smallville:
        held = model.of_kind(Kind.VALUE)
        spare = (value.rating for value in held if not lead.find(value.name))
        found = ((value, names.find(held, value.name)) for value in values)
        values = [
            replace(own, name=value.name) if own else replace(value, rating=next(spare, value.rating))
            for value, own in found
        ]
    rest = (t for t in model.traits if settings.plays(t.kind) and not (t.is_drive or lead.find(t.name)))
    return replace(lead, traits=sort_in_sheet_order([*values, *rest]), meanings=model.meanings)


def _add_relationship(lead: Lead, model: Lead | None, person: str) -> Lead:
    """Gives a Lead a Relationship with `person`, unless they have one: a copy of `model`'s, or else a d4."""

    def find_in(sheet: Lead | None) -> Trait | None:
        held = sheet.of_kind(Kind.RELATIONSHIP) if sheet else []
        return next((each for each in held if is_like(each.name, person)), None)

    if lead.find(person) or find_in(lead):
        return lead
    written = find_in(model) or Trait(Kind.RELATIONSHIP, person, Die.D4.value)
    return lead.adding(replace(written, name=person, id=0))

"""Setting up and correcting Traits."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from engine.actions.access import Actor, LeadRef, acting_lead
from engine.actions.map.sketching import following_traits
from engine.actions.outcome import Outcome, changed
from engine.campaign.lead import Lead
from engine.campaign.requests import Request
from engine.campaign.settings import Game
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.core.traits import SOLE_MARKS, Kind, Mark, Trait, clean_note, read_rating
from engine.smallville.contests import Contestant
from engine.smallville.drives import corrected

CLEAR = "none"
"""Typed as a text or a Heritage, this takes it away."""


@dataclass(frozen=True, slots=True)
class Details:
    """As typed. What is None stays as it is."""

    name: str | None = None
    rating: str | None = None
    text: str | None = None
    heritage: str | None = None
    mark: Mark | None = None
    note: str | None = None
    effect: str | None = None


def add(campaign: Campaign, actor: Actor, ref: LeadRef, kind: Kind, details: Details) -> Outcome[Lead]:
    lead = acting_lead(campaign, actor, ref, _game_of(kind))
    start = 1 if kind is Kind.SIGNATURE else Die.D4.value
    trait = _detailed(campaign, lead, Trait(kind, names.clean_name(details.name or ""), start), details)
    return changed(campaign, _sole_mark(lead.adding(trait), trait))


def edit(campaign: Campaign, actor: Actor, ref: LeadRef, name: str, details: Details) -> Outcome[Lead]:
    lead = acting_lead(campaign, actor, ref)
    old = lead.trait(name)
    campaign.settings.require(_game_of(old.kind))
    if details == Details():
        raise Refusal("Give at least one of name, rating, text, heritage, mark or note.")
    new = _detailed(campaign, lead, old, details)
    if old.kind is Kind.VALUE and new.name != old.name:
        raise Refusal("Everyone has the same Values. A GM renames them with /campaign settings values.")
    lead = _sole_mark(lead.changing(old, new), new)
    return Outcome(following(changed(campaign, lead).campaign, lead, {old.name: new.name}), lead).about(lead)


def remove(campaign: Campaign, actor: Actor, ref: LeadRef, name: str) -> Outcome[Lead]:
    lead = acting_lead(campaign, actor, ref)
    trait = lead.trait(name)
    if trait.kind is Kind.VALUE:
        raise Refusal("Everyone has the same Values. A GM changes the list with /campaign settings values.")
    names.require_whole(name, trait.name, "remove a Trait")
    return changed(campaign, lead.removing(trait))


def following(campaign: Campaign, lead: Lead, renamed: Mapping[str, str]) -> Campaign:
    """Open Complications, Contests and the map, once a Lead's Traits have new names."""
    campaign = following_traits(campaign, lead, renamed)
    if lead.hidden:
        # The table knows only the names that it saw rolled.
        return campaign

    def request(each: Request) -> Request:
        asked = each.complication
        if each.lead != lead.id or asked is None:
            return each
        return replace(each, complication=replace(asked, trait=renamed.get(asked.trait, asked.trait)))

    def side(each: Contestant) -> Contestant:
        if each.lead != lead.id:
            return each
        return replace(each, reroll=tuple((renamed.get(name, name), die) for name, die in each.reroll))

    contests = tuple(
        replace(each, last=side(each.last), other=side(each.other)) for each in campaign.contests
    )
    shown = {each.side_of(lead.id).roll for each in contests if lead.id in each.leads}
    rolls = tuple(roll.renaming(renamed) if roll.id in shown else roll for roll in campaign.rolls)
    return replace(campaign, requests=tuple(map(request, campaign.requests)), contests=contests, rolls=rolls)


def _game_of(kind: Kind) -> Game:
    return Game.SIGNATURE if kind is Kind.SIGNATURE else Game.SMALLVILLE


def _detailed(campaign: Campaign, lead: Lead, trait: Trait, details: Details) -> Trait:
    if details.name is not None:
        trait = replace(trait, name=names.clean_name(details.name))
    if details.rating is not None:
        trait = corrected(trait, read_rating(trait.kind, details.rating))
    if details.text is not None:
        trait = replace(trait, text="" if names.same(details.text, CLEAR) else names.clean_text(details.text))
    if details.heritage is not None:
        clear = names.same(details.heritage, CLEAR) and not lead.find(CLEAR)
        trait = replace(trait, heritage=None if clear else lead.heritage(details.heritage).name)
    if details.mark is not None:
        if details.mark is not Mark.NONE:
            campaign.settings.require(Game.SIGNATURE)
        trait = replace(trait, mark=details.mark)
    if details.note is not None:
        clear = names.same(details.note, CLEAR)
        trait = replace(trait, notes=() if clear else (*trait.notes, clean_note(details.note)))
    if details.effect:
        trait = replace(trait, effects=(*trait.effects, names.clean_text(details.effect, "a Special Effect")))
    return trait


def _sole_mark(lead: Lead, marked: Trait) -> Lead:
    """A mark that only one Trait may bear moves to the newly marked one."""
    rivals = next((marks for marks in SOLE_MARKS if marked.mark in marks), ())
    for trait in lead.traits:
        if trait.mark in rivals and trait.name != marked.name:
            lead = lead.changing(trait, replace(trait, mark=Mark.NONE))
    return lead

"""Correcting a Growth Pool, and spending it on Special Effects."""

from dataclasses import dataclass, replace

from engine.actions.access import Actor, LeadRef, get_lead_to_change
from engine.actions.growth.drives import change_and_record
from engine.actions.outcome import Outcome, commit_lead, put_leads
from engine.campaign.lead import Lead
from engine.campaign.scene import Did
from engine.campaign.settings import Game
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.dice import Die, remove_die
from engine.core.refusal import Refusal
from engine.core.traits import HOLDS_EFFECTS, Trait

USUAL_EFFECTS = 3


@dataclass(frozen=True, slots=True)
class EffectBought:
    lead: Lead
    trait: Trait
    die: Die

    @property
    def unusually_many(self) -> bool:
        return len(self.trait.effects) > USUAL_EFFECTS


def add_growth_die(campaign: Campaign, actor: Actor, ref: LeadRef, die: Die) -> Outcome[Lead]:
    return commit_lead(campaign, get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE).growing(die))


def remove_growth_die(campaign: Campaign, actor: Actor, ref: LeadRef, die: Die) -> Outcome[Lead]:
    return commit_lead(campaign, _spend_die(get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE), die))


def buy_effect(
    campaign: Campaign, actor: Actor, ref: LeadRef, ability: str, name: str, die: Die | None = None
) -> Outcome[EffectBought]:
    lead = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE)
    old = lead.trait_among(ability, HOLDS_EFFECTS, "Ability or Gear")
    name = names.clean_text(name, "a Special Effect")
    if any(names.is_same(name, effect) for effect in old.effects):
        raise Refusal(f"{old.name} already has that Special Effect. Name a new one.")
    if not lead.growth:
        raise Refusal(
            f"A Special Effect costs a Growth die, and {lead.name}'s Growth Pool is empty. "
            "Challenge a Drive or have Stress relieved to fill it."
        )
    die = die or min(lead.growth)
    new = replace(old, effects=(*old.effects, name))
    lead = change_and_record(campaign, _spend_die(lead, die), Did.BOUGHT_EFFECT, old, new)
    return Outcome(put_leads(campaign, lead), EffectBought(lead, new, die)).about(lead)


def _spend_die(lead: Lead, die: Die) -> Lead:
    return replace(lead, growth=remove_die(lead.growth, die, f"{lead.name}'s Growth Pool"))

"""Correcting a Growth Pool, and spending it on Special Effects."""

from dataclasses import dataclass, replace

from engine.actions.access import Actor, LeadRef, acting_lead
from engine.actions.growth.drives import done
from engine.actions.outcome import Outcome, changed, put
from engine.campaign.lead import Lead
from engine.campaign.scene import Did
from engine.campaign.settings import Game
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.dice import Die, without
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


def add(campaign: Campaign, actor: Actor, ref: LeadRef, die: Die) -> Outcome[Lead]:
    return changed(campaign, acting_lead(campaign, actor, ref, Game.SMALLVILLE).growing(die))


def remove(campaign: Campaign, actor: Actor, ref: LeadRef, die: Die) -> Outcome[Lead]:
    return changed(campaign, _spending(acting_lead(campaign, actor, ref, Game.SMALLVILLE), die))


def buy_effect(
    campaign: Campaign, actor: Actor, ref: LeadRef, ability: str, name: str, die: Die | None = None
) -> Outcome[EffectBought]:
    lead = acting_lead(campaign, actor, ref, Game.SMALLVILLE)
    old = lead.trait_among(ability, HOLDS_EFFECTS, "Ability or Gear")
    name = names.clean_text(name, "a Special Effect")
    if any(names.same(name, effect) for effect in old.effects):
        raise Refusal(f"{old.name} already has that Special Effect. Name a new one.")
    if not lead.growth:
        raise Refusal(
            f"A Special Effect costs a Growth die, and {lead.name}'s Growth Pool is empty. "
            "Challenge a Drive or have Stress relieved to fill it."
        )
    die = die or min(lead.growth)
    new = replace(old, effects=(*old.effects, name))
    lead = done(campaign, _spending(lead, die), Did.BOUGHT_EFFECT, old, new)
    return Outcome(put(campaign, lead), EffectBought(lead, new, die)).about(lead)


def _spending(lead: Lead, die: Die) -> Lead:
    return replace(lead, growth=without(lead.growth, die, f"{lead.name}'s Growth Pool"))

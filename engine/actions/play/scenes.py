"""Scenes, the Useful Details that last for one, and shutting down an Ability or Gear."""

from dataclasses import replace

from engine.actions.access import Actor, LeadRef, acting_lead, require_gm
from engine.actions.outcome import Outcome, changed, put
from engine.actions.play import plot
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, Scene
from engine.core import names
from engine.core.dice import Die
from engine.core.traits import HOLDS_EFFECTS


def next_scene(campaign: Campaign, actor: Actor, title: str | None = None) -> Outcome[None]:
    """A halted Contest that nobody went on with ends with its scene."""
    campaign.settings.require(Game.SMALLVILLE)
    require_gm(campaign, actor, "start the next scene")
    scene = Scene(campaign.scene.number + 1, names.clean_name(title) if title else "")
    for halted in (each for each in campaign.contests if each.halted_by is not None):
        campaign = plot.settled_up(campaign, halted)
    ending = (after_scene(lead) for lead in campaign.leads if after_scene(lead) != lead)
    return Outcome(replace(put(campaign, *ending), scene=scene), None)


def after_scene(lead: Lead) -> Lead:
    return replace(lead, aid=(), details=(), gained=())


def buy_detail(campaign: Campaign, actor: Actor, ref: LeadRef, name: str) -> Outcome[Lead]:
    lead, name = acting_lead(campaign, actor, ref, Game.SMALLVILLE), names.clean_name(name)
    lead.require_free_for_scene(name)
    campaign = plot.spent(campaign, lead.id, 1, plot.contest_of(campaign, lead.id))
    return changed(campaign, campaign.lead(lead.id).with_detail(name, Die.D6))


def shut_down(
    campaign: Campaign, actor: Actor, ref: LeadRef, name: str, *, lift: bool = False
) -> Outcome[Lead]:
    lead = acting_lead(campaign, actor, ref, Game.SMALLVILLE)
    trait = lead.trait_among(name, HOLDS_EFFECTS, "Ability or Gear")
    return changed(campaign, lead.changing(trait, replace(trait, out_of_action=not lift)))

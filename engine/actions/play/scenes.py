"""Scenes, the Useful Details that last for one, and shutting down an Ability or Gear."""

from dataclasses import replace

from engine.actions.access import Actor, LeadRef, get_lead_to_change, require_gm
from engine.actions.outcome import Outcome, commit_lead, put_leads
from engine.actions.play import plot
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, Scene
from engine.core import names
from engine.core.dice import Die
from engine.core.traits import HOLDS_EFFECTS


def start_next_scene(campaign: Campaign, actor: Actor, title: str | None = None) -> Outcome[None]:
    """Starts the next scene, ending any Contest that is still halted."""
    campaign.settings.require(Game.SMALLVILLE)
    require_gm(campaign, actor, "start the next scene")
    scene = Scene(campaign.scene.number + 1, names.clean_name(title) if title else "")
    for halted in (each for each in campaign.contests if each.halted_by is not None):
        campaign = plot.end_contest(campaign, halted)
    ending = (clear_scene_effects(lead) for lead in campaign.leads if clear_scene_effects(lead) != lead)
    return Outcome(replace(put_leads(campaign, *ending), scene=scene), None)


def clear_scene_effects(lead: Lead) -> Lead:
    return replace(lead, aid=(), details=(), gained=())


def buy_detail(campaign: Campaign, actor: Actor, ref: LeadRef, name: str) -> Outcome[Lead]:
    lead, name = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE), names.clean_name(name)
    lead.require_free_for_scene(name)
    campaign = plot.charge_plot(campaign, lead.id, 1, plot.find_latest_contest(campaign, lead.id))
    return commit_lead(campaign, campaign.lead(lead.id).with_detail(name, Die.D6))


def shut_down(
    campaign: Campaign, actor: Actor, ref: LeadRef, name: str, *, lift: bool = False
) -> Outcome[Lead]:
    lead = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE)
    trait = lead.trait_among(name, HOLDS_EFFECTS, "Ability or Gear")
    return commit_lead(campaign, lead.changing(trait, replace(trait, out_of_action=not lift)))

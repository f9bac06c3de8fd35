"""Scenes, the Useful Details that last for one, and shutting down an Ability or Gear."""

from dataclasses import replace
from operator import attrgetter

from engine.actions.access import Actor, LeadRef, get_lead_to_change, require_gm
from engine.actions.outcome import Outcome, commit_lead, put_leads
from engine.actions.play import plot
from engine.actions.visibility.audience import Readers
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, Scene, diff_by_id, put_by_id
from engine.core import limits, names
from engine.core.dice import Die
from engine.core.traits import HOLDS_EFFECTS

_IN_PLAY = attrgetter("stress", "bonus", "deeds", "details", "gained", "aid")


def start_next_scene(campaign: Campaign, actor: Actor, title: str | None = None) -> Outcome[None]:
    """Ends the scene where the actor is, and starts the next.

    If nothing has been played in the current scene, that scene just gets the title.
    """
    require_gm(campaign, actor, "start the next scene")
    title, thread = names.clean_name(title) if title else "", actor.thread
    campaign, scene = _open_scene(campaign, actor.onlookers)
    if scene.id not in campaign.played_scenes:
        return Outcome(_put_scene(campaign, replace(scene, title=title or scene.title)), None)
    for going in campaign.contests:
        if going.halted_by is not None and going.thread == thread:
            campaign = plot.end_contest(campaign, going)
    crowds = tuple(each for each in campaign.crowds if each.awaited or each.thread != thread)
    campaign = replace(campaign, crowds=crowds)
    ended = ((lead, _end_scene_for(lead, thread)) for lead in campaign.leads)
    campaign, scene_id = put_leads(campaign, *(now for was, now in ended if now != was)).minted()
    return Outcome(
        _put_scene(campaign, replace(scene, number=scene.number + 1, title=title, id=scene_id)), None
    )


def mark_played(campaign: Campaign, where: Readers) -> tuple[Campaign, Scene]:
    """Marks the current scene of a channel or thread as having been played in, and returns that scene."""
    campaign, scene = _open_scene(campaign, where)
    if scene.id not in campaign.played_scenes:
        campaign = replace(campaign, played_scenes=(*campaign.played_scenes, scene.id))
    return campaign, scene


def is_play(before: Campaign, outcome: Outcome[object]) -> bool:
    """Whether a change is play, such as a roll or Stress, and not setting up a sheet or the campaign."""
    after = outcome.campaign
    if (
        before.episode.id != after.episode.id
        or before.scene != after.scene
        or before.thread_scenes != after.thread_scenes
    ):
        return False
    sheets = ((was, now) for _, was, now in diff_by_id(before.leads, after.leads) if was and now)
    moved = any(_IN_PLAY(was) != _IN_PLAY(now) or now.plot < was.plot for was, now in sheets)
    return moved or bool(
        outcome.faces or outcome.items or after.waiting - before.waiting - {after.pathways.id}
    )


def clear_scene_effects(lead: Lead) -> Lead:
    """Removes a sheet's aid, Useful Details and gained Traits, in every scene."""
    return replace(lead, aid=(), details=(), gained=(), held_in=(), rolled_in_scene=())


def _end_scene_for(lead: Lead, thread: int | None) -> Lead:
    held_in = dict(lead.held_in)
    return replace(
        lead,
        aid=tuple(face for face in lead.aid if face.thread != thread),
        details=tuple(each for each in lead.details if held_in.get(each.name) != thread),
        gained=tuple(each for each in lead.gained if held_in.get(each.name) != thread),
        held_in=tuple(pair for pair in lead.held_in if pair[1] != thread),
        rolled_in_scene=tuple(name for name in lead.rolled_in_scene if held_in.get(name) != thread),
    )


def _open_scene(campaign: Campaign, where: Readers) -> tuple[Campaign, Scene]:
    """Gets the current scene of a channel or thread, and starts one if the thread has none yet."""
    scene = campaign.scene_at(where.thread)
    if where.thread is None or scene.id:
        return campaign, scene
    remedy = "Play in a thread that has one, or start the next episode."
    limits.check_count(
        len(campaign.thread_scenes) + 1, limits.THREAD_SCENES, "threads with a scene in one episode", remedy
    )
    campaign, scene_id = campaign.minted()
    scene = replace(scene, id=scene_id, room=where.room)
    return _put_scene(campaign, scene), scene


def _put_scene(campaign: Campaign, scene: Scene) -> Campaign:
    if scene.thread is None:
        return replace(campaign, scene=scene)
    others = tuple(each for each in campaign.thread_scenes if each.thread != scene.thread)
    return replace(campaign, thread_scenes=put_by_id(others, scene))


def buy_detail(campaign: Campaign, actor: Actor, ref: LeadRef, name: str) -> Outcome[Lead]:
    lead, name = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE), names.clean_name(name)
    lead.require_free_for_scene(name)
    campaign = plot.charge_plot(
        campaign, lead.id, 1, plot.find_latest_contest(campaign, lead.id, actor.thread)
    )
    return commit_lead(
        campaign, campaign.lead(lead.id).with_detail(name, Die.D6).holding_in(actor.thread, name)
    )


def shut_down(
    campaign: Campaign, actor: Actor, ref: LeadRef, name: str, *, lift: bool = False
) -> Outcome[Lead]:
    lead = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE)
    trait = lead.trait_among(name, HOLDS_EFFECTS, "Ability or Gear")
    return commit_lead(campaign, lead.changing(trait, replace(trait, out_of_action=not lift)))

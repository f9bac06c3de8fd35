"""Scenes, the Useful Details that last for one, and shutting down an Ability or Gear."""

from dataclasses import replace
from operator import attrgetter

from engine.actions.access import Actor, LeadRef, get_lead_to_change, require_gm
from engine.actions.outcome import Outcome, commit_lead, put_leads
from engine.actions.play import plot
from engine.actions.visibility.audience import Readers
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, Scene, diff_by_id, drop_by_id
from engine.core import limits, names
from engine.core.rooms import Venue
from engine.core.traits import HOLDS_EFFECTS
from engine.smallville.pools import Detail

_IN_PLAY = attrgetter("stress", "bonus", "deeds", "details", "gained", "aid", "scene")


def start_next_scene(campaign: Campaign, actor: Actor, title: str | None = None) -> Outcome[Scene]:
    """Ends the scene where the actor is, and starts the next.

    If nothing has been played in the current scene, that scene just gets the title.
    """
    require_gm(campaign, actor, "start the next scene")
    title, venue = names.clean_name(title) if title else "", actor.venue_in(campaign)
    campaign, scene = open_scene(campaign, venue, actor.readers.name)
    if not scene.played:
        scene = replace(scene, title=title or scene.title)
        return Outcome(campaign.with_scene(scene), scene)
    for contest in campaign.contests:
        if contest.halted_by is not None and contest.venue.shares_scene(venue):
            campaign = plot.end_contest(campaign, contest)
    here = [each for each in campaign.conflicts if each.venue.shares_scene(venue)]
    campaign = campaign.without(*(each for each in here if each.id not in campaign.waiting))
    for lead in campaign.leads:
        if (cleared := lead.keeping_effects(lambda held: not held.shares_scene(venue))) != lead:
            campaign = put_leads(campaign, cleared)
    return Outcome(*_begin_scene(campaign, replace(scene, number=scene.number + 1, title=title), venue))


def open_scene(campaign: Campaign, venue: Venue, name: str = "") -> tuple[Campaign, Scene]:
    """Gets a venue's scene. It begins one if there is none, or if the venue has joined or left the table."""
    scene = campaign.scene_at(venue)
    if venue.key is None or (scene.id and campaign.is_aside(scene.venue.aside) == bool(venue.aside)):
        return campaign, scene
    number = scene.number + 1 if scene.played else scene.number
    name = names.shorten(names.tidy(name)) or scene.venue_name
    return _begin_scene(campaign, replace(scene, number=number, title="", venue_name=name, absent=()), venue)


def _begin_scene(campaign: Campaign, scene: Scene, venue: Venue) -> tuple[Campaign, Scene]:
    campaign, scene_id = campaign.take_id()
    venue = replace(venue, aside=venue.aside and replace(venue.aside, scene=scene_id))
    scene = replace(scene, id=scene_id, venue=venue, played=False, cues=())
    return campaign.with_scene(scene), scene


def enter_scene(campaign: Campaign, where: Readers) -> Campaign:
    """Readies the scene where a command is given, so that all which its rule makes can belong to it."""
    venue = where.venue_in(campaign)
    campaign, scene = open_scene(campaign, venue, where.name)
    absent = where.absent if venue.aside else ()
    if absent is None or absent == scene.absent:
        return campaign
    return campaign.with_scene(replace(scene, absent=absent))


def leave_scene(before: Campaign, after: Campaign, where: Readers) -> Campaign:
    """Drops the scene that `enter_scene` began, unless it was played or given a title."""
    venue = where.venue_in(after)
    was, scene = before.scene_at(venue), after.scene_at(venue)
    if venue.key is None or was.id == scene.id or before.episode.id != after.episode.id:
        return after
    if scene.played or scene.title or (before.is_aside(was.venue.aside) == bool(venue.aside) and was.id):
        remedy = "Play in a thread that has one, or start the next episode."
        limits.check_count(
            len(after.scenes) - 1, limits.THREAD_SCENES, "threads with a scene in one episode", remedy
        )
        return after
    return after.with_scene(was) if was.id else replace(after, scenes=drop_by_id(after.scenes, scene.id))


def mark_played(campaign: Campaign, where: Readers) -> tuple[Campaign, Scene]:
    """Marks the scene where a command is given as having been played in, and returns that scene."""
    campaign, scene = open_scene(campaign, where.venue_in(campaign), where.name)
    scene = scene if scene.played else replace(scene, played=True, venue=where.venue_in(campaign))
    return campaign.with_scene(scene), scene


def is_play(before: Campaign, outcome: Outcome[object]) -> bool:
    """Whether a change is play, such as a roll or Stress, and not setting up a sheet or the campaign."""
    after = outcome.campaign
    if before.episode.id != after.episode.id or isinstance(outcome.report, Scene):
        return False
    sheets = ((was, now) for _, was, now in diff_by_id(before.leads, after.leads) if was and now)
    moved = any(_IN_PLAY(was) != _IN_PLAY(now) or now.plot < was.plot for was, now in sheets)
    opened = after.waiting - before.waiting - {after.pathways.id}
    return moved or bool(outcome.faces or outcome.items or opened)


def buy_detail(campaign: Campaign, actor: Actor, ref: LeadRef, name: str) -> Outcome[Lead]:
    lead, name = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE), names.clean_name(name)
    lead.require_free_for_scene(name)
    campaign = plot.spend_plot(campaign, actor, lead.id, 1).campaign
    return commit_lead(campaign, campaign.lead(lead.id).holding_in(actor.venue_in(campaign), Detail(name)))


def shut_down(
    campaign: Campaign, actor: Actor, ref: LeadRef, name: str, *, lift: bool = False
) -> Outcome[Lead]:
    lead = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE)
    trait = lead.trait_among(name, HOLDS_EFFECTS, "Ability or Gear")
    return commit_lead(campaign, lead.changing(trait, replace(trait, out_of_action=not lift)))

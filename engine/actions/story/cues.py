"""Whose post it is: a speech that is addressed to a character waits for their answer, in that scene."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import filterfalse

from engine.actions.access import Actor
from engine.actions.outcome import Outcome, R
from engine.actions.play.crowds import read_names
from engine.actions.signature.actions import ActionTaken
from engine.actions.visibility.audience import drop_hidden_features
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id
from engine.campaign.story import Cue
from engine.core import limits
from engine.core.refusal import Refusal
from engine.core.rooms import Venue


def list_listeners(campaign: Campaign, actor: Actor) -> list[Lead]:
    """Lists the characters who can be addressed here, Leads first, by the names that this channel knows."""
    return sorted(drop_hidden_features(campaign, actor.readers.channel).active, key=lambda each: each.feature)


def find_listeners(
    campaign: Campaign, actor: Actor, to: str | Sequence[int], absent: Collection[str] = ()
) -> list[Lead]:
    """Finds the characters with these ids, or those named in typed text such as "Mara and Theo"."""
    if not to:
        return []
    known = replace(campaign, leads=tuple(list_listeners(campaign, actor)))
    refs = read_names(known, to, absent) if isinstance(to, str) else to
    found = list({lead.id: lead for lead in map(known.lead, refs)}.values())
    limits.check_count(len(found), limits.ADDRESSED, "characters addressed in one speech")
    for lead in found:
        if lead.player in absent:
            raise Refusal(f"{lead.name}'s player cannot see this channel. Let them in, or leave them out.")
    return found


def give_cues(campaign: Campaign, actor: Actor, speaker: str, listeners: Sequence[Lead]) -> Campaign:
    """Makes this scene wait for a post from each listener whom the actor does not play."""
    venue = actor.venue_in(campaign)
    for lead in (each for each in listeners if actor.id not in campaign.list_controllers(each)):
        campaign, cue = campaign.take_id()
        scene = campaign.scene_at(venue)
        others = (each for each in scene.cues if each.lead != lead.id)
        campaign = campaign.with_scene(replace(scene, cues=(*others, Cue(cue, lead.id, speaker, venue))))
    remedy = "Speak to nobody in particular, or ask a GM to end a scene."
    limits.check_count(len(campaign.cues), limits.CUES, "awaited posts in a campaign", remedy)
    return campaign


def settle_cues(before: Campaign, outcome: Outcome[R], actor: str | None, venue: Venue) -> Outcome[R]:
    """Ends the wait for whoever has just spoken or rolled in a scene, and ties new cues to their speech."""
    after, report = outcome.campaign, outcome.report
    scene = after.scene_at(venue)
    if not scene.cues:
        return outcome
    spoken = [each for each in after.story if each.is_spoken and each.thread == venue.key]
    members, leads = {each.author for each in spoken}, {lead for each in spoken for lead in each.leads}
    if (outcome.faces and not outcome.secret) or isinstance(report, ActionTaken):
        members.add(actor)
        leads.update(roll.lead or 0 for roll in after.rolls if not by_id(before.rolls, roll.id))

    def is_answered(cue: Cue) -> bool:
        lead = by_id(after.leads, cue.lead)
        return lead is None or cue.lead in leads or not members.isdisjoint(after.list_controllers(lead))

    kept = [each for each in scene.cues if each.speech and not is_answered(each)]
    kept += (replace(each, speech=spoken[0].id) for each in scene.cues if spoken and not each.speech)
    return replace(outcome, campaign=after.with_scene(replace(scene, cues=tuple(kept))))


def drop_cues(campaign: Campaign, is_over: Callable[[Cue], bool]) -> Campaign:
    scenes = (replace(each, cues=tuple(filterfalse(is_over, each.cues))) for each in campaign.scenes)
    return replace(campaign, scenes=tuple(scenes))

"""Whom each open request, Contest, Test, action, offer, speech and Pathways waits for."""

from collections.abc import Sequence
from datetime import datetime

from engine.actions.pathways.questions import is_asked
from engine.actions.signature import requests
from engine.campaign.lead import Lead
from engine.campaign.requests import Request
from engine.campaign.state import Campaign, Item, by_id
from engine.campaign.story import Cue
from engine.core.rooms import Venue
from engine.signature.successes import Clash
from engine.smallville.contests import Contest
from engine.smallville.crowds import Crowd


def list_awaited_by_item(campaign: Campaign) -> dict[int, tuple[str, ...]]:
    """Maps the id of everything that waits, Pathways too, to the members whom it waits for."""
    waits: list[Item | Cue] = [*campaign.waiting_items, *campaign.cues]
    found = {each.id: list_awaited(campaign, each) for each in waits}
    if campaign.pathways.id in campaign.waiting:
        asked = (lead.player for lead in campaign.leads if lead.player and is_asked(campaign, lead))
        found[campaign.pathways.id] = tuple(dict.fromkeys(asked))
    return found


def list_awaited(campaign: Campaign, item: Item | Cue) -> tuple[str, ...]:
    """Lists the members whose vote or move an item waits for."""
    if isinstance(item, Request):
        gms = list_present_for(campaign, None, item.venue) if requests.needs_gm(item) else ()
        return (*requests.list_awaited_voters(campaign, item), *gms)
    leads = (by_id(campaign.leads, each) for each in list_leads_to_move(campaign, item))
    members = (member for lead in leads for member in list_present_for(campaign, lead, item.venue))
    return tuple(dict.fromkeys(members))


def list_leads_to_move(campaign: Campaign, item: Item | Cue) -> Sequence[int | None]:
    """Lists the ids of the characters whose move it is. None stands for the GM's side of a Contest."""
    match item:
        case Contest():
            return [side.lead for side in item.awaited]
        case Crowd():
            return item.awaited
        case Clash():
            return [item.defender]
        case Cue():
            return [item.lead]
    return [lead.id for lead in campaign.leads if lead.scene.offer == item]


def list_wounders(campaign: Campaign, clash: Clash) -> tuple[str, ...]:
    """Lists who is asked to name an action's wound. Only a GM writes on a hidden Feature's sheet."""
    winner, loser = (by_id(campaign.leads, each) for each in (clash.winner, clash.loser))
    return list_present_for(campaign, winner if loser and not loser.hidden else None, clash.venue)


def list_present_for(campaign: Campaign, lead: Lead | None, venue: Venue) -> tuple[str, ...]:
    """Lists the members who act for a character at a venue or, for None, the GMs there.

    If none of them can see the venue, the move falls to the GMs.
    """
    members = campaign.list_controllers(lead) if lead else campaign.gms
    absent = campaign.scene_at(venue).absent if venue.aside else ()
    present = (tuple(each for each in group if each not in absent) for group in (members, campaign.gms))
    return next(filter(None, present), members)


def list_members_to_remind(campaign: Campaign, item: int, now: datetime) -> tuple[str, ...]:
    """Lists the members to remind that the request, Contest or other item with this id waits for them.

    Members who are away are left out. Nobody is reminded of a halted Contest or a lapsed vote.
    """
    contest, request = by_id(campaign.contests, item), by_id(campaign.requests, item)
    lapses = requests.find_deadline(campaign, request) if request else None
    if (contest and contest.halted_by is not None) or (lapses and lapses <= now):
        return ()
    return tuple(each for each in list_awaited_by_item(campaign).get(item, ()) if each not in campaign.away)

"""Whom each open request, Contest, Test, action, offer, speech and Pathways waits for."""

from datetime import datetime
from itertools import chain

from engine.actions.pathways.questions import is_asked
from engine.actions.signature import requests
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id
from engine.core.rooms import Venue
from engine.signature.successes import Clash
from engine.smallville.contests import Contest
from engine.smallville.crowds import Crowd


def list_awaited_by_item(campaign: Campaign) -> dict[int, tuple[str, ...]]:
    """Lists the members that each open request, Contest, offer or Pathways waits for, by its id."""
    found = {
        each.id: (
            *requests.list_awaited_voters(campaign, each),
            *(_keep_present(campaign, campaign.gms, each.venue) if requests.needs_gm(each) else ()),
        )
        for each in campaign.requests
    }
    found |= {each.id: list_members_to_move(campaign, each) for each in campaign.contests}
    found |= {each.id: list_members_in_crowd(campaign, each) for each in campaign.crowds if each.awaited}
    found |= {each.id: list_defenders(campaign, each) for each in campaign.clashes if each.waits}
    found |= {
        each.id: list_present_for(campaign, campaign.lead(each.lead), each.venue) for each in campaign.cues
    }
    if campaign.pathways.id in campaign.waiting:
        asked = (lead.player for lead in campaign.leads if lead.player and is_asked(campaign, lead))
        found[campaign.pathways.id] = tuple(dict.fromkeys(asked))
    return found | {
        lead.scene.offer.id: _keep_present(campaign, campaign.list_controllers(lead), lead.scene.offer.venue)
        for lead in campaign.leads
        if lead.scene.offer
    }


def list_members_to_move(campaign: Campaign, contest: Contest) -> tuple[str, ...]:
    each = (
        _keep_present(campaign, campaign.list_side_controllers(side), contest.venue)
        for side in contest.awaited
    )
    return tuple(dict.fromkeys(chain(*each)))


def list_members_in_crowd(campaign: Campaign, crowd: Crowd) -> tuple[str, ...]:
    """Lists the members whose move it is in a group Test or a Showdown."""
    each = (
        _keep_present(campaign, campaign.list_controllers(campaign.lead(at)), crowd.venue)
        for at in crowd.awaited
    )
    return tuple(dict.fromkeys(chain(*each)))


def list_defenders(campaign: Campaign, clash: Clash) -> tuple[str, ...]:
    return list_present_for(campaign, by_id(campaign.leads, clash.defender), clash.venue)


def list_wounders(campaign: Campaign, clash: Clash) -> tuple[str, ...]:
    """Lists who is asked to name an action's wound. Only a GM writes on a hidden Feature's sheet."""
    winner, loser = (by_id(campaign.leads, each) for each in (clash.winner, clash.loser))
    return list_present_for(campaign, winner if loser and not loser.hidden else None, clash.venue)


def list_present_for(campaign: Campaign, lead: Lead | None, venue: Venue) -> tuple[str, ...]:
    """Lists the members who act for a character at a venue or, for None, the GMs there."""
    return _keep_present(campaign, campaign.list_controllers(lead) if lead else campaign.gms, venue)


def _keep_present(campaign: Campaign, members: tuple[str, ...], venue: Venue) -> tuple[str, ...]:
    """Keeps the members who can see a venue. If none of them can, the move falls to the GMs."""
    if venue.aside is None:
        return members
    absent = campaign.scene_at(venue).absent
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
    return tuple(
        member for member in list_awaited_by_item(campaign).get(item, ()) if member not in campaign.away
    )

"""Whom each open request, Contest, Test, offer and Pathways waits for."""

from datetime import datetime

from engine.actions.pathways.questions import is_asked
from engine.actions.signature import requests
from engine.campaign.state import Campaign, by_id
from engine.smallville.contests import Contest
from engine.smallville.crowds import Crowd


def list_awaited_by_item(campaign: Campaign) -> dict[int, tuple[str, ...]]:
    """Lists the members that each open request, Contest, offer or Pathways waits for, by its id."""
    found = {
        each.id: (
            *requests.list_awaited_voters(campaign, each),
            *(campaign.gms if requests.needs_gm(each) else ()),
        )
        for each in campaign.requests
    }
    found |= {each.id: list_members_to_move(campaign, each) for each in campaign.contests}
    found |= {each.id: list_members_in_crowd(campaign, each) for each in campaign.crowds if each.awaited}
    if campaign.pathways.id in campaign.waiting:
        asked = (lead.player for lead in campaign.leads if lead.player and is_asked(campaign, lead))
        found[campaign.pathways.id] = tuple(dict.fromkeys(asked))
    return found | {
        lead.scene.offer.id: campaign.hands_of(lead) for lead in campaign.leads if lead.scene.offer
    }


def list_members_to_move(campaign: Campaign, contest: Contest) -> tuple[str, ...]:
    return tuple(dict.fromkeys(hand for side in contest.awaited for hand in campaign.hands_of_side(side)))


def list_members_in_crowd(campaign: Campaign, crowd: Crowd) -> tuple[str, ...]:
    """Lists the members whose move it is in a group Test or a Showdown."""
    return tuple(dict.fromkeys(hand for at in crowd.awaited for hand in campaign.hands_of(campaign.lead(at))))


def list_members_to_remind(campaign: Campaign, item: int, now: datetime) -> tuple[str, ...]:
    """Lists the members to remind that the request, Contest or other item with this id waits for them.

    Members who are away are left out. Nobody is reminded of a halted Contest or a lapsed vote.
    """
    going, request = by_id(campaign.contests, item), by_id(campaign.requests, item)
    lapses = requests.find_deadline(campaign, request) if request else None
    if (going and going.halted_by is not None) or (lapses and lapses <= now):
        return ()
    return tuple(
        member for member in list_awaited_by_item(campaign).get(item, ()) if member not in campaign.away
    )

"""Whom each open request, Contest, Test, offer and Pathways waits for."""

from engine.actions import requests
from engine.actions.pathway_questions import is_asked
from engine.campaign.state import Campaign, by_id
from engine.smallville.contests import Contest


def awaited(campaign: Campaign) -> dict[int, tuple[str, ...]]:
    """By the id of the thing that waits."""
    found = {
        each.id: (*requests.awaited(campaign, each), *(campaign.gms if requests.needs_gm(each) else ()))
        for each in campaign.requests
    }
    found |= {each.id: to_move(campaign, each) for each in campaign.contests}
    if campaign.in_pathways:
        asked = (lead.player for lead in campaign.leads if lead.player and is_asked(campaign, lead))
        found[campaign.pathways.id] = tuple(dict.fromkeys(asked))
    return found | {
        lead.scene.offer.id: campaign.hands_of(lead) for lead in campaign.leads if lead.scene.offer
    }


def to_move(campaign: Campaign, contest: Contest) -> tuple[str, ...]:
    return tuple(dict.fromkeys(hand for side in contest.awaited for hand in campaign.hands_of_side(side)))


def to_remind(campaign: Campaign, item: int) -> tuple[str, ...]:
    """Members who are away are left alone, and nobody has to go on with a halted Contest."""
    going = by_id(campaign.contests, item)
    if going and going.halted_by is not None:
        return ()
    return tuple(member for member in awaited(campaign).get(item, ()) if member not in campaign.away)

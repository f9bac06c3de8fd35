"""Leaving the cast: retiring, and keeping everyone's colour when a Lead goes."""

from dataclasses import replace

from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core.refusal import Refusal


def set_retired(campaign: Campaign, lead: Lead, *, retired: bool) -> tuple[Campaign, Lead]:
    """Retires a character or brings it back. The caller puts the changed sheet into the campaign."""
    if not retired:
        return campaign, replace(lead, retired=False)
    is_contesting = any(lead.id in each.leads and each.id in campaign.waiting for each in campaign.conflicts)
    if is_contesting or lead.scene.offer or any(request.lead == lead.id for request in campaign.requests):
        raise Refusal(
            f"{lead.name} is in a Contest, a Test, a request or a step-back offer. Finish it or call it off "
            "first; /pending has the link."
        )
    using = tuple(pair for pair in campaign.using if pair[1] != lead.id)
    return replace(campaign, using=using), replace(lead, retired=True, walk=None)


def keep_colours(before: Campaign, after: Campaign) -> Campaign:
    """Notes the order of the cast when a Lead is deleted or made a Feature, so that no colour shifts."""
    if before.leads is after.leads or before.episode.id != after.episode.id:
        return after
    was = before.colour_order
    return after if after.colour_order[: len(was)] == was else replace(after, cast_order=was)

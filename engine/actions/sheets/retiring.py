"""Leaving the cast: retiring, and keeping everyone's colour when a Lead goes."""

from dataclasses import replace

from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id
from engine.core.refusal import Refusal


def set_retired(campaign: Campaign, lead: Lead, *, retired: bool) -> tuple[Campaign, Lead]:
    """Retires a character or brings it back. The caller puts the changed sheet into the campaign."""
    if not retired:
        return campaign, replace(lead, retired=False)
    require_free_to_retire(campaign, lead)
    using = tuple(pair for pair in campaign.using if pair[1] != lead.id)
    return replace(campaign, using=using), replace(lead, retired=True, walk=None)


def require_free_to_retire(campaign: Campaign, lead: Lead) -> None:
    is_contesting = any(lead.id in each.leads and each.id in campaign.waiting for each in campaign.conflicts)
    if is_contesting or lead.scene.offer or any(request.lead == lead.id for request in campaign.requests):
        raise Refusal(
            f"{lead.name} is part of something that still waits. Finish it or call it off first; "
            "/pending has the link."
        )


def keep_colours(before: Campaign, after: Campaign) -> Campaign:
    """Stores the cast's order when a Lead is deleted or made a Feature, so the others keep their colours."""
    if before.leads is after.leads or before.episode.id != after.episode.id:
        return after
    order = list(dict.fromkeys((*before.colour_order, *after.colour_order)))
    # The newest Lead's colour is free again once it is deleted.
    while order and not by_id(after.leads, order[-1]) and order[-1] not in before.cast_order:
        order.pop()
    is_as_listed = order == [lead.id for lead in after.leads if not lead.feature]
    if is_as_listed:
        return replace(after, cast_order=()) if after.cast_order else after
    return after if tuple(order) == after.colour_order else replace(after, cast_order=tuple(order))

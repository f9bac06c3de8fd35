"""Paying for a pool: its Plot Points, its challenge, and the uses of its Resources."""

from dataclasses import replace

from engine.actions.growth.drives import apply_challenge
from engine.actions.outcome import put_leads
from engine.actions.play import plot
from engine.actions.play.pools import RollContext
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.core.traits import RESOURCE_USES, RESOURCES
from engine.smallville.pools import Pick, Pool, Source


def pay_for_pool(stance: RollContext, pool: Pool) -> Campaign:
    """Pays a pool's Plot Points, challenges its Drive and marks its Resources as used."""
    _require_legal(stance, pool)
    campaign, lead = stance.campaign, stance.lead
    if lead is None:
        return campaign
    if pool.challenge and all(pool.challenge.id != each.id for each in stance.challenged):
        campaign = put_leads(campaign, apply_challenge(campaign, lead, lead.trait(pool.challenge.name)))
    for pick in pool.picks:
        if pick.is_resource:
            campaign = _use_resource(campaign, pick.owner or lead.id, pick)
        if pick.source in (Source.DETAIL, Source.THEIR_DETAIL, Source.GAINED):
            campaign = _note_rolled(campaign, campaign.lead(lead.id), pick.name)
    for pick in stance.price(pool):
        if pick.source is Source.BORROWED:
            campaign = plot.transfer_plot(campaign, lead.id, pick.owner, 1)
            continue
        campaign = plot.charge_plot(campaign, lead.id, 1, stance.contest.id if stance.contest else None)
        if pick.source is Source.THEIR_DETAIL:
            paid_for = campaign.lead(lead.id).with_detail(pick.name, pick.die)
            campaign = put_leads(campaign, paid_for.holding_in(stance.scene_venue, pick.name))
    return campaign


def _note_rolled(campaign: Campaign, roller: Lead, name: str) -> Campaign:
    """Marks a Useful Detail or gained Trait as rolled, on its holder's sheet.

    The roll then counts as a later change to that sheet, so a player cannot undo the purchase after using it.
    """
    for holder in (roller, *campaign.leads):
        if names.find(holder.details, name) or names.find(holder.gained, name):
            is_new = name not in holder.rolled_in_scene
            noted = replace(holder, rolled_in_scene=(*holder.rolled_in_scene, name))
            return put_leads(campaign, noted) if is_new else campaign
    return campaign


def _require_legal(stance: RollContext, pool: Pool) -> None:
    dice, resources = stance.dice(pool)
    limits.check_count(len(dice) + sum(map(len, resources)), limits.DICE, "dice in a roll")
    for pick in pool.picks:
        if not pick.count:
            raise Refusal(
                f"{pick.name} has been used twice, and is spent until the next episode. Roll without it."
            )
    if not (dice or resources):
        raise Refusal("There are no dice in that pool. Pick a Trait or two first.")
    if pool.limit and not pool.limit.can_be_tripled:
        raise Refusal(f"{pool.limit.name} is a Resource, which is rolled apart. Triple another Trait.")
    if pool.limit and pool.limit.identity in stance.tripled(replace(pool, limit=None)):
        raise Refusal(f"{pool.limit.name} is challenged, and so tripled already. Triple another Trait.")
    price = [pick.name for pick in stance.price(pool)]
    if stance.lead and not plot.can_pay(stance.lead, len(price)):
        raise Refusal(
            f"That pool costs a Plot Point for {'each of ' if price[1:] else ''}{names.join(price)}, "
            f"and {stance.lead.name} has {stance.lead.plot}. Leave something out."
        )


def _use_resource(campaign: Campaign, owner: int, pick: Pick) -> Campaign:
    uses = RESOURCE_USES - pick.count + 1
    if pick.source is Source.GAINED:
        lead = campaign.lead(owner)
        gained = tuple(replace(each, uses=uses) if each.id == pick.id else each for each in lead.gained)
        return put_leads(campaign, replace(lead, gained=gained))
    for lead in campaign.leads if campaign.settings.by_the_book else [campaign.lead(owner)]:
        if (listed := lead.find(pick.name)) and listed.kind in RESOURCES:
            campaign = put_leads(campaign, lead.changing(listed, replace(listed, uses=uses)))
    return campaign

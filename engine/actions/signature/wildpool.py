"""Opening and closing the Wild Pool. Draws are requests."""

from dataclasses import replace

from engine.actions.access import Actor, require_gm
from engine.actions.outcome import Outcome, put_leads
from engine.actions.play.paying import pays_from_pool
from engine.actions.signature.requests import end_requests
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign
from engine.core.refusal import Refusal
from engine.signature.points import Currency, split_evenly


def has_pool_share(campaign: Campaign, lead: Lead, currency: Currency) -> bool:
    return pays_from_pool(campaign, lead) and lead.may_use(currency)


def sweep_into_pool(campaign: Campaign) -> Campaign:
    """Moves every point that a Lead could spend into the Wild Pool, if it is open."""
    for currency in Currency:
        for lead in campaign.leads:
            if lead.purse[currency] and has_pool_share(campaign, lead, currency):
                emptied = replace(lead, purse=lead.purse.holding(currency, 0))
                campaign = add_to_pool(campaign, emptied, currency, lead.purse[currency])
    return campaign


def add_to_pool(campaign: Campaign, lead: Lead, currency: Currency, points: int) -> Campaign:
    """Adds points to the Wild Pool in a Lead's name, or takes them out if `points` is negative."""
    if currency is Currency.HEART and lead.hearts_pooled is not None:
        lead = replace(lead, hearts_pooled=max(0, lead.hearts_pooled + points))
    return replace(put_leads(campaign, lead), pool=campaign.pool.plus(currency, points, "The Wild Pool"))


def open_pool(campaign: Campaign, actor: Actor) -> Outcome[None]:
    campaign.settings.require(Game.SIGNATURE)
    require_gm(campaign, actor, "open the Wild Pool")
    if campaign.pool_open:
        raise Refusal("The Wild Pool is already open. /wildpool status shows it.")
    if not campaign.cast:
        raise Refusal("There are no Leads yet, so there are no points to pool. Start with /lead create.")
    if campaign.settings.hearts:
        campaign = put_leads(campaign, *(replace(lead, hearts_pooled=0) for lead in campaign.leads))
    return Outcome(sweep_into_pool(replace(campaign, pool_open=True)), None)


def close_pool(campaign: Campaign, actor: Actor) -> Outcome[None]:
    """Closes the Wild Pool and shares it out. Points that nobody can take stay until it reopens."""
    campaign.settings.require(Game.SIGNATURE)
    require_gm(campaign, actor, "close the Wild Pool")
    if not campaign.pool_open:
        raise Refusal("The Wild Pool is not open. /wildpool open opens it.")
    draws = [request for request in campaign.requests if request.complication is None]
    campaign, decisions = end_requests(campaign, draws, "The Wild Pool was closed.")
    for currency in Currency:
        campaign = _pay_out(campaign, currency, _compute_shares(campaign, currency))
    return Outcome(replace(campaign, pool_open=False), None, decisions=decisions)


def take_hearts_back(campaign: Campaign, lead: Lead) -> Campaign:
    """Gives a falling hero their share of the pool's Heart Points, but never more than they put in."""
    share = _compute_shares(campaign, Currency.HEART).get(lead.id, 0)
    if lead.hearts_pooled is not None:
        share = min(share, lead.hearts_pooled)
    return _pay_out(put_leads(campaign, replace(lead, hearts_pooled=0)), Currency.HEART, {lead.id: share})


def _compute_shares(campaign: Campaign, currency: Currency) -> dict[int, int]:
    able = [lead for lead in campaign.leads if has_pool_share(campaign, lead, currency)]
    takers = [lead for lead in able if currency in campaign.settings.currencies(lead.side)] or able
    if not takers:
        return {}
    return dict(
        zip((lead.id for lead in takers), split_evenly(campaign.pool[currency], len(takers)), strict=True)
    )


def _pay_out(campaign: Campaign, currency: Currency, owed: dict[int, int]) -> Campaign:
    takers = (lead for lead in campaign.leads if owed.get(lead.id))
    paid = (replace(lead, purse=lead.purse.plus(currency, owed[lead.id], lead.name)) for lead in takers)
    pool = campaign.pool.plus(currency, -sum(owed.values()), "The Wild Pool")
    return replace(put_leads(campaign, *paid), pool=pool)

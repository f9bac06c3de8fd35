"""Paying Wild or Heart Points, from a Lead's own or from the Wild Pool, and the bonus that they buy."""

from dataclasses import replace

from engine.actions.outcome import put_leads
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core.refusal import Refusal
from engine.signature.points import Currency, Side, raise_bonus


def pays_from_pool(campaign: Campaign, lead: Lead) -> bool:
    return campaign.pool_open and not (lead.feature or lead.retired)


def require_hero(campaign: Campaign, lead: Lead) -> None:
    if not campaign.settings.hearts:
        raise Refusal(
            "This campaign does not use Heart Points. A GM can set heart_points with /campaign settings."
        )
    if lead.side is Side.VILLAIN:
        raise Refusal(f"{lead.name} is a villain, and Heart Points are for heroes. Use Wild Points.")


def pay_points(campaign: Campaign, lead: Lead, currency: Currency, points: int) -> Campaign:
    purse = campaign.pool if pays_from_pool(campaign, lead) else lead.purse
    if currency is Currency.HEART:
        require_hero(campaign, lead)
        if not lead.heroic:
            raise Refusal(
                f"{lead.name} is not heroic at present, so their Heart Points are frozen. "
                "A GM can change that with /heart standing."
            )
    elif currency not in campaign.settings.currencies(lead.side) and not purse.wild:
        raise Refusal(
            "Heroes here have Heart Points instead of Wild Points. Use /heart spend, or set kind to heart."
        )
    if pays_from_pool(campaign, lead):
        return replace(campaign, pool=campaign.pool.plus(currency, -points, "The Wild Pool"))
    return put_leads(campaign, replace(lead, purse=lead.purse.plus(currency, -points, lead.name)))


def buy_bonus(campaign: Campaign, lead: Lead, currency: Currency, points: int, cap: int) -> Campaign:
    campaign, bonus_id = pay_points(campaign, lead, currency, points).take_id()
    bonus = raise_bonus(lead.bonus, points, cap, lead.name)
    return put_leads(campaign, replace(campaign.lead(lead.id), bonus=bonus, bonus_id=bonus_id))

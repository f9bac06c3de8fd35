"""Spending and giving Wild and Heart Points."""

from dataclasses import replace

from engine.actions.access import Actor, LeadRef, get_lead_to_change, require_gm
from engine.actions.outcome import Outcome, commit_lead
from engine.actions.play import paying
from engine.actions.signature.wildpool import add_to_pool, has_pool_share, sweep_into_pool, take_hearts_back
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign
from engine.core import limits
from engine.core.refusal import Refusal
from engine.signature.points import POOL_BONUS, Currency, Side


def spend_points(
    campaign: Campaign, actor: Actor, ref: LeadRef, currency: Currency, points: int
) -> Outcome[Lead]:
    lead = get_lead_to_change(campaign, actor, ref, Game.SIGNATURE)
    limits.check_range(points, 1, limits.NUMBER, "The points to spend")
    if currency is Currency.HEART:
        paying.require_hero(campaign, lead)
    if paying.pays_from_pool(campaign, lead):
        raise Refusal("While the Wild Pool is open nobody spends alone. Ask the table with /wildpool draw.")
    campaign = paying.buy_bonus(campaign, lead, currency, points, campaign.settings.max_bonus)
    return Outcome(campaign, campaign.lead(lead.id)).about(lead)


def count_spendable(campaign: Campaign, lead: Lead) -> dict[Currency, int]:
    """Counts each kind of point that a character could pay with now, from their own or the Wild Pool's."""
    purse = campaign.pool if paying.pays_from_pool(campaign, lead) else lead.purse
    kinds = Currency if campaign.settings.hearts else [Currency.WILD]
    return {kind: purse[kind] for kind in kinds if purse[kind] and lead.may_use(kind)}


def list_purchases(campaign: Campaign, lead: Lead) -> list[tuple[Currency, int]]:
    """Lists each kind and number of points that a character could now add to their held bonus."""
    cap = POOL_BONUS if paying.pays_from_pool(campaign, lead) else campaign.settings.max_bonus
    able = count_spendable(campaign, lead).items()
    return [(kind, count) for kind, has in able for count in range(1, min(has, cap - lead.bonus) + 1)]


def give_points(
    campaign: Campaign, actor: Actor, ref: LeadRef, currency: Currency, points: int
) -> Outcome[Lead]:
    """Gives or takes a Lead's points. With the Wild Pool open, they go to it or come from it."""
    lead = get_receiver(campaign, actor, ref, Game.SIGNATURE, points)
    if currency is Currency.HEART:
        paying.require_hero(campaign, lead)
    if has_pool_share(campaign, lead, currency):
        return Outcome(add_to_pool(campaign, lead, currency, points), lead).about(lead)
    return commit_lead(campaign, replace(lead, purse=lead.purse.plus(currency, points, lead.name)))


def mark_used(campaign: Campaign, actor: Actor, ref: LeadRef, bonus_id: int | None = None) -> Outcome[Lead]:
    lead = get_lead_to_change(campaign, actor, ref, Game.SIGNATURE)
    if not lead.bonus:
        raise Refusal(f"{lead.name} holds no bonus now: it has been used already, or none was bought.")
    if bonus_id not in (None, lead.bonus_id):
        raise Refusal(f"{lead.name}'s bonus has changed since, and is +{lead.bonus}. /wild used clears it.")
    return commit_lead(campaign, replace(lead, bonus=0))


def set_standing(campaign: Campaign, actor: Actor, ref: LeadRef, *, heroic: bool) -> Outcome[Lead]:
    require_gm(campaign, actor, "say who is heroic")
    lead = get_lead_to_change(campaign, actor, ref, Game.SIGNATURE)
    paying.require_hero(campaign, lead)
    if not heroic and has_pool_share(campaign, lead, Currency.HEART):
        campaign = take_hearts_back(campaign, lead)
    campaign = sweep_into_pool(commit_lead(campaign, replace(campaign.lead(lead.id), heroic=heroic)).campaign)
    return Outcome(campaign, campaign.lead(lead.id)).about(lead)


def get_receiver(campaign: Campaign, actor: Actor, ref: LeadRef, game: Game, points: int) -> Lead:
    campaign.settings.require(game)
    require_gm(campaign, actor, "give or take points")
    if not limits.check_range(points, -limits.NUMBER, limits.NUMBER, "The points to give"):
        raise Refusal("Giving 0 points changes nothing. Give a positive number, or a negative one to take.")
    return get_lead_to_change(campaign, actor, ref)


def list_fallen(campaign: Campaign) -> list[Lead]:
    """Lists the heroes whose Heart Points are frozen."""
    heroes = (lead for lead in campaign.active if lead.side is Side.HERO and campaign.settings.hearts)
    return [lead for lead in heroes if not lead.heroic]

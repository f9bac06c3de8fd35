"""Wild and Heart Points, on a sheet or in the Wild Pool, and the bonus that they buy."""

from dataclasses import dataclass, replace

from engine.actions.access import Actor, LeadRef, get_lead_to_change, require_gm
from engine.actions.outcome import Outcome, commit_lead, put_leads
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign
from engine.core import limits
from engine.core.refusal import Refusal
from engine.signature.points import POOL_BONUS, Currency, Side, raise_bonus


@dataclass(frozen=True, slots=True)
class PointsMoved:
    """The report of Wild or Heart Points that a Lead spent, got or, if `points` is negative, lost."""

    lead: Lead
    currency: Currency
    points: int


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
    require_gm(campaign, actor, "open the Wild Pool", Game.SIGNATURE)
    if campaign.pool_open:
        raise Refusal("The Wild Pool is already open. /wildpool status shows it.")
    if not campaign.cast:
        raise Refusal("There are no Leads yet, so there are no points to pool. Start with /lead create.")
    if campaign.settings.hearts:
        campaign = put_leads(campaign, *(replace(lead, hearts_pooled=0) for lead in campaign.leads))
    return Outcome(sweep_into_pool(replace(campaign, pool_open=True)), None)


def share_out_pool(campaign: Campaign) -> Campaign:
    """Closes the Wild Pool and shares it out. Points that nobody can take stay until it reopens."""
    for currency in Currency:
        campaign = _pay_out(campaign, currency, _compute_shares(campaign, currency))
    return replace(campaign, pool_open=False)


def take_hearts_back(campaign: Campaign, lead: Lead) -> Campaign:
    """Gives a falling hero their share of the pool's Heart Points, but never more than they put in."""
    share = _compute_shares(campaign, Currency.HEART).get(lead.id, 0)
    if lead.hearts_pooled is not None:
        share = min(share, lead.hearts_pooled)
    return _pay_out(put_leads(campaign, replace(lead, hearts_pooled=0)), Currency.HEART, {lead.id: share})


def _compute_shares(campaign: Campaign, currency: Currency) -> dict[int, int]:
    able = [lead for lead in campaign.leads if has_pool_share(campaign, lead, currency)]
    takers = [lead for lead in able if currency in campaign.settings.currencies(lead.side)] or able
    each, spare = divmod(campaign.pool[currency], len(takers) or 1)
    # The first few take what is left over.
    return {lead.id: each + (at < spare) for at, lead in enumerate(takers)}


def _pay_out(campaign: Campaign, currency: Currency, owed: dict[int, int]) -> Campaign:
    takers = (lead for lead in campaign.leads if owed.get(lead.id))
    paid = (replace(lead, purse=lead.purse.plus(currency, owed[lead.id], lead.name)) for lead in takers)
    pool = campaign.pool.plus(currency, -sum(owed.values()), "The Wild Pool")
    return replace(put_leads(campaign, *paid), pool=pool)


def spend_points(
    campaign: Campaign, actor: Actor, ref: LeadRef, currency: Currency, points: int
) -> Outcome[PointsMoved]:
    lead = get_lead_to_change(campaign, actor, ref, Game.SIGNATURE)
    limits.check_range(points, 1, limits.NUMBER, "The points to spend")
    if currency is Currency.HEART:
        require_hero(campaign, lead)
    if pays_from_pool(campaign, lead):
        raise Refusal("Your points are in the Wild Pool. Ask the other Players for some with /wildpool draw.")
    campaign = buy_bonus(campaign, lead, currency, points, campaign.settings.max_bonus)
    return Outcome(campaign, PointsMoved(campaign.lead(lead.id), currency, points)).about(lead)


def count_spendable(campaign: Campaign, lead: Lead) -> dict[Currency, int]:
    """Counts each kind of point that a character could pay with now, from their own or the Wild Pool's."""
    purse = campaign.pool if pays_from_pool(campaign, lead) else lead.purse
    kinds = Currency if campaign.settings.hearts else [Currency.WILD]
    return {kind: purse[kind] for kind in kinds if purse[kind] and lead.may_use(kind)}


def list_purchases(campaign: Campaign, lead: Lead) -> list[tuple[Currency, int]]:
    """Lists each kind and number of points that a character could now add to their held bonus."""
    cap = POOL_BONUS if pays_from_pool(campaign, lead) else campaign.settings.max_bonus
    able = count_spendable(campaign, lead).items()
    return [(kind, count) for kind, has in able for count in range(1, min(has, cap - lead.bonus) + 1)]


def give_points(
    campaign: Campaign, actor: Actor, ref: LeadRef, currency: Currency, points: int
) -> Outcome[PointsMoved]:
    """Gives or takes a Lead's points. With the Wild Pool open, they go to it or come from it."""
    lead = get_receiver(campaign, actor, ref, Game.SIGNATURE, points)
    if currency is Currency.HEART:
        require_hero(campaign, lead)
    if has_pool_share(campaign, lead, currency):
        campaign = add_to_pool(campaign, lead, currency, points)
    else:
        campaign = put_leads(campaign, replace(lead, purse=lead.purse.plus(currency, points, lead.name)))
    return Outcome(campaign, PointsMoved(lead, currency, points)).about(lead)


def mark_used(campaign: Campaign, actor: Actor, ref: LeadRef, bonus_id: int | None = None) -> Outcome[Lead]:
    lead = get_lead_to_change(campaign, actor, ref, Game.SIGNATURE)
    if not lead.bonus:
        raise Refusal(f"{lead.name} has no bonus left to use.")
    if bonus_id not in (None, lead.bonus_id):
        raise Refusal(f"That button was for an earlier bonus. To use the +{lead.bonus}, type /wild used.")
    return commit_lead(campaign, replace(lead, bonus=0))


def set_standing(campaign: Campaign, actor: Actor, ref: LeadRef, *, heroic: bool) -> Outcome[Lead]:
    require_gm(campaign, actor, "say who is heroic")
    lead = get_lead_to_change(campaign, actor, ref, Game.SIGNATURE)
    require_hero(campaign, lead)
    if not heroic and has_pool_share(campaign, lead, Currency.HEART):
        campaign = take_hearts_back(campaign, lead)
    campaign = sweep_into_pool(commit_lead(campaign, replace(campaign.lead(lead.id), heroic=heroic)).campaign)
    return Outcome(campaign, campaign.lead(lead.id)).about(lead)


def get_receiver(campaign: Campaign, actor: Actor, ref: LeadRef, game: Game, points: int) -> Lead:
    require_gm(campaign, actor, "give or take points", game)
    if not limits.check_range(points, -limits.NUMBER, limits.NUMBER, "The points to give"):
        raise Refusal("Giving 0 points changes nothing. Give a positive number, or a negative one to take.")
    return get_lead_to_change(campaign, actor, ref)


def list_fallen(campaign: Campaign) -> list[Lead]:
    """Lists the heroes whose Heart Points are frozen."""
    heroes = (lead for lead in campaign.active if lead.side is Side.HERO and campaign.settings.hearts)
    return [lead for lead in heroes if not lead.heroic]


def pays_from_pool(campaign: Campaign, lead: Lead) -> bool:
    return campaign.pool_open and not (lead.feature or lead.retired)


def require_hero(campaign: Campaign, lead: Lead) -> None:
    if not campaign.settings.hearts:
        raise Refusal("This campaign does not use Heart Points. A GM can turn them on in /campaign settings.")
    if lead.side is Side.VILLAIN:
        raise Refusal(f"{lead.name} is a villain, and Heart Points are for heroes. Use Wild Points.")


def pay_points(campaign: Campaign, lead: Lead, currency: Currency, points: int) -> Campaign:
    purse = campaign.pool if pays_from_pool(campaign, lead) else lead.purse
    if currency is Currency.HEART:
        require_hero(campaign, lead)
        if not lead.heroic:
            remedy = "A GM can change that with /heart standing."
            raise Refusal(f"{lead.name} is not heroic, so their Heart Points are frozen. {remedy}")
    elif currency not in campaign.settings.currencies(lead.side) and not purse.wild:
        remedy = "Try again with kind:heart." if pays_from_pool(campaign, lead) else "Try /heart spend."
        raise Refusal(f"Heroes here have Heart Points instead of Wild Points. {remedy}")
    if pays_from_pool(campaign, lead):
        return replace(campaign, pool=campaign.pool.plus(currency, -points, "The Wild Pool"))
    return put_leads(campaign, replace(lead, purse=lead.purse.plus(currency, -points, lead.name)))


def buy_bonus(campaign: Campaign, lead: Lead, currency: Currency, points: int, cap: int) -> Campaign:
    campaign, bonus_id = pay_points(campaign, lead, currency, points).take_id()
    bonus = raise_bonus(lead.bonus, points, cap, lead.name)
    return put_leads(campaign, replace(campaign.lead(lead.id), bonus=bonus, bonus_id=bonus_id))

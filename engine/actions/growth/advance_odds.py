"""The advances that a Lead could try for in a Tag Scene, and the chance of each."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from engine.actions.access import Actor, LeadRef, get_lead_to_view
from engine.actions.growth.advancing import build_player_pool, can_gain, explain_nothing_to_try, may_try
from engine.campaign.lead import Lead
from engine.campaign.settings import Game, Settings
from engine.campaign.state import Campaign
from engine.core import limits
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Trait
from engine.smallville import advancement
from engine.smallville.advancement import Advance
from engine.smallville.odds import compute_advance_chance

WithDie = tuple[tuple[Die, Fraction], ...]


@dataclass(frozen=True, slots=True)
class AdvanceOdds:
    """An advance that a Lead could roll for, and the chance of winning it. A new Trait has no name yet.

    Leaving a challenged Relationship adds its die to the roll. `with_die` pairs each such die with the chance
    that the Lead would then have.
    """

    advance: Advance
    chance: Fraction
    with_die: WithDie = ()


def get_advance_odds(campaign: Campaign, actor: Actor, ref: LeadRef) -> tuple[Lead, list[AdvanceOdds]]:
    campaign.settings.require(Game.SMALLVILLE)
    lead = get_lead_to_view(campaign, actor, ref)
    found = list_legal_advances(campaign.settings, lead)
    if not found and list_open_advances(campaign.settings, lead):
        raise Refusal(explain_nothing_to_try(lead))
    if not found:
        raise Refusal(f"{lead.name} has nothing left to try for in this episode. /episode start renews that.")
    return lead, found


def list_legal_advances(settings: Settings, lead: Lead) -> list[AdvanceOdds]:
    """Lists each legal advance with its odds: step-ups in sheet order, then new Traits."""
    extra = sorted({drive.die for drive in list_leavable(lead)})

    # Cached, since most Traits on a sheet would roll the same dice as another.
    @cache
    def chances(dice: tuple[Die, ...], theirs: tuple[Die, ...]) -> tuple[Fraction, WithDie]:
        return compute_advance_chance(dice, theirs), tuple(
            (die, compute_advance_chance([*dice, die], theirs)) for die in extra
        )

    found = []
    for advance in list_open_advances(settings, lead):
        dice = tuple(die for _, die in build_player_pool(settings, lead, advance))
        if dice or extra or can_gain(settings, lead, advance):
            found.append(AdvanceOdds(advance, *chances(dice, advance.watchtower)))
    return found


def list_leavable(lead: Lead) -> list[Trait]:
    """Lists the challenged Relationships that a Lead can leave at their lower die, to gain a Growth die."""
    return [drive for drive in lead.challenged if drive.kind is Kind.RELATIONSHIP and not drive.shutdown]


def list_open_advances(settings: Settings, lead: Lead) -> list[Advance]:
    """Lists the advances that a Lead's sheet and remaining attempts allow, even with no dice to roll."""
    advances = []
    if may_try(settings, lead, new=False):
        advances += [
            advancement.plan_step_up(trait) for trait in lead.traits if advancement.can_advance(trait)
        ]
    if may_try(settings, lead, new=True) and len(lead.traits) < limits.TRAITS:
        advances += [advancement.plan_new_trait(kind, "") for kind in advancement.SECOND_DIE]
        advances += [
            advancement.plan_new_trait(Kind.ABILITY, "", h.name) for h in lead.of_kind(Kind.HERITAGE)
        ]
    return advances

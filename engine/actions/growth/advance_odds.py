"""What a Lead could try for, and the chance of each."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from engine.actions.access import Actor, LeadRef, named_lead
from engine.actions.growth.advancing import can_gain, may_try, nothing_to_try_with, player_pool
from engine.campaign.lead import Lead
from engine.campaign.settings import Game, Settings
from engine.campaign.state import Campaign
from engine.core import limits
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Trait
from engine.smallville import advancement
from engine.smallville.advancement import Advance
from engine.smallville.odds import chance

WithDie = tuple[tuple[Die, Fraction], ...]


@dataclass(frozen=True, slots=True)
class AdvanceOdds:
    """A new Trait has no name yet. `with_die` is the chance with each die that leaving would add."""

    advance: Advance
    chance: Fraction
    with_die: WithDie = ()


def odds(campaign: Campaign, actor: Actor, ref: LeadRef) -> tuple[Lead, list[AdvanceOdds]]:
    campaign.settings.require(Game.SMALLVILLE)
    lead = named_lead(campaign, actor, ref)
    found = legal_advances(campaign.settings, lead)
    if not found and open_advances(campaign.settings, lead):
        raise Refusal(nothing_to_try_with(lead))
    if not found:
        raise Refusal(f"{lead.name} has nothing left to try for in this episode. /episode start renews that.")
    return lead, found


def legal_advances(settings: Settings, lead: Lead) -> list[AdvanceOdds]:
    """Every legal advance: the step-ups in sheet order, then the kinds of new Trait."""
    extra = sorted({drive.die for drive in leavable(lead)})

    # Most Traits on a sheet share their dice with another.
    @cache
    def chances(dice: tuple[Die, ...], theirs: tuple[Die, ...]) -> tuple[Fraction, WithDie]:
        return chance(dice, theirs), tuple((die, chance([*dice, die], theirs)) for die in extra)

    found = []
    for advance in open_advances(settings, lead):
        dice = tuple(die for _, die in player_pool(settings, lead, advance))
        if dice or extra or can_gain(settings, lead, advance):
            found.append(AdvanceOdds(advance, *chances(dice, advance.watchtower)))
    return found


def leavable(lead: Lead) -> list[Trait]:
    """The challenged Relationships, each of which adds its die to the Growth Pool if left."""
    return [drive for drive in lead.challenged if drive.kind is Kind.RELATIONSHIP and not drive.shutdown]


def open_advances(settings: Settings, lead: Lead) -> list[Advance]:
    """What the sheet and the attempts left allow, whether or not the Lead has dice for it."""
    advances = []
    if may_try(settings, lead, new=False):
        advances += [advancement.step_up(trait) for trait in lead.traits if advancement.can_advance(trait)]
    if may_try(settings, lead, new=True) and len(lead.traits) < limits.TRAITS:
        advances += [advancement.new_trait(kind, "") for kind in advancement.SECOND_DIE]
        advances += [advancement.new_trait(Kind.ABILITY, "", h.name) for h in lead.of_kind(Kind.HERITAGE)]
    return advances

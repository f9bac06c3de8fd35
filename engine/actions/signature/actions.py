"""Trying Luck, and taking an action."""

from dataclasses import dataclass, replace

from engine.actions.access import Actor, LeadRef, find_lead_to_change, get_lead_to_change
from engine.actions.outcome import Outcome, put_leads
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign
from engine.core import limits, names
from engine.core.dice import Face, Roller
from engine.core.refusal import Refusal
from engine.core.traits import LUCK
from engine.signature.luck import Luck, Method, resolve_luck
from engine.signature.successes import Action, Strength, Tech, compute_strength


@dataclass(frozen=True, slots=True)
class ActionRequest:
    """The options of /action, as typed.

    `chance` is the Difficulty for Luck, or None if Luck plays no part.
    """

    trait: str
    against: int | None = None
    opponent: str | None = None
    opposing_trait: str | None = None
    modifier: int = 0
    tech: Tech | None = None
    chance: int | None = None
    method: Method = Method.COIN


@dataclass(frozen=True, slots=True)
class ActionTaken:
    lead: Lead | None
    opponent: Lead | None
    action: Action


def try_luck(
    campaign: Campaign, actor: Actor, ref: LeadRef, difficulty: int, method: Method, roll: Roller
) -> Outcome[tuple[Lead, Luck]]:
    lead = get_lead_to_change(campaign, actor, ref, Game.SIGNATURE)
    luck = _test_luck(lead, difficulty, method, roll)
    return Outcome(campaign, (lead, luck), _list_flips(luck)).about(lead)


def act(
    campaign: Campaign, actor: Actor, ref: LeadRef, declared: ActionRequest, roll: Roller
) -> Outcome[ActionTaken]:
    campaign.settings.require(Game.SIGNATURE)
    lead = _find_acting_lead(campaign, actor, ref)
    number = _read_successes(lead, declared.trait)
    ours = number or _get_strength(campaign, get_lead_to_change(campaign, actor, ref), declared.trait)
    opponent, theirs = _read_opposition(campaign, declared)
    limits.check_range(declared.modifier, -limits.NUMBER, limits.NUMBER, "A Modifier")
    luck = None
    if declared.chance is not None:
        luck = _test_luck(get_lead_to_change(campaign, actor, ref), declared.chance, declared.method, roll)
    ours = replace(ours, doubled=declared.tech is Tech.OURS)
    action = Action(ours, theirs, declared.modifier, lead.bonus if lead else 0, luck)
    if lead and lead.bonus:
        campaign = put_leads(campaign, replace(lead, bonus=0))
    return Outcome(campaign, ActionTaken(lead, opponent, action), _list_flips(luck)).about(lead, opponent)


def _find_acting_lead(campaign: Campaign, actor: Actor, ref: LeadRef) -> Lead | None:
    """Finds the Lead who takes an action, or None if the caller has none to use.

    A caller with several Leads must say which if any holds a bonus, so that the bonus is not skipped.
    """
    holding = any(lead.bonus for lead in campaign.leads if lead.player == actor.id)
    return get_lead_to_change(campaign, actor, ref) if holding else find_lead_to_change(campaign, actor, ref)


def _read_opposition(campaign: Campaign, declared: ActionRequest) -> tuple[Lead | None, Strength | None]:
    doubled = declared.tech is Tech.THEIRS
    if declared.opponent is None and declared.opposing_trait is None:
        if declared.against is not None:
            return None, Strength(
                limits.check_range(declared.against, 0, limits.NUMBER, "against"), doubled=doubled
            )
        if doubled:
            raise Refusal("Their technology has nothing to double. Give against, or an opponent and Trait.")
        return None, None
    if declared.against is not None:
        raise Refusal("Give the opposition once: a number in against, or an opponent and opposing_trait.")
    if declared.opponent is None or declared.opposing_trait is None:
        raise Refusal("opponent and opposing_trait go together: name the character, then their Trait.")
    opponent = campaign.lead(declared.opponent)
    theirs = _read_successes(opponent, declared.opposing_trait) or _get_strength(
        campaign, opponent, declared.opposing_trait
    )
    return opponent, replace(theirs, doubled=doubled)


def _read_successes(lead: Lead | None, typed: str) -> Strength | None:
    """Reads a typed number as Successes that the table rolled itself, unless a Trait has that name."""
    digits = names.key(typed)
    if (lead and lead.find(typed)) or not (digits.isascii() and digits.isdigit() and len(digits) < 10):
        return None
    return Strength(limits.check_range(int(digits), 0, limits.NUMBER, "A number of Successes"))


def _get_strength(campaign: Campaign, lead: Lead, name: str) -> Strength:
    return compute_strength(lead.trait(name), lead.side, campaign.settings.heart_points)


def _test_luck(lead: Lead, difficulty: int, method: Method, roll: Roller) -> Luck:
    trait = next((trait for trait in lead.traits if trait.mark in LUCK), None)
    if trait is None:
        raise Refusal(
            f"{lead.name} has no Luck Trait. Use /trait add or /trait edit to mark a Signature Trait "
            "as good luck, bad luck or interesting luck."
        )
    return resolve_luck(trait, difficulty, method, roll)


def _list_flips(luck: Luck | None) -> tuple[Face, ...]:
    return (luck.flip,) if luck and luck.flip else ()

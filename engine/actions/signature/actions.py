"""Trying Luck, and taking an action."""

from dataclasses import dataclass, replace

from engine.actions.access import Actor, LeadRef, acting_lead, optional_lead
from engine.actions.outcome import Outcome, put
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign
from engine.core import limits, names
from engine.core.dice import Face, Roller
from engine.core.refusal import Refusal
from engine.core.traits import LUCK
from engine.signature.luck import Luck, Method, luck_of
from engine.signature.successes import Action, Strength, Tech, strength_of


@dataclass(frozen=True, slots=True)
class Declared:
    """An action as typed. `chance` is Luck's Difficulty, if chance plays a part."""

    trait: str
    against: int | None = None
    opponent: str | None = None
    opposing_trait: str | None = None
    modifier: int = 0
    tech: Tech | None = None
    chance: int | None = None
    method: Method = Method.COIN


@dataclass(frozen=True, slots=True)
class Acted:
    lead: Lead | None
    opponent: Lead | None
    action: Action


def try_luck(
    campaign: Campaign, actor: Actor, ref: LeadRef, difficulty: int, method: Method, roll: Roller
) -> Outcome[tuple[Lead, Luck]]:
    lead = acting_lead(campaign, actor, ref, Game.SIGNATURE)
    luck = _luck(lead, difficulty, method, roll)
    return Outcome(campaign, (lead, luck), _flips(luck)).about(lead)


def act(campaign: Campaign, actor: Actor, ref: LeadRef, declared: Declared, roll: Roller) -> Outcome[Acted]:
    campaign.settings.require(Game.SIGNATURE)
    lead = _actor_lead(campaign, actor, ref)
    number = _number(lead, declared.trait)
    ours = number or _strength(campaign, acting_lead(campaign, actor, ref), declared.trait)
    opponent, theirs = _opposition(campaign, declared)
    limits.between(declared.modifier, -limits.NUMBER, limits.NUMBER, "A Modifier")
    luck = None
    if declared.chance is not None:
        luck = _luck(acting_lead(campaign, actor, ref), declared.chance, declared.method, roll)
    ours = replace(ours, doubled=declared.tech is Tech.OURS)
    action = Action(ours, theirs, declared.modifier, lead.bonus if lead else 0, luck)
    if lead and lead.bonus:
        campaign = put(campaign, replace(lead, bonus=0))
    return Outcome(campaign, Acted(lead, opponent, action), _flips(luck)).about(lead, opponent)


def _actor_lead(campaign: Campaign, actor: Actor, ref: LeadRef) -> Lead | None:
    """A typed number needs no sheet, unless that would pass over a bonus that the caller holds."""
    holding = any(lead.bonus for lead in campaign.leads if lead.player == actor.id)
    return acting_lead(campaign, actor, ref) if holding else optional_lead(campaign, actor, ref)


def _opposition(campaign: Campaign, declared: Declared) -> tuple[Lead | None, Strength | None]:
    doubled = declared.tech is Tech.THEIRS
    if declared.opponent is None and declared.opposing_trait is None:
        if declared.against is not None:
            return None, Strength(
                limits.between(declared.against, 0, limits.NUMBER, "against"), doubled=doubled
            )
        if doubled:
            raise Refusal("Their technology has nothing to double. Give against, or an opponent and Trait.")
        return None, None
    if declared.against is not None:
        raise Refusal("Give the opposition once: a number in against, or an opponent and opposing_trait.")
    if declared.opponent is None or declared.opposing_trait is None:
        raise Refusal("opponent and opposing_trait go together: name the character, then their Trait.")
    opponent = campaign.lead(declared.opponent)
    theirs = _number(opponent, declared.opposing_trait) or _strength(
        campaign, opponent, declared.opposing_trait
    )
    return opponent, replace(theirs, doubled=doubled)


def _number(lead: Lead | None, typed: str) -> Strength | None:
    """Successes that a table rolled for itself, unless a Trait has that very name."""
    digits = names.key(typed)
    if (lead and lead.find(typed)) or not (digits.isascii() and digits.isdigit() and len(digits) < 10):
        return None
    return Strength(limits.between(int(digits), 0, limits.NUMBER, "A number of Successes"))


def _strength(campaign: Campaign, lead: Lead, name: str) -> Strength:
    return strength_of(lead.trait(name), lead.side, campaign.settings.heart_points)


def _luck(lead: Lead, difficulty: int, method: Method, roll: Roller) -> Luck:
    trait = next((trait for trait in lead.traits if trait.mark in LUCK), None)
    if trait is None:
        raise Refusal(
            f"{lead.name} has no Luck Trait. Use /trait add or /trait edit to mark a Signature Trait "
            "as good luck, bad luck or interesting luck."
        )
    return luck_of(trait, difficulty, method, roll)


def _flips(luck: Luck | None) -> tuple[Face, ...]:
    return (luck.flip,) if luck and luck.flip else ()

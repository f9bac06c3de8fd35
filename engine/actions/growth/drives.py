"""Resolving challenged Drives, and the Growth Pool that they feed."""

from dataclasses import dataclass, replace
from itertools import combinations

from engine.actions.access import Actor, LeadRef, get_lead_to_change
from engine.actions.outcome import Outcome, commit_lead, put_leads
from engine.campaign.lead import Lead
from engine.campaign.scene import Deed, Did
from engine.campaign.settings import Game
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.dice import Die, remove_die
from engine.core.refusal import Refusal
from engine.core.traits import HOLDS_EFFECTS, Kind, Trait
from engine.smallville import drives


@dataclass(frozen=True, slots=True)
class DriveChanged:
    """The report of a Drive that was challenged, rewritten or kept. `drive` is as it was before."""

    lead: Lead
    drive: Trait


@dataclass(frozen=True, slots=True)
class Placing:
    """Which other Values get the steps that a challenged Value gives up by staying at its lower die.

    The Value named `split_with` gets `split_steps` of them, and the one named `raise_value` gets the rest.
    """

    raise_value: str | None = None
    split_with: str | None = None
    split_steps: int | None = None


def challenge(campaign: Campaign, actor: Actor, ref: LeadRef, name: str) -> Outcome[DriveChanged]:
    lead = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE)
    drive = lead.drive(name)
    lead = apply_challenge(campaign, lead, drive)
    return Outcome(put_leads(campaign, lead), DriveChanged(lead, drive)).about(lead)


def apply_challenge(campaign: Campaign, lead: Lead, drive: Trait) -> Lead:
    if lead.scene.begun:
        raise Refusal(f"{lead.name}'s Tag Scene has begun, so no Drive can be challenged until next episode.")
    lowered = drives.challenge_drive(drive)
    return change_and_record(campaign, lead.growing(drive.die), Did.CHALLENGED, drive, lowered)


def rewrite(
    campaign: Campaign, actor: Actor, ref: LeadRef, name: str, statement: str
) -> Outcome[DriveChanged]:
    lead = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE)
    drive = lead.drive(name)
    rewritten = drives.rewrite_drive(drive, statement)
    lead = change_and_record(campaign, begin_tag_scene(lead), Did.REWROTE, drive, rewritten)
    return Outcome(put_leads(campaign, lead), DriveChanged(lead, drive)).about(lead)


def leave(
    campaign: Campaign, actor: Actor, ref: LeadRef, name: str, placing: Placing
) -> Outcome[DriveChanged]:
    lead = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE)
    drive = lead.drive(name)
    lead = change_and_record(campaign, begin_tag_scene(lead), Did.LEFT, drive, drives.leave_drive(drive))
    if drive.kind is Kind.RELATIONSHIP:
        lead = lead.growing(drive.die)
    for value, steps in list_raised_values(lead, drive, placing):
        lead = change_and_record(campaign, lead, Did.RAISED, value, drives.raise_value_by(value, steps))
    return Outcome(put_leads(campaign, lead), DriveChanged(lead, drive)).about(lead)


def list_placings(lead: Lead, drive: Trait) -> list[Placing]:
    """Lists each legal way to give other Values the steps that a challenged Drive has lost.

    The last in the list gives the steps to no Value.
    """
    if drive.shutdown:
        return []
    spare = {each.name: drives.count_spare_steps(each) for each in lead.of_kind(drive.kind) if each != drive}
    whole = [Placing(name) for name in spare if spare[name] >= drive.down]
    split = [
        Placing(one, other, steps)
        for one, other in combinations(spare, 2)
        for steps in range(1, drive.down)
        if spare[other] >= steps and spare[one] >= drive.down - steps
    ]
    return [*whole, *split, Placing()]


def list_raised_values(lead: Lead, drive: Trait, placing: Placing) -> list[tuple[Trait, int]]:
    """Lists the Values that get a challenged Value's lost steps, each with how many it gets."""
    if placing == Placing():
        return []
    if drive.kind is not Kind.VALUE:
        raise Refusal(f"Standing by a Relationship raises no Value. Try again with just {drive.name}.")
    if placing.raise_value is None or (placing.split_steps is not None and placing.split_with is None):
        raise Refusal("To split the steps, name two Values: one in raise_value and one in split_with.")
    first = _get_other_value(lead, drive, placing.raise_value)
    if placing.split_with is None:
        return [(first, drive.down)]
    second = _get_other_value(lead, drive, placing.split_with)
    if drive.down == 1:
        raise Refusal(f"{drive.name} lost one step, which cannot be split. Use raise_value alone.")
    if first == second:
        raise Refusal(f"Split between two different Values, or give {first.name} all with raise_value alone.")
    steps = 1 if placing.split_steps is None else placing.split_steps
    if not 0 < steps < drive.down:
        raise Refusal(f"There are {drive.down} steps to split, and each Value needs at least one of them.")
    return [(first, drive.down - steps), (second, steps)]


def begin_tag_scene(lead: Lead) -> Lead:
    return replace(lead, scene=replace(lead.scene, begun=True))


def change_and_record(campaign: Campaign, lead: Lead, did: Did, old: Trait, new: Trait) -> Lead:
    """Changes a Trait, and notes it for the recap."""
    deed = Deed(campaign.episode.number, did, new.name, old.rated, new.rated)
    if did is Did.REWROTE:
        deed = replace(deed, statement_before=old.text, statement_after=new.text)
    return lead.changing(old, new).having_done(deed)


def _get_other_value(lead: Lead, drive: Trait, name: str) -> Trait:
    value = lead.trait_among(name, [Kind.VALUE], "Value")
    if value.name == drive.name:
        raise Refusal(f"{drive.name} cannot take its own steps. Name another Value, or use /drive rewrite.")
    return value


# Correcting a Growth Pool, and spending it on Special Effects.

USUAL_EFFECTS = 3


@dataclass(frozen=True, slots=True)
class EffectBought:
    lead: Lead
    trait: Trait
    die: Die

    @property
    def unusually_many(self) -> bool:
        return len(self.trait.effects) > USUAL_EFFECTS


def add_growth_die(campaign: Campaign, actor: Actor, ref: LeadRef, die: Die) -> Outcome[Lead]:
    return commit_lead(campaign, get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE).growing(die))


def remove_growth_die(campaign: Campaign, actor: Actor, ref: LeadRef, die: Die) -> Outcome[Lead]:
    return commit_lead(campaign, _spend_die(get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE), die))


def buy_effect(
    campaign: Campaign, actor: Actor, ref: LeadRef, ability: str, name: str, die: Die | None = None
) -> Outcome[EffectBought]:
    lead = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE)
    old = lead.trait_among(ability, HOLDS_EFFECTS, "Ability or Gear")
    name = names.clean_text(name, "a Special Effect")
    if any(names.is_same(name, effect) for effect in old.effects):
        raise Refusal(f"{old.name} already has that Special Effect. Name a new one.")
    if not lead.growth:
        raise Refusal(f"{lead.name}'s Growth Pool is empty. Challenge a Drive to earn a die to pay with.")
    die = die or min(lead.growth)
    new = replace(old, effects=(*old.effects, name))
    lead = change_and_record(campaign, _spend_die(lead, die), Did.BOUGHT_EFFECT, old, new)
    return Outcome(put_leads(campaign, lead), EffectBought(lead, new, die)).about(lead)


def _spend_die(lead: Lead, die: Die) -> Lead:
    return replace(lead, growth=remove_die(lead.growth, die, f"{lead.name}'s Growth Pool"))

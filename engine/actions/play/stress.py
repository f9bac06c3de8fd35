"""Taking, relieving and correcting Stress."""

from dataclasses import dataclass

from engine.actions.access import Actor, LeadRef, acting_lead, named_lead, require_at_table
from engine.actions.outcome import Outcome, changed, put
from engine.actions.play import plot
from engine.actions.visibility.audience import known_names
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id
from engine.core import names
from engine.core.dice import Die, Face
from engine.core.refusal import Refusal
from engine.core.traits import Kind
from engine.smallville.contests import Contest
from engine.smallville.stress import Stress, size_inflicted, taken


@dataclass(frozen=True, slots=True)
class Struck:
    """`die` is the size of the blow, and `reroll` the dice that set it, unless it was typed.

    `left` are the Contests and Tests that the Lead drops out of, being Stressed Out, and `ended` counts them.
    `passed` counts the Plot Points that change sides as the lost Contest ends.
    """

    lead: Lead
    stress: Stress
    die: Die
    reroll: tuple[Face, ...] | None = None
    ended: int = 0
    passed: int = 0
    left: tuple[Contest, ...] = ()


@dataclass(frozen=True, slots=True)
class Relieved:
    """`stress` is as it stood before, and its die has joined the Growth Pool."""

    lead: Lead
    stress: Stress
    by: str | None


def add(campaign: Campaign, actor: Actor, ref: LeadRef, kind: str, die: Die) -> Outcome[Struck]:
    return _strike(campaign, acting_lead(campaign, actor, ref, Game.SMALLVILLE), kind_of(campaign, kind), die)


def relieve(
    campaign: Campaign, actor: Actor, ref: LeadRef, kind: str, to: Die | None = None, by: str | None = None
) -> Outcome[Relieved]:
    campaign.settings.require(Game.SMALLVILLE)
    require_at_table(campaign, actor, "relieve Stress")
    lead, kind = named_lead(campaign, actor, ref), kind_of(campaign, kind)
    had = lead.stress_of(kind)
    if had is None:
        has = names.listed([f"{stress.name} {stress.die}" for stress in lead.stress]) or "none"
        raise Refusal(f"{lead.name} is not {kind}, so there is nothing to relieve. Their Stress: {has}.")
    if to is not None and to >= had.die and not had.out:
        raise Refusal(f"{lead.name} is {kind} {had.die}. Choose a smaller die, or leave out to and clear it.")
    helper = None if by is None else _name_aloud(campaign, actor, _helper(campaign, lead, by))
    lead = lead.stressed(campaign.settings, kind, Stress(kind, to) if to else None).growing(had.die)
    return Outcome(put(campaign, lead), Relieved(lead, had, helper)).about(lead)


def correct(campaign: Campaign, actor: Actor, ref: LeadRef, kind: str, die: Die | None) -> Outcome[Lead]:
    lead, kind = acting_lead(campaign, actor, ref, Game.SMALLVILLE), kind_of(campaign, kind)
    return changed(campaign, lead.stressed(campaign.settings, kind, Stress(kind, die) if die else None))


def helpers(campaign: Campaign, lead: Lead) -> list[str]:
    """The other characters who could relieve this Lead's Stress."""
    known = [each.name for each in campaign.leads]
    known += [trait.name for trait in lead.of_kind(Kind.RELATIONSHIP, Kind.EXTRA)]
    return list(dict.fromkeys(name for name in known if not names.same(name, lead.name)))


def _helper(campaign: Campaign, lead: Lead, by: str) -> str:
    if names.same(by, lead.name):
        raise Refusal(f"It takes another character to relieve {lead.name}'s Stress. Name who helped.")
    return names.pick_name(helpers(campaign, lead), by, "There is no Lead, Feature, Relationship or Extra")


def _name_aloud(campaign: Campaign, actor: Actor, helper: str) -> str | None:
    """A hidden Feature goes by the name that this channel knows, or else by none."""
    found = names.find(campaign.leads, helper)
    return known_names(campaign, actor.onlookers.channel).get(found.id) if found and found.hidden else helper


def kind_of(campaign: Campaign, typed: str) -> str:
    return names.pick_name(campaign.settings.stresses, typed, "This campaign has no Stress")


def strike(campaign: Campaign, lead: Lead, kind: str, reroll: tuple[Face, ...]) -> Outcome[Struck]:
    """Inflicts Stress, whose size is set by the winner's reroll."""
    return _strike(campaign, lead, kind, size_inflicted(reroll), reroll)


def borne(campaign: Campaign, lead: Lead, stress: Stress) -> Campaign:
    """Puts Stress on a sheet. If that Stresses the Lead Out, their undecided Contests end."""
    campaign = put(campaign, lead.stressed(campaign.settings, stress.name, stress))
    for going in campaign.contests if stress.out else ():
        if lead.id in going.leads and not going.decided:
            campaign = plot.settled_up(campaign, going)
    return campaign


def _strike(
    campaign: Campaign, lead: Lead, kind: str, die: Die, reroll: tuple[Face, ...] | None = None
) -> Outcome[Struck]:
    stress = taken(lead.stress_of(kind), kind, die)
    after = borne(campaign, lead, stress)
    left = tuple(each for each in campaign.contests if not by_id(after.contests, each.id))
    report = Struck(after.lead(lead.id), stress, die, reroll, len(left), left=left)
    return Outcome(after, report, reroll or ()).about(lead)

"""Taking, relieving and correcting Stress."""

from dataclasses import dataclass, replace

from engine.actions.access import Actor, LeadRef, get_lead_to_change, get_lead_to_view, require_at_table
from engine.actions.outcome import Outcome, commit_lead, put_leads
from engine.actions.play import plot, scenes
from engine.actions.play.contest_deeds import close_if_settled
from engine.actions.visibility.audience import find_known_names
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id
from engine.core import names
from engine.core.dice import Die, Face
from engine.core.refusal import Refusal
from engine.core.traits import Kind
from engine.smallville.contests import Contest, Contestant
from engine.smallville.stress import Stress, worsen_stress


@dataclass(frozen=True, slots=True)
class StressTaken:
    """The report of Stress taken.

    `stress` is the Lead's Stress of that kind afterwards, and `die` is the size that was inflicted.
    `reroll` holds the winner's dice that set that size, or None if the size was typed.
    `left` are the Contests and Tests that the Lead drops out of if Stressed Out.
    `sides` are those of the lost Contest, who get the Plot Points that each other spent.
    """

    lead: Lead
    stress: Stress
    die: Die
    left: tuple[Contest, ...]
    reroll: tuple[Face, ...] | None = None
    sides: tuple[Contestant, ...] = ()


@dataclass(frozen=True, slots=True)
class StressRelieved:
    """The report of relief. `stress` is as it was before, and `by` names the helper."""

    lead: Lead
    stress: Stress
    by: str | None
    fed_growth: bool = True


def add_stress(campaign: Campaign, actor: Actor, ref: LeadRef, kind: str, die: Die) -> Outcome[StressTaken]:
    lead = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE)
    return strike(campaign, lead, pick_stress_kind(campaign, kind), die)


def relieve(
    campaign: Campaign, actor: Actor, ref: LeadRef, kind: str, to: Die | None = None, by: str | None = None
) -> Outcome[StressRelieved]:
    campaign.settings.require(Game.SMALLVILLE)
    require_at_table(campaign, actor, "relieve Stress")
    lead, kind = get_lead_to_view(campaign, actor, ref), pick_stress_kind(campaign, kind)
    had = lead.stress_of(kind)
    if had is None:
        has = names.join([f"{stress.name} {stress.die}" for stress in lead.stress]) or "no Stress at all"
        raise Refusal(f"{lead.name} is not {kind}, so there is nothing to relieve. They have {has}.")
    if to is not None and to >= had.die and not had.out:
        raise Refusal(f"{lead.name} is {kind} {had.die}. Choose a smaller die, or none to clear it all.")
    helper = None if by is None else _name_helper(campaign, actor, lead, by)
    feeds = feeds_growth(campaign, actor, had)
    campaign, scene = scenes.mark_played(campaign, actor.readers)
    left = Stress(kind, to, fed_growth_in=(*had.fed_growth_in, scene.id)) if to else None
    lead = lead.stressed(campaign.settings, kind, left).growing(*([had.die] if feeds else []))
    return Outcome(put_leads(campaign, lead), StressRelieved(lead, had, helper, feeds)).about(lead)


def feeds_growth(campaign: Campaign, actor: Actor, stress: Stress) -> bool:
    """Whether relieving this Stress gives a Growth die: once a scene, unless it has risen again since."""
    scene = campaign.scene_at(actor.venue_in(campaign))
    return not (scene.id in stress.fed_growth_in and (scene.id or scene.venue.key is None))


def correct(campaign: Campaign, actor: Actor, ref: LeadRef, kind: str, die: Die | None) -> Outcome[Lead]:
    lead, kind = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE), pick_stress_kind(campaign, kind)
    return commit_lead(campaign, lead.stressed(campaign.settings, kind, Stress(kind, die) if die else None))


def list_helpers(campaign: Campaign, lead: Lead) -> list[str]:
    """Lists the other characters who could relieve this Lead's Stress."""
    known = [each.name for each in campaign.active]
    known += [trait.name for trait in lead.of_kind(Kind.RELATIONSHIP, Kind.EXTRA)]
    return list(dict.fromkeys(name for name in known if not names.is_same(name, lead.name)))


def _name_helper(campaign: Campaign, actor: Actor, lead: Lead, by: str) -> str | None:
    """Finds the name to show for a helper. A hidden Feature goes by the name that this channel knows."""
    if names.is_same(by, lead.name):
        raise Refusal(f"It takes another character to relieve {lead.name}'s Stress. Name who helped.")
    name = names.pick_name(
        list_helpers(campaign, lead), by, "There is no Lead, Feature, Relationship or Extra"
    )
    found = names.find(campaign.leads, name)
    return find_known_names(campaign, actor.readers.channel).get(found.id) if found and found.hidden else name


def pick_stress_kind(campaign: Campaign, typed: str) -> str:
    return names.pick_name(campaign.settings.stresses, typed, "This campaign has no Stress")


def strike(campaign: Campaign, lead: Lead, kind: str, die: Die) -> Outcome[StressTaken]:
    stress = worsen_stress(lead.stress_of(kind), kind, die)
    after = apply_stress(campaign, lead, stress)
    left = tuple(each for each in campaign.contests if not by_id(after.contests, each.id))
    return Outcome(after, StressTaken(after.lead(lead.id), stress, die, left)).about(lead)


def apply_stress(campaign: Campaign, lead: Lead, stress: Stress) -> Campaign:
    """Puts Stress on a sheet. A Lead who is now Stressed Out leaves their undecided Contests and Tests."""
    campaign = put_leads(campaign, lead.stressed(campaign.settings, stress.name, stress))
    return leave_conflicts(campaign, lead) if stress.out else campaign


def leave_conflicts(campaign: Campaign, lead: Lead) -> Campaign:
    for contest in campaign.contests:
        if lead.id in contest.leads and not contest.decided:
            campaign = plot.end_contest(campaign, contest)
    for crowd in campaign.crowds:
        if lead.id in crowd.to_roll:
            dropped = replace(crowd.entrant(lead.id), dropped_out=True)
            campaign = close_if_settled(campaign, crowd.having(dropped))
    return campaign

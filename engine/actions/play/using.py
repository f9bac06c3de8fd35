"""Firing a trigger or a Special Effect. Whether the story fits is for the table to judge."""

from dataclasses import dataclass, replace

from engine.actions.access import Actor, LeadRef, get_lead_to_change, is_gm, list_played_by
from engine.actions.outcome import Outcome
from engine.actions.play import inflicting
from engine.actions.play.stress import StressTaken
from engine.actions.play.trigger_words import Answers, TriggerUse
from engine.actions.play.usables import filter_usable_now, list_usables
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id
from engine.core import names
from engine.core.dice import Face, Roller
from engine.core.refusal import Refusal
from engine.core.rooms import Venue
from engine.smallville import trouble
from engine.smallville.triggers import Usable, Word
from engine.text.trigger_text import usables_of


@dataclass(frozen=True, slots=True)
class UseContext:
    """The ids of the roll and the Contest that a trigger or Special Effect is used on."""

    roll: int | None = None
    contest: int | None = None


@dataclass(frozen=True, slots=True)
class TriggerUsed:
    """The report of a trigger or Special Effect that was used.

    `given` are the dice that it added to the opposing roll.
    `rerolled` pairs each rerolled die's old face with its new one.
    `struck` is the Stress that the Lead then took, if this was the last Decrease that they could use on it.
    """

    lead: Lead
    usable: Usable
    moment: UseContext
    given: tuple[Face, ...]
    rerolled: tuple[tuple[Face, Face], ...]
    struck: StressTaken | None = None


def use_trigger(
    campaign: Campaign,
    actor: Actor,
    ref: LeadRef,
    what: str,
    dice: Roller,
    answers: Answers = (),
    under: int | None = None,
) -> Outcome[TriggerUsed]:
    """Uses a trigger or Special Effect. `under` is the id of the roll or Contest turn it applies to."""
    lead = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE)
    usable, now = pick_usable(campaign, lead, what), find_use_context(campaign, lead, under)
    usable.trait.require_in_action()
    if usable.locked:
        raise Refusal(f"That trigger is locked: it needs {usable.trait.name} at {usable.unlocks}.")
    if not usable.confirmed:
        raise Refusal(f"First confirm what {names.shorten(usable.name)} costs and does. Tap Use… again.")
    done = TriggerUse(
        campaign, lead.id, usable, now.roll, now.contest, dice, list(answers), venue=actor.venue_in(campaign)
    )
    done.carry_out()
    report = TriggerUsed(lead, usable, now, tuple(done.given), tuple(done.rerolled))
    faces, contest = (*done.given, *(new for _, new in done.rerolled)), done.contest
    if (
        usable.does(Word.DECREASE)
        and contest
        and contest.stress
        and not inflicting.could_decrease(done.campaign, contest)
    ):
        blow = inflicting.roll_stress(done.campaign, contest, dice)
        outcome = Outcome(blow.campaign, replace(report, struck=blow.report), faces + blow.faces)
    else:
        outcome = Outcome(done.campaign, report, faces)
    return outcome.about(lead).acting_on(now.contest, now.roll)


def list_usable_now(campaign: Campaign, lead: Lead, under: int | None = None) -> list[Usable]:
    """Lists what fits this moment, and all that is not yet confirmed, whose proposal may be wrong."""
    now, every = find_use_context(campaign, lead, under), list_usables(campaign, lead)
    confirmed = [each for each in every if each.confirmed]
    fitting = filter_usable_now(campaign, lead, confirmed, now.roll, now.contest)
    return [*fitting, *(each for each in every if each.ready and not each.confirmed)]


def get_lead_in_roll(campaign: Campaign, actor: Actor, under: int) -> Lead:
    """Gets the caller's character in the roll or Contest turn with id `under`, to use their trigger."""
    contest = next((each for each in campaign.contests if each.turn == under), None)
    roll = by_id(campaign.rolls, under)
    sides = (
        [side.lead for side in (*contest.awaited, *contest.sides)]
        if contest
        else [roll.lead if roll else None]
    )
    theirs = {lead.id for lead in list_played_by(campaign, actor)}
    first = next((lead for lead in sides if lead in theirs), None)
    if first is None and is_gm(campaign, actor):
        first = next(filter(None, sides), None)
    return get_lead_to_change(campaign, actor, first, Game.SMALLVILLE)


def has_usables(campaign: Campaign, lead: Lead) -> bool:
    return any(each.ready for trait in lead.traits for each in usables_of(trait, campaign.settings.stresses))


def pick_usable(campaign: Campaign, lead: Lead, typed: str) -> Usable:
    """Finds a trigger or Special Effect by name or by its words; a locked one only if no other fits."""
    every = list_usables(campaign, lead)
    if not every:
        raise Refusal(f"{lead.name} has no trigger or Special Effect. Add one with Edit, on the sheet.")
    wanted = names.key(typed)
    found = [each for each in every if wanted == names.key(each.name)]
    found = found or [each for each in every if wanted == names.key(each.trait.name)]
    found = found or [each for each in every if wanted and wanted in names.key(f"{each.name}: {each.text}")]
    found = found or [
        each for each in every if wanted and wanted in names.key(f"{each.trait.name} {each.text}")
    ]
    found = [each for each in found if not each.locked] or found[:1]
    if not found:
        raise names.make_unknown_error(
            typed, [each.name for each in every], f"{lead.name} has no trigger or Special Effect"
        )
    if len({each.key for each in found}) > 1:
        raise Refusal(f"Which one: {names.join([names.shorten(each.name) for each in found], 'or')}?")
    return found[0]


def find_latest_roll(campaign: Campaign, lead: Lead, venue: Venue, target: str | None = None) -> int | None:
    """Finds the id of the Lead's latest roll or Contest turn in one scene (against `target`, if given)."""
    theirs = [each for each in campaign.contests if lead.id in each.leads and each.venue.shares_scene(venue)]
    own = dict(campaign.scene_at(venue).latest_rolls).get(lead.id, 0)
    if target is None:
        return max((own, *(each.turn for each in theirs))) or None
    other = None if names.is_same(target, trouble.NAME) else campaign.lead(target).id
    return max((each.turn for each in theirs if each.facing(lead.id).lead == other), default=own) or None


def find_use_context(campaign: Campaign, lead: Lead, under: int | None) -> UseContext:
    roll = by_id(campaign.rolls, under)
    for contest in campaign.contests:
        if lead.id in contest.leads and (contest.turn == under or (roll and roll.contest == contest.id)):
            return UseContext(contest.side_of(lead.id).roll or None, contest.id)
    return UseContext(under)

"""Firing a trigger or a Special Effect. Whether the story fits is for the table to judge."""

from dataclasses import dataclass, replace

from engine.actions.access import Actor, LeadRef, get_lead_to_change, is_gm, list_played_by
from engine.actions.outcome import Outcome
from engine.actions.play import contests, inflicting
from engine.actions.play.stress import StressTaken
from engine.actions.play.trigger_words import Answers, TriggerUse, filter_usable_now, list_usables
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

_BEAR_ON_A_ROLL = (Word.GIVE, Word.REROLL, Word.INCREASE, Word.INCREASE_OWN, Word.DECREASE)


@dataclass(frozen=True, slots=True)
class TriggerUsed:
    """The report of a trigger or Special Effect that was used.

    `shown_on` is the id of the roll or Contest turn that it bears on, if any.
    `given` are the dice that it added to the opposing roll.
    `rerolled` pairs each rerolled die's old face with its new one.
    `struck` is the Stress that the Lead then took, if this was the last Decrease that they could use on it.
    """

    lead: Lead
    usable: Usable
    shown_on: int | None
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
    usable = pick_usable(campaign, lead, what)
    usable.trait.require_in_action()
    if usable.locked:
        raise Refusal(f"That trigger is locked: it needs {usable.trait.name} at {usable.unlocks}.")
    if not usable.confirmed:
        raise Refusal(f"First confirm what {names.shorten(usable.name)} costs and does. Tap Use… again.")
    roll_id, contest_id = find_use_context(campaign, lead, under)
    venue = actor.venue_in(campaign)
    done = TriggerUse(campaign, lead.id, usable, roll_id, contest_id, dice, list(answers), venue)
    done.carry_out()
    campaign, contest = done.campaign, done.contest
    shown_on = None
    if any(map(usable.does, _BEAR_ON_A_ROLL)) and (contest or by_id(campaign.rolls, roll_id)):
        shown_on = contest.turn if contest else roll_id
    report = TriggerUsed(lead, usable, shown_on, tuple(done.given), tuple(done.rerolled))
    faces = (*done.given, *(new for _, new in done.rerolled))
    is_decrease = usable.does(Word.DECREASE)
    if is_decrease and contest and contest.stress and not inflicting.could_decrease(campaign, contest):
        blow = inflicting.roll_stress(campaign, contest, dice)
        campaign, faces = blow.campaign, faces + blow.faces
        report = replace(report, struck=blow.report, shown_on=under)
    return Outcome(campaign, report, faces).about(lead).acting_on(contest_id, roll_id)


def list_usable_now(campaign: Campaign, lead: Lead, under: int | None = None) -> list[Usable]:
    """Lists what fits this moment, and all that is not yet confirmed, whose proposal may be wrong."""
    every = list_usables(campaign, lead)
    confirmed = [each for each in every if each.confirmed]
    fitting = filter_usable_now(campaign, lead, confirmed, *find_use_context(campaign, lead, under))
    return [*fitting, *(each for each in every if each.ready and not each.confirmed)]


def get_lead_in_roll(campaign: Campaign, actor: Actor, under: int) -> Lead:
    """Gets the caller's character in the roll or Contest turn with id `under`, to use their trigger."""
    sides = [roll.lead for roll in campaign.rolls if roll.id == under]
    if contest := contests.find_by_turn(campaign, under):
        sides = [side.lead for side in (*contest.awaited, *contest.sides)]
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
    missing = f"{lead.name} has no trigger or Special Effect"
    if not every:
        raise Refusal(f"{missing}. Add one with Edit, on the sheet.")
    wanted = names.key(typed)
    found = [each for each in every if wanted == names.key(each.name)]
    found = found or [each for each in every if wanted == names.key(each.trait.name)]
    if wanted:
        found = found or [each for each in every if wanted in names.key(f"{each.name}: {each.text}")]
        found = found or [each for each in every if wanted in names.key(f"{each.trait.name} {each.text}")]
    found = [each for each in found if not each.locked] or found[:1]
    if not found:
        raise names.make_unknown_error(typed, [each.name for each in every], missing)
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


def find_use_context(campaign: Campaign, lead: Lead, under: int | None) -> tuple[int | None, int | None]:
    """Finds the ids of the Lead's roll and Contest that the roll or turn with id `under` is part of."""
    roll = by_id(campaign.rolls, under)
    for contest in campaign.contests:
        if lead.id in contest.leads and (contest.turn == under or (roll and roll.contest == contest.id)):
            return contest.side_of(lead.id).roll or None, contest.id
    return under, None

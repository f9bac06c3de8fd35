"""Firing a trigger or a Special Effect. Whether the story fits is for the table to judge."""

from dataclasses import dataclass, replace

from engine.actions.access import Actor, LeadRef, acting_lead, characters_of, is_gm
from engine.actions.outcome import Outcome
from engine.actions.play import inflicting, trigger_words
from engine.actions.play.stress import Struck
from engine.actions.play.trigger_words import Answers, Use, usables
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id
from engine.core import names
from engine.core.dice import Face, Roller
from engine.core.refusal import Refusal
from engine.smallville import trouble
from engine.smallville.triggers import Usable, Word


@dataclass(frozen=True, slots=True)
class Moment:
    """The roll and the Contest that a use bears on, by id."""

    roll: int | None = None
    contest: int | None = None


@dataclass(frozen=True, slots=True)
class Used:
    """`rerolled` pairs each old face with its new one. `struck` is the Stress that waited for this use."""

    lead: Lead
    usable: Usable
    moment: Moment
    given: tuple[Face, ...]
    rerolled: tuple[tuple[Face, Face], ...]
    struck: Struck | None = None


def use(
    campaign: Campaign,
    actor: Actor,
    ref: LeadRef,
    what: str,
    dice: Roller,
    answers: Answers = (),
    under: int | None = None,
) -> Outcome[Used]:
    """`under` is the roll or Contest turn that the use bears on."""
    lead = acting_lead(campaign, actor, ref, Game.SMALLVILLE)
    usable, now = named(campaign, lead, what), moment(campaign, lead, under)
    usable.trait.require_in_action()
    if usable.locked:
        raise Refusal(f"That trigger is locked: it needs {usable.trait.name} at {usable.unlocks}.")
    done = Use(campaign, lead.id, usable, now.roll, now.contest, dice, list(answers))
    done.carry_out()
    report = Used(lead, usable, now, tuple(done.given), tuple(done.rerolled))
    faces, going = (*done.given, *(new for _, new in done.rerolled)), done.contest
    if (
        usable.does(Word.DECREASE)
        and going
        and going.stress
        and not inflicting.could_decrease(done.campaign, going)
    ):
        blow = inflicting.struck(done.campaign, going, dice)
        outcome = Outcome(blow.campaign, replace(report, struck=blow.report), faces + blow.faces)
    else:
        outcome = Outcome(done.campaign, report, faces)
    return outcome.about(lead).acting_on(now.contest, now.roll)


def offered(campaign: Campaign, lead: Lead, under: int | None = None) -> list[Usable]:
    now = moment(campaign, lead, under)
    return trigger_words.fitting(campaign, lead, usables(campaign, lead), now.roll, now.contest)


def user_under(campaign: Campaign, actor: Actor, under: int) -> Lead:
    """Who uses something by the button under a roll: a character of the caller's that is part of it."""
    going = next((each for each in campaign.contests if each.turn == under), None)
    roll = by_id(campaign.rolls, under)
    sides = [side.lead for side in (*going.awaited, *going.sides)] if going else [roll.lead if roll else None]
    theirs = {lead.id for lead in characters_of(campaign, actor)}
    first = next((lead for lead in sides if lead in theirs), None)
    if first is None and is_gm(campaign, actor):
        first = next(filter(None, sides), None)
    return acting_lead(campaign, actor, first, Game.SMALLVILLE)


def has_any(campaign: Campaign, lead: Lead) -> bool:
    return any(each.ready for each in usables(campaign, lead))


def named(campaign: Campaign, lead: Lead, typed: str) -> Usable:
    """By its name, or by words that only one has. A locked one is meant only if no other fits."""
    every = usables(campaign, lead)
    if not every:
        raise Refusal(
            f"{lead.name} has no trigger or Special Effect. Add one with /note add, or buy one with /effect."
        )
    wanted = names.key(typed)
    found = [each for each in every if wanted == names.key(each.name)]
    found = found or [each for each in every if wanted == names.key(each.trait.name)]
    found = found or [each for each in every if wanted and wanted in names.key(f"{each.name}: {each.text}")]
    found = found or [
        each for each in every if wanted and wanted in names.key(f"{each.trait.name} {each.text}")
    ]
    found = [each for each in found if not each.locked] or found[:1]
    if not found:
        raise names.unknown(
            typed, [each.name for each in every], f"{lead.name} has no trigger or Special Effect"
        )
    if len({each.key for each in found}) > 1:
        raise Refusal(f"Which one: {names.listed([names.shortened(each.name) for each in found], 'or')}?")
    return found[0]


def latest(campaign: Campaign, lead: Lead, target: str | None = None) -> int | None:
    """The id of whichever came last: the Lead's own roll, or a turn of its Contests (against `target`)."""
    theirs = [each for each in campaign.contests if lead.id in each.leads]
    own = dict(campaign.latest_rolls).get(lead.id, 0)
    if target is None:
        return max((own, *(each.turn for each in theirs))) or None
    other = None if names.same(target, trouble.NAME) else campaign.lead(target).id
    return max((each.turn for each in theirs if each.facing(lead.id).lead == other), default=own) or None


def moment(campaign: Campaign, lead: Lead, under: int | None) -> Moment:
    roll = by_id(campaign.rolls, under)
    for going in campaign.contests:
        if lead.id in going.leads and (going.turn == under or (roll and roll.contest == going.id)):
            return Moment(going.side_of(lead.id).roll or None, going.id)
    return Moment(under)

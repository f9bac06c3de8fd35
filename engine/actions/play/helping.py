"""A third character's part: aiding someone's roll, or interfering in a Contest."""

from dataclasses import replace

from engine.actions.access import Actor, LeadRef, acting_lead, is_gm
from engine.actions.outcome import Outcome, put
from engine.actions.play import after_roll, contests, plot, rolling
from engine.actions.play.contests import Closed
from engine.actions.play.pools import Stance
from engine.actions.play.rolling import Called
from engine.actions.visibility.audience import is_open
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id
from engine.core import limits, names
from engine.core.dice import Roller
from engine.core.refusal import Refusal
from engine.smallville.contests import Contest, Contestant
from engine.smallville.rolls import Roll


def aid(
    campaign: Campaign, actor: Actor, ref: LeadRef, target: str | int, called: Called, roll: Roller
) -> Outcome[Roll]:
    stance, helped = aiding(campaign, actor, ref, target), campaign.lead(target).id
    assert stance.lead is not None
    call = rolling.read_unopposed(stance, called, "Aid has no number to beat.")
    rolling.require_meant(stance, actor, ref, call.pool)
    campaign, made = rolling.thrown(stance, call, roll, aided=False)
    # Aid waits on a sheet that anyone can read.
    made = replace(made, anonymous=stance.lead.hidden and not is_open(actor.onlookers.room))
    lead = campaign.lead(helped)
    campaign = put(campaign, replace(lead, aid=(*lead.aid, after_roll.aid_from(stance.lead, made))))
    return rolling.recorded(campaign, actor, replace(made, aiding=helped))


def aiding(campaign: Campaign, actor: Actor, ref: LeadRef, target: str | int) -> Stance:
    lead, helped = acting_lead(campaign, actor, ref, Game.SMALLVILLE), campaign.lead(target)
    if lead.id == helped.id:
        raise Refusal(f"{lead.name} cannot aid themself. Another character has to help.")
    if any(face.source in (lead.name, after_roll.alias_of(lead)) for face in helped.aid):
        raise Refusal(
            f"{lead.name} has already aided {helped.name}'s next roll, and each helper gives one aid."
        )
    contests.require_standing(lead)
    limits.within(len(helped.aid) + 1, limits.LEADS, "helpers on one roll")
    return Stance(campaign, lead)


def interfere(
    campaign: Campaign, actor: Actor, ref: LeadRef, contest_id: int, called: Called, roll: Roller
) -> Outcome[Roll]:
    stance, going = interfering(campaign, actor, ref, contest_id), contests.open_contest(campaign, contest_id)
    call = rolling.read_unopposed(stance, called, "The number to beat is the Contest's standing result.")
    rolling.require_meant(stance, actor, ref, call.pool)
    campaign, made = rolling.thrown(stance, call, roll)
    rolled = rolling.recorded(campaign, actor, replace(made, number=going.last.total, interfering=going.turn))
    return replace(rolled, campaign=after_roll.carried_through(rolled.campaign, rolled.report)).acting_on(
        going.id
    )


def interfering(campaign: Campaign, actor: Actor, ref: LeadRef, contest_id: int) -> Stance:
    """A Lead about to interfere, with its Plot Point paid."""
    lead, going = (
        acting_lead(campaign, actor, ref, Game.SMALLVILLE),
        contests.open_contest(campaign, contest_id),
    )
    if lead.id in going.leads:
        raise Refusal(f"{lead.name} is in that Contest, and only a third character can interfere.")
    if going.test or not going.under_way:
        raise Refusal("Only a Contest that waits for an answer can be halted. To help someone, use /aid.")
    contests.require_standing(lead)
    campaign = plot.paid(campaign, lead.id, None, 1)
    return Stance(campaign, campaign.lead(lead.id))


def named_contest(campaign: Campaign, typed: str) -> Contest:
    """By its number, or by the name of a character who is in just one."""
    campaign.settings.require(Game.SMALLVILLE)
    going = [each for each in campaign.contests if not each.test]
    found = [each for each in going if names.key(typed).lstrip("#") == str(each.id)]
    if going and not found and not typed.lstrip("#").isdigit():
        lead = campaign.lead(typed)
        found = [each for each in going if lead.id in each.leads]
    if len(found) != 1:
        raise Refusal("Pick the Contest from the list. /pending shows the open ones.")
    return found[0]


def go_on(campaign: Campaign, actor: Actor, contest_id: int, turn: int) -> Outcome[Contest]:
    """One side agrees. When both have, each pays the interferer a point, and the Contest resumes."""
    going = _halted(campaign, contest_id, turn)
    side = _side_for(campaign, actor, going)
    if lead := by_id(campaign.leads, side.lead):
        plot.with_plot(lead, -1)
    going = going.having(replace(side, goes_on=True))
    if not going.awaited:
        for each in going.sides:
            campaign = plot.paid(campaign, each.lead, going.halted_by, 1)
            going = going.having(replace(each, goes_on=False))
        going = replace(going, halted_by=None)
    return Outcome(campaign.with_contest(going), going).acting_on(going.id)


def let_it_end(campaign: Campaign, actor: Actor, contest_id: int, turn: int) -> Outcome[Closed]:
    """Either side can accept a halt."""
    going = _halted(campaign, contest_id, turn)
    if not is_gm(campaign, actor) and not _played_by(campaign, actor, going):
        raise Refusal("Only the two sides of that Contest, or a GM, can end it.")
    return Outcome(plot.settled_up(campaign, going), Closed(going)).acting_on(going.id)


def _halted(campaign: Campaign, contest_id: int, turn: int) -> Contest:
    going = contests.at_turn(campaign, contest_id, turn)
    if going.halted_by is None:
        raise Refusal("That Contest is going on again. Use its latest message; /pending has the link.")
    return going


def _played_by(campaign: Campaign, actor: Actor, going: Contest) -> list[Contestant]:
    return [side for side in going.sides if actor.id in campaign.hands_of_side(side)]


def _side_for(campaign: Campaign, actor: Actor, going: Contest) -> Contestant:
    """A GM who plays a side agrees for that one only, so a second tap spends no player's point."""
    theirs = _played_by(campaign, actor, going)
    if not theirs and not is_gm(campaign, actor):
        raise Refusal("Only the two sides of that Contest, or a GM, can go on with it.")
    for side in going.awaited:
        if side in theirs or not theirs:
            return side
    raise Refusal("You have agreed to go on already. It waits for the other side.")

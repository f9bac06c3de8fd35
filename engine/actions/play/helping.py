"""A third character's part: aiding someone's roll, or interfering in a Contest."""

from dataclasses import replace

from engine.actions.access import Actor, LeadRef, get_lead_to_change, is_gm, require_in_scene
from engine.actions.outcome import Outcome, put_leads
from engine.actions.play import after_roll, contests, plot, rolling
from engine.actions.play.contests import ContestClosed
from engine.actions.play.pools import RollContext
from engine.actions.play.rolling import RollRequest
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id
from engine.core import limits, names
from engine.core.dice import Roller
from engine.core.refusal import Refusal
from engine.smallville.contests import Contest, Contestant
from engine.smallville.rolls import Roll


def aid(
    campaign: Campaign, actor: Actor, ref: LeadRef, target: str | int, called: RollRequest, roll: Roller
) -> Outcome[Roll]:
    stance, helped = prepare_aid(campaign, actor, ref, target), campaign.lead(target).id
    assert stance.lead is not None
    call = rolling.parse_unopposed(stance, called, "Aid has no number to beat.")
    rolling.require_no_accidental_reveal(stance, actor, ref, call.pool)
    campaign, made = rolling.pay_and_roll(stance, call, roll, aided=False)
    lead = campaign.lead(helped)
    campaign = put_leads(
        campaign, replace(lead, aid=(*lead.aid, after_roll.make_aid_face(stance.lead, made)))
    )
    return rolling.record_roll(campaign, actor, replace(made, aiding=helped))


def prepare_aid(campaign: Campaign, actor: Actor, ref: LeadRef, target: str | int) -> RollContext:
    lead, helped = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE), campaign.lead(target)
    if lead.id == helped.id:
        raise Refusal(f"{lead.name} cannot aid themself. Another character has to help.")
    if any(after_roll.is_aid_from(lead, face) for face in helped.aid_in(actor.venue_in(campaign))):
        raise Refusal(
            f"{lead.name} has already aided {helped.name}'s next roll, and each helper gives one aid."
        )
    contests.require_standing(lead)
    limits.check_count(len(helped.aid) + 1, limits.LEADS, "helpers on one roll")
    return RollContext(campaign, lead, venue=actor.venue_in(campaign))


def interfere(
    campaign: Campaign, actor: Actor, ref: LeadRef, contest_id: int, called: RollRequest, roll: Roller
) -> Outcome[Roll]:
    stance, going = (
        prepare_interference(campaign, actor, ref, contest_id),
        contests.get_contest(campaign, contest_id),
    )
    call = rolling.parse_unopposed(stance, called, "The number to beat is the Contest's standing result.")
    rolling.require_no_accidental_reveal(stance, actor, ref, call.pool)
    campaign, made = rolling.pay_and_roll(stance, call, roll)
    rolled = rolling.record_roll(
        campaign, actor, replace(made, number=going.last.total, interfering=going.turn)
    )
    return replace(rolled, campaign=after_roll.update_roll(rolled.campaign, rolled.report)).acting_on(
        going.id
    )


def prepare_interference(campaign: Campaign, actor: Actor, ref: LeadRef, contest_id: int) -> RollContext:
    """Builds the context for a Lead's roll to interfere in a Contest, and pays the Plot Point for it."""
    lead, going = (
        get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE),
        contests.get_contest(campaign, contest_id),
    )
    if lead.id in going.leads:
        raise Refusal(f"{lead.name} is in that Contest, and only a third character can interfere.")
    if going.test or not going.under_way:
        raise Refusal("Only a Contest that waits for an answer can be halted. To help someone, use /aid.")
    require_in_scene(campaign, actor.onlookers, going)
    contests.require_standing(lead)
    campaign = plot.transfer_plot(campaign, lead.id, None, 1)
    return RollContext(campaign, campaign.lead(lead.id), venue=going.venue)


def pick_contest(campaign: Campaign, typed: str) -> Contest:
    """Finds a Contest by its number, or by the name of a character who is in just one."""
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
    """Agrees, for one side, to resume a halted Contest. Once both have, each pays the interferer."""
    going = _get_halted_contest(campaign, contest_id, turn)
    side = _pick_agreeing_side(campaign, actor, going)
    if lead := by_id(campaign.leads, side.lead):
        plot.adjust_plot(lead, -1)
    going = going.having(replace(side, goes_on=True))
    if not going.awaited:
        for each in going.sides:
            campaign = plot.transfer_plot(campaign, each.lead, going.halted_by, 1)
            going = going.having(replace(each, goes_on=False))
        going = replace(going, halted_by=None)
    return Outcome(campaign.with_contest(going), going).acting_on(going.id)


def let_it_end(campaign: Campaign, actor: Actor, contest_id: int, turn: int) -> Outcome[ContestClosed]:
    """Ends a halted Contest. Either side, or a GM, may do so."""
    going = _get_halted_contest(campaign, contest_id, turn)
    if not is_gm(campaign, actor) and not _list_sides_played(campaign, actor, going):
        raise Refusal("Only the two sides of that Contest, or a GM, can end it.")
    return Outcome(plot.end_contest(campaign, going), ContestClosed(going)).acting_on(going.id)


def _get_halted_contest(campaign: Campaign, contest_id: int, turn: int) -> Contest:
    going = contests.get_contest_at_turn(campaign, contest_id, turn)
    if going.halted_by is None:
        raise Refusal("That Contest is going on again. Use its latest message; /pending has the link.")
    return going


def _list_sides_played(campaign: Campaign, actor: Actor, going: Contest) -> list[Contestant]:
    return [side for side in going.sides if actor.id in campaign.hands_of_side(side)]


def _pick_agreeing_side(campaign: Campaign, actor: Actor, going: Contest) -> Contestant:
    """Picks the side of a halted Contest on whose behalf the caller agrees to resume it.

    A GM who plays one side can agree only for that side. Otherwise, a double tap would agree for the player
    too, and spend their Plot Point.
    """
    theirs = _list_sides_played(campaign, actor, going)
    if not theirs and not is_gm(campaign, actor):
        raise Refusal("Only the two sides of that Contest, or a GM, can go on with it.")
    for side in going.awaited:
        if side in theirs or not theirs:
            return side
    raise Refusal("You have agreed to go on already. It waits for the other side.")

"""A third character's part: aiding someone's roll, or interfering in a Contest."""

import re
from dataclasses import replace

from engine.actions.access import Actor, LeadRef, get_lead_to_change, is_gm, list_known, require_in_scene
from engine.actions.outcome import Outcome, put_leads
from engine.actions.play import after_roll, contests, plot, rolling
from engine.actions.play.pools import RollContext
from engine.actions.play.rolling import RollRequest
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id
from engine.core import limits
from engine.core.dice import Roller
from engine.core.refusal import Refusal
from engine.smallville.contests import Contest, Contestant
from engine.smallville.rolls import Roll

_NUMBERED = re.compile(r"#?([0-9]+)(?: Contest: .*)?")


def aid(
    campaign: Campaign, actor: Actor, ref: LeadRef, target: str | int, request: RollRequest, roll: Roller
) -> Outcome[Roll]:
    context, helped = prepare_aid(campaign, actor, ref, target), campaign.lead(target).id
    assert context.lead is not None
    parsed = rolling.parse_unopposed(context, request, "Aid has no number to beat.")
    rolling.require_no_accidental_reveal(context, actor, ref, parsed.pool)
    campaign, made = rolling.pay_and_roll(context, parsed, roll, aided=False)
    lead = campaign.lead(helped)
    lead = replace(lead, aid=(*lead.aid, after_roll.make_aid_face(context.lead, made)))
    return rolling.record_roll(put_leads(campaign, lead), actor, replace(made, aiding=helped))


def prepare_aid(campaign: Campaign, actor: Actor, ref: LeadRef, target: str | int) -> RollContext:
    lead, helped = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE), campaign.lead(target)
    if lead.id == helped.id:
        raise Refusal(f"{lead.name} cannot aid themself. Another character has to help.")
    if any(after_roll.is_aid_from(lead, face) for face in helped.aid_in(actor.venue_in(campaign))):
        raise Refusal(f"{lead.name} has already aided {helped.name}'s next roll, and can help only once.")
    contests.require_standing(lead)
    limits.check_count(len(helped.aid) + 1, limits.LEADS, "helpers on one roll")
    return RollContext(campaign, lead, venue=actor.venue_in(campaign))


def interfere(
    campaign: Campaign, actor: Actor, ref: LeadRef, contest_id: int, request: RollRequest, roll: Roller
) -> Outcome[Roll]:
    context = prepare_interference(campaign, actor, ref, contest_id)
    contest = contests.get_contest(campaign, contest_id)
    parsed = rolling.parse_unopposed(context, request, "The number to beat is the Contest's latest total.")
    rolling.require_no_accidental_reveal(context, actor, ref, parsed.pool)
    campaign, made = rolling.pay_and_roll(context, parsed, roll)
    made = replace(made, number=contest.last.total, interfering=contest.turn)
    rolled = rolling.record_roll(campaign, actor, made).acting_on(contest.id)
    return replace(rolled, campaign=after_roll.update_roll(rolled.campaign, rolled.report))


def prepare_interference(campaign: Campaign, actor: Actor, ref: LeadRef, contest_id: int) -> RollContext:
    """Builds the context for a Lead's roll to interfere in a Contest, and pays the Plot Point for it."""
    lead = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE)
    contest = contests.get_contest(campaign, contest_id)
    if lead.id in contest.leads:
        raise Refusal(f"{lead.name} is in that Contest, and only a third character can interfere.")
    if contest.test or not contest.under_way:
        raise Refusal("You can only interfere in a Contest that is under way. To help someone, use /aid.")
    require_in_scene(campaign, actor.readers, contest)
    contests.require_standing(lead)
    campaign = plot.transfer_plot(campaign, lead.id, None, 1)
    return RollContext(campaign, campaign.lead(lead.id), venue=contest.venue)


def pick_contest(campaign: Campaign, actor: Actor, typed: str) -> Contest:
    """Finds a Contest by its number, as in "#12 Contest: …", or by a character who is in just one."""
    campaign.settings.require(Game.SMALLVILLE)
    found = [each for each in list_known(campaign, actor, campaign.contests) if not each.test]
    if number := _NUMBERED.fullmatch(typed.strip()):
        found = [each for each in found if str(each.id) == number[1]]
    elif found:
        lead = campaign.lead(typed)
        found = [each for each in found if lead.id in each.leads]
    if len(found) != 1:
        raise Refusal("Pick the Contest from the list. /pending shows the open ones.")
    return found[0]


def go_on(campaign: Campaign, actor: Actor, contest_id: int, turn: int) -> Outcome[Contest]:
    """Agrees, for one side, to resume a halted Contest. Once both have, each pays the interferer."""
    contest = _get_halted_contest(campaign, contest_id, turn)
    side = _pick_agreeing_side(campaign, actor, contest)
    if lead := by_id(campaign.leads, side.lead):
        plot.adjust_plot(lead, -1)
    contest = contest.having(replace(side, goes_on=True))
    if not contest.awaited:
        for each in contest.sides:
            campaign = plot.transfer_plot(campaign, each.lead, contest.halted_by, 1)
            contest = contest.having(replace(each, goes_on=False))
        contest = replace(contest, halted_by=None)
    return Outcome(campaign.with_item(contest), contest).acting_on(contest.id)


def let_it_end(campaign: Campaign, actor: Actor, contest_id: int, turn: int) -> Outcome[Contest]:
    """Ends a halted Contest. Either side, or a GM, may do so."""
    contest = _get_halted_contest(campaign, contest_id, turn)
    if not is_gm(campaign, actor) and not _list_sides_played(campaign, actor, contest):
        raise Refusal("Only the two sides of that Contest, or a GM, can end it.")
    return Outcome(plot.end_contest(campaign, contest), contest).acting_on(contest.id)


def _get_halted_contest(campaign: Campaign, contest_id: int, turn: int) -> Contest:
    contest = contests.get_contest_at_turn(campaign, contest_id, turn)
    if contest.halted_by is None:
        raise Refusal("That Contest is going on again. Use /pending to find its latest message.")
    return contest


def _list_sides_played(campaign: Campaign, actor: Actor, contest: Contest) -> list[Contestant]:
    sides = ((side, by_id(campaign.leads, side.lead)) for side in contest.sides)
    return [side for side, lead in sides if actor.id in campaign.list_controllers(lead)]


def _pick_agreeing_side(campaign: Campaign, actor: Actor, contest: Contest) -> Contestant:
    """Picks the side of a halted Contest on whose behalf the caller agrees to resume it.

    A GM who plays one side can agree only for that side. Otherwise, a double tap would agree for the player
    too, and spend their Plot Point.
    """
    theirs = _list_sides_played(campaign, actor, contest)
    if not theirs and not is_gm(campaign, actor):
        raise Refusal("Only the two sides of that Contest, or a GM, can decide whether it goes on.")
    for side in contest.awaited:
        if side in theirs or not theirs:
            return side
    raise Refusal("You have already agreed to carry on the Contest. We are waiting for your opponent.")

"""Draws on the Wild Pool and Complications: asking, agreeing, and paying exactly once."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta

from engine.actions.access import Actor, LeadRef, get_lead_to_change, list_known, require_gm, require_in_scene
from engine.actions.growth.drives import change_and_record
from engine.actions.outcome import Outcome, put_leads, require_room_to_wait
from engine.actions.sheets.traits import propagate_renames
from engine.actions.signature.points import buy_bonus, pay_points, pays_from_pool, share_out_pool
from engine.campaign.lead import Lead
from engine.campaign.requests import Decision, Reactions, Request, Verdict
from engine.campaign.scene import Did
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id, get_by_id
from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.signature import complications
from engine.signature.complications import Complication
from engine.signature.points import POOL_BONUS, Currency


def draw(
    campaign: Campaign,
    actor: Actor,
    ref: LeadRef,
    points: int,
    now: datetime,
    reason: str | None = None,
    currency: Currency | None = None,
) -> Outcome[Request]:
    lead = get_lead_to_change(campaign, actor, ref, Game.SIGNATURE)
    limits.check_range(points, 1, POOL_BONUS, "A draw")
    campaign, request = _draft_request(campaign, actor, lead, currency, points, now)
    return _submit_request(campaign, replace(request, reason=names.clean_text(reason or "", "a reason")), now)


def complicate(
    campaign: Campaign,
    actor: Actor,
    ref: LeadRef,
    typed: Complication,
    now: datetime,
    currency: Currency | None = None,
) -> Outcome[Request]:
    lead = get_lead_to_change(campaign, actor, ref, Game.SIGNATURE)
    asked = Complication(
        lead.played_trait(typed.trait, campaign.settings).name,
        names.clean_name(typed.becomes),
        names.clean_text(typed.problems, "its problems"),
        names.clean_text(typed.opportunities, "its opportunities"),
    )
    if not (asked.problems and asked.opportunities):
        raise Refusal("A Complication needs both its problems and its opportunities. Say a little of each.")
    if names.is_same(asked.trait, asked.becomes):
        raise Refusal(f"A Complication takes a new name. Say what {asked.trait} becomes.")
    for other in list_known(campaign, actor, campaign.requests):
        if other.lead == lead.id and other.complication and other.complication.trait == asked.trait:
            raise Refusal(f"You have already asked to make {asked.trait} a Complication. See /pending.")
    campaign, request = _draft_request(campaign, actor, lead, currency, complications.COST, now)
    return _submit_request(campaign, replace(request, complication=asked), now)


def needs_vote(campaign: Campaign, request: Request) -> bool:
    return request.complication is None or pays_from_pool(campaign, campaign.lead(request.lead))


def needs_gm(request: Request) -> bool:
    return request.complication is not None and request.approver is None


def list_awaited_voters(campaign: Campaign, request: Request) -> list[str]:
    """Lists the Players whose agreement a request still needs."""
    if not needs_vote(campaign, request):
        return []
    excused = request.agreed.union(campaign.away)
    return [player for player in campaign.voters if player not in excused]


def find_deadline(campaign: Campaign, request: Request) -> datetime | None:
    """Finds when a request's vote lapses. None if it waits for no voter, since a GM has no deadline."""
    return request.expires if list_awaited_voters(campaign, request) else None


def renew_deadlines(before: Campaign, after: Campaign, now: datetime) -> Campaign:
    """Restarts the deadline of each request that was waiting for no voter before a change, and now is.

    That happens when, for example, the Wild Pool opens or a player comes back.
    """
    for was in before.requests:
        request = by_id(after.requests, was.id)
        # Reactions are not read while no vote is needed, so those on record may be gone.
        known = was if needs_vote(before, was) else replace(was, reacted=())
        if request and not list_awaited_voters(before, was) and list_awaited_voters(after, known):
            renewed = replace(request, expires=_compute_deadline(after, now))
            after = after.with_item(renewed)
    return after


def get_request(campaign: Campaign, request_id: int) -> Request:
    why = "That request has already been decided, or has ended. /pending shows the open ones."
    return get_by_id(campaign.requests, request_id, why)


def pick_request(campaign: Campaign, typed: str) -> Request:
    """Finds a request by its number, or by the name of a Lead who has just one open."""
    campaign.settings.require(Game.SIGNATURE)
    number = names.key(typed).removeprefix("request").lstrip("#")
    if number.isascii() and number.isdigit() and len(number) < 10:
        return get_request(campaign, int(number))
    theirs = [each for each in campaign.requests if names.is_same(campaign.lead(each.lead).name, typed)]
    if len(theirs) != 1:
        raise Refusal("Pick the request from the list, or type its number. /pending shows the open ones.")
    return theirs[0]


def tally(campaign: Campaign, request_id: int, seen: Reactions | None, now: datetime) -> Outcome[Request]:
    """Recounts a request's votes, and decides it if it can be decided.

    `seen` holds the reactions on its ballot message, or is None if they could not be read.
    """
    return _count_votes(campaign, get_request(campaign, request_id), seen, now)


def vote(
    campaign: Campaign, actor: Actor, request_id: int, seen: Reactions | None, now: datetime, *, agree: bool
) -> Outcome[Request]:
    request = get_request(campaign, request_id)
    if actor.id not in campaign.voters:
        raise Refusal("Only Players vote, and you have no active Lead in this campaign.")
    require_in_scene(campaign, actor.readers, request)
    if not needs_vote(campaign, request):
        raise Refusal("That request does not go to a vote: a GM taps Approve on it.")
    # A reaction has no timestamp and may have been in time, but this vote is known to be late.
    if now >= request.expires and (late := _count_votes(campaign, request, seen, now)).decisions:
        return late
    if not agree:
        return _decide_request(campaign, request, Verdict.VETOED, actor.id)
    if actor.id in (request.asker, *request.said):
        raise Refusal("You have already agreed to that request. /pending shows who has yet to vote.")
    return _count_votes(campaign, replace(request, said=(*request.said, actor.id)), seen, now)


def approve(
    campaign: Campaign, actor: Actor, request_id: int, seen: Reactions | None, now: datetime
) -> Outcome[Request]:
    request = get_request_to_judge(campaign, actor, request_id)
    if not needs_gm(request):
        raise Refusal("A GM has approved that Complication already. Now the Players must agree.")
    return _count_votes(campaign, replace(request, approver=actor.id), seen, now)


def reject(campaign: Campaign, actor: Actor, request_id: int, reason: str) -> Outcome[Request]:
    request, reason = get_request_to_judge(campaign, actor, request_id), names.clean_text(reason, "a reason")
    if not reason:
        raise Refusal("Give the player a reason, so that they know what to change before they ask again.")
    return _decide_request(campaign, request, Verdict.REJECTED, actor.id, reason)


def get_request_to_judge(campaign: Campaign, actor: Actor, request_id: int) -> Request:
    require_gm(campaign, actor, "approve or reject a Complication")
    request = get_request(campaign, request_id)
    require_in_scene(campaign, actor.readers, request)
    return request


def withdraw(campaign: Campaign, actor: Actor, request_id: int) -> Outcome[Request]:
    request = get_request(campaign, request_id)
    if actor.id != request.asker:
        get_lead_to_change(campaign, actor, request.lead)
    return _decide_request(campaign, request, Verdict.WITHDRAWN, actor.id)


def carry_votes(campaign: Campaign, request_id: int) -> Outcome[Request]:
    """Stores the ✅ reactions on a request's ballot message as permanent votes.

    It is for when that message is deleted or left behind, so that nobody has to agree again on a new one.
    """
    request = get_request(campaign, request_id)
    said = tuple(dict.fromkeys(request.said + request.reacted))
    request = replace(request, said=said, reacted=())
    return Outcome(campaign.with_item(request), request)


def end_requests(
    campaign: Campaign, requests: Iterable[Request], why: str
) -> tuple[Campaign, tuple[Decision, ...]]:
    """Ends requests with no verdict, as when their Lead is deleted. `why` is the reason shown."""
    decisions: tuple[Decision, ...] = ()
    for request in requests:
        outcome = _decide_request(campaign, request, Verdict.ENDED, why=why)
        campaign, decisions = outcome.campaign, decisions + outcome.decisions
    return campaign, decisions


def close_pool(campaign: Campaign, actor: Actor) -> Outcome[None]:
    """Ends the open draws, and shares out the Wild Pool."""
    require_gm(campaign, actor, "close the Wild Pool", Game.SIGNATURE)
    if not campaign.pool_open:
        raise Refusal("The Wild Pool is not open, so there is nothing to close.")
    draws = [request for request in campaign.requests if request.complication is None]
    campaign, decisions = end_requests(campaign, draws, "The Wild Pool was closed.")
    return Outcome(share_out_pool(campaign), None, decisions=decisions)


def _compute_deadline(campaign: Campaign, now: datetime) -> datetime:
    return now + timedelta(hours=campaign.settings.vote_hours)


def _draft_request(
    campaign: Campaign, actor: Actor, lead: Lead, currency: Currency | None, points: int, now: datetime
) -> tuple[Campaign, Request]:
    require_room_to_wait(campaign)
    campaign, request_id = campaign.take_id()
    currency = currency or campaign.settings.currencies(lead.side)[0]
    request = Request(request_id, lead.id, actor.id, currency, points, _compute_deadline(campaign, now))
    return campaign, replace(request, venue=actor.venue_in(campaign))


def _submit_request(campaign: Campaign, request: Request, now: datetime) -> Outcome[Request]:
    # A dry run, so that nobody is asked to agree to a request that cannot be paid for.
    _grant_request(campaign, request)
    return _count_votes(campaign, request, None, now)


def _count_votes(
    campaign: Campaign, request: Request, seen: Reactions | None, now: datetime
) -> Outcome[Request]:
    if seen is not None and needs_vote(campaign, request):
        request = replace(request, reacted=tuple(each for each in campaign.voters if each in seen.yes))
        if against := [each for each in campaign.voters if each in seen.no]:
            return _decide_request(campaign, request, Verdict.VETOED, against[0])
    lapses = find_deadline(campaign, request)
    if lapses and now >= lapses:
        return _decide_request(campaign, request, Verdict.LAPSED)
    if lapses or needs_gm(request):
        return Outcome(campaign.with_item(request), request)
    try:
        return _decide_request(_grant_request(campaign, request), request, Verdict.PASSED, request.approver)
    except Refusal as why:
        return _decide_request(campaign, request, Verdict.UNPAID, why=str(why))


def _grant_request(campaign: Campaign, request: Request) -> Campaign:
    lead = campaign.lead(request.lead)
    if request.complication is None:
        if lead.feature or lead.retired:
            what = "a Feature" if lead.feature else "retired"
            raise Refusal(f"{lead.name} is {what}, and cannot draw from the Wild Pool. Use /wild spend.")
        if not campaign.pool_open:
            raise Refusal("The Wild Pool is not open. Use /wild spend, or ask a GM for /wildpool open.")
        campaign = buy_bonus(campaign, lead, request.currency, request.points, POOL_BONUS)
        # With the request's id, the bonus is shown on its ballot.
        return put_leads(campaign, replace(campaign.lead(lead.id), bonus_id=request.id))
    old = lead.find(request.complication.trait)
    if old is None:
        raise Refusal(f"{request.complication.trait} is no longer on {lead.name}'s sheet, so ask again.")
    new = complications.turn_into_complication(old, request.complication)
    campaign = pay_points(campaign, lead, request.currency, request.points)
    lead = change_and_record(campaign, campaign.lead(lead.id), Did.COMPLICATED, old, new)
    return propagate_renames(put_leads(campaign, lead), lead, {old.name: new.name})


def _decide_request(
    campaign: Campaign, request: Request, verdict: Verdict, by: str | None = None, why: str = ""
) -> Outcome[Request]:
    decision = Decision(request, campaign.lead(request.lead).name, verdict, by, why)
    return Outcome(campaign.without(request), request, decisions=(decision,))

"""Draws and Complications: the ballot while it waits, and its result."""

from collections.abc import Sequence

from bot.features.signature.ids import ApproveRequest, RejectRequest, WithdrawRequest
from bot.features.signature.views.points import USING_A_BONUS, make_bonus_rows
from bot.storage.posted_messages import PostedMessage
from bot.ui.post import Button, Edit, Form, FormField, News, Post, Showing
from bot.ui.text import (
    CONTENT,
    MENTIONS,
    bold,
    cut,
    format_time,
    lines,
    mention,
    mentions,
    plain,
    quote,
    size,
)
from engine.actions.outcome import Outcome
from engine.actions.signature import requests
from engine.campaign.requests import Decision, Request, Verdict
from engine.campaign.state import Campaign
from engine.core import limits
from engine.core.traits import Mark

YES, NO = "\u2705", "\u274c"
_VERDICTS = {
    Verdict.PASSED: "passed",
    Verdict.UNPAID: "agreed, but not paid",
    Verdict.VETOED: "voted down",
    Verdict.REJECTED: "rejected",
    Verdict.WITHDRAWN: "withdrawn",
    Verdict.LAPSED: "lapsed",
    Verdict.ENDED: "ended",
}


def describe_request(lead: str, request: Request) -> str:
    """Says in plain text what is asked, as in "Mara's draw of 2 Wild Points"."""
    if asked := request.complication:
        return f"{lead}'s Complication, {asked.trait} into {asked.becomes}"
    return f"{lead}'s draw of {request.currency.amount(request.points)}"


def render_ballot(campaign: Campaign, request: Request, obstacles: Sequence[str] = ()) -> News:
    """Makes a request's ballot. `obstacles` are the reasons why reactions cannot be used here."""
    awaited = requests.list_awaited_voters(campaign, request)[:MENTIONS]
    gms = campaign.gms if requests.needs_gm(request) else ()
    head, details = _format_heading(campaign, request), _format_details(request)
    status = lines(_describe_approval(campaign, request), _describe_votes(campaign, request, obstacles))
    # An edit holds one message's worth, and who is awaited must be in it.
    fits = size(lines(head, details, status)) <= CONTENT
    return News(
        Post(
            lines(head, details, status) if fits else lines(head, status, details),
            pings=(*awaited, *gms),
            rows=(_make_buttons(campaign, request),),
            shows=Showing(campaign.id, request.id, ballot=True),
        ),
        about=request.lead,
        summary=lines(head, details),
    )


def render_request(outcome: Outcome[Request], obstacles: Sequence[str]) -> News:
    if outcome.decisions:
        return render_count(outcome, had_a_ballot=False)
    return render_ballot(outcome.campaign, outcome.report, obstacles)


def render_count(outcome: Outcome[Request], *, had_a_ballot: bool = True) -> News:
    """Makes the News for a count of votes. Its text is empty, as `make_announcement` adds any result."""
    campaign, request = outcome.campaign, outcome.report
    passed = any(each.verdict is Verdict.PASSED for each in outcome.decisions)
    if not passed:
        return News(Post(""), about=request.lead)
    if asked := request.complication:
        on_ballot = (f"rating {asked.becomes}", "gains note", "gains complication") if had_a_ballot else ()
        return News(Post(""), about=request.lead, covers=on_ballot)
    rows = make_bonus_rows(campaign, campaign.lead(request.lead))
    return News(Post("", rows=rows), USING_A_BONUS, about=request.lead, covers=("pool",))


def render_agreement(outcome: Outcome[Request], member: str, verb: str) -> News:
    if outcome.decisions:
        return render_count(outcome)
    campaign, request = outcome.campaign, outcome.report
    what = plain(describe_request(campaign.lead(request.lead).name, request))
    tail = f"Still waiting for {name_awaited(campaign, request)}."
    return News(Post(f"{mention(member)} {verb} request #{request.id}, {what}."), tail, about=request.lead)


def name_awaited(campaign: Campaign, request: Request) -> str:
    awaited = requests.list_awaited_voters(campaign, request)
    each = (mentions(awaited) if awaited else "", "a GM's approval" if requests.needs_gm(request) else "")
    return " and ".join(filter(None, each))


def describe_result(decision: Decision) -> str:
    request, by = decision.request, mention(decision.by)
    alone = request.agreed == {request.asker}
    unanimous = "There was nobody else to wait for." if alone else "Everyone agreed."
    how = {
        Verdict.PASSED: f"Approved by {by}." if decision.by else unanimous,
        Verdict.VETOED: f"{by} said no.",
        Verdict.REJECTED: f"{by} says: {quote(decision.why)}",
        Verdict.WITHDRAWN: f"{by} withdrew it.",
        Verdict.LAPSED: "Time ran out before everyone agreed.",
    }.get(decision.verdict, plain(decision.why))
    paid = "" if decision.verdict is Verdict.PASSED else " No points were paid."
    what = plain(describe_request(decision.lead, request))
    what += f" for {quote(request.reason)}" if request.reason else ""
    return f"**Request #{request.id} {_VERDICTS[decision.verdict]}**: {what}. {how}{paid}"


def describe_closed_ballot(decision: Decision) -> str:
    """Writes the text of a decided ballot: what was asked, without the votes."""
    request = decision.request
    what = f"draw {request.currency.amount(request.points)} from the Wild Pool"
    if asked := request.complication:
        what = f"turn {plain(asked.trait)} into the Complication {plain(asked.becomes)}"
    head = (
        f"**Request #{request.id}** ({_VERDICTS[decision.verdict]}): {bold(decision.lead)} asked to {what}."
    )
    return lines(head, _format_details(request))


def put_result_on_ballot(result: Post, permission: str | None) -> Edit:
    """Makes the edit that shows a result on its ballot, for when Discord refuses a new message."""
    why = f"I lack the {permission} permission here" if permission else "Discord refused it"
    remark = f"-# This result could not be a new message: {why}."
    return Edit(lines(cut(result.text, CONTENT - 1 - len(remark)), remark), result.rows)


def render_moved(new: PostedMessage) -> Edit:
    link = f"[Go to its new ballot](<{new.link}>)"
    back = f"Reactions here no longer count: to take back your agreement, react {NO} there."
    return Edit(f"Request #{new.item} has moved, with its votes. {back} {link}")


def render_overtaken(request: int) -> Edit:
    return Edit(f"Request #{request} is closed: it ended while this ballot was being posted.")


REJECTION_FORM = Form(
    "Reject the Complication",
    (FormField("reason", "Why? The player will see this.", limits.TEXT, paragraph=True),),
)


def _format_heading(campaign: Campaign, request: Request) -> str:
    lead, cost = campaign.lead(request.lead), request.currency.amount(request.points)
    if asked := request.complication:
        trait = lead.find(asked.trait)
        rated = f" {trait.rated}" if trait else ""
        turn = f"{plain(asked.trait)}{rated} into the Complication {plain(asked.becomes)}{rated}"
        loses = f" It would lose its **{trait.mark}** mark." if trait and trait.mark is not Mark.NONE else ""
        return f"**Request #{request.id}**: {bold(lead.name)} asks to turn {turn}, for {cost}.{loses}"
    draw = f"{cost} from the Wild Pool, for a +{request.points} bonus"
    return f"**Request #{request.id}**: {bold(lead.name)} asks to draw {draw}."


def _format_details(request: Request) -> str:
    if asked := request.complication:
        return lines(f"Problems: {plain(asked.problems)}", f"Opportunities: {plain(asked.opportunities)}")
    return f"Reason: {plain(request.reason)}" if request.reason else ""


def _describe_approval(campaign: Campaign, request: Request) -> str:
    if request.approver:
        return f"Approved by {mention(request.approver)}."
    if not request.complication:
        return ""
    rule = "Approve it if its problems and opportunities roughly balance."
    return f"Waiting for a GM: {mentions(campaign.gms)}. {rule}"


def _describe_votes(campaign: Campaign, request: Request, obstacles: Sequence[str]) -> str:
    if not requests.needs_vote(campaign, request):
        return ""
    awaited, command = (
        requests.list_awaited_voters(campaign, request),
        f"`/wildpool vote request:{request.id}`",
    )
    how = f"Players: react {YES} to agree or {NO} to refuse, or use {command}."
    if obstacles:
        how = f"Players: vote with {command}, since {' and '.join(obstacles)}."
    elif request.said:
        how += f" If you agreed by command or on an earlier ballot, only {NO} takes that back."
    agreed = [player for player in campaign.players if player in request.agreed]
    so_far = f"Agreed: {mentions(agreed) if len(agreed) <= 10 else f'{len(agreed)} Players'}"
    if not awaited:
        return so_far
    lapses = f"One refusal ends the request, and it lapses {format_time(request.expires)}."
    return lines(so_far, f"Waiting for: {mentions(awaited)}", f"{how} {lapses}")


def _make_buttons(campaign: Campaign, request: Request) -> tuple[Button, ...]:
    ids = campaign.id, request.id
    approve = [Button("Approve", ApproveRequest(*ids), "success")] if requests.needs_gm(request) else []
    reject = [Button("Reject", RejectRequest(*ids), "danger")] if request.complication else []
    return (*approve, *reject, Button("Withdraw", WithdrawRequest(*ids)))

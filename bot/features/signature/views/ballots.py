"""Draws and Complications: the ballot while it waits, and its result."""

from collections.abc import Iterator, Sequence

from bot.announcing.formats import name_mark
from bot.announcing.live import Caption, captions_any_change, draws_live
from bot.features.ids import ApproveRequest, RejectRequest, WithdrawRequest
from bot.storage.posted_messages import PostedMessage
from bot.ui.post import Button, Edit, LiveMessage, News, Post
from bot.ui.text import MENTIONS, bold, format_count, format_time, lines, mention, mentions, plain, quote
from engine.actions.outcome import Outcome
from engine.actions.signature import requests
from engine.campaign.requests import Decision, Request, Verdict
from engine.campaign.state import Campaign, by_id
from engine.core import names
from engine.core.traits import Mark
from engine.signature.points import Currency

YES, NO = "\u2705", "\u274c"


def describe_request(lead: str, request: Request) -> str:
    """Says in plain text what is asked, as in "Mara's request to draw 2 Wild Points"."""
    if asked := request.complication:
        return f"{lead}'s request to turn {asked.trait} into {asked.becomes}"
    return f"{lead}'s request to draw {request.currency.amount(request.points)}"


@draws_live
def draw_ballot(campaign: Campaign, item: int) -> LiveMessage | None:
    if not (request := by_id(campaign.requests, item)):
        return None
    awaited, gms = requests.list_awaited_voters(campaign, request), requests.needs_gm(request)
    judging = f"{mentions(campaign.gms)}, tap **Approve** if the problems and opportunities roughly balance."
    approved = f"Approved by {mention(request.approver)}." if request.approver else ""
    approval = _describe_agreement(campaign, request, request.approver, "approves")
    return LiveMessage(
        lines(_format_details(request), approved, _describe_votes(campaign, request)),
        lines(judging if gms else "", f"Waiting for {mentions(awaited)} to vote." if awaited else ""),
        (_make_buttons(campaign, request),),
        (*awaited[:MENTIONS], *(campaign.gms if gms else ())),
        _format_heading(campaign, request),
        result=approved and f"{approval} Still waiting for {name_awaited(campaign, request)}.",
        verdict=request.approver,
        asker=request.asker,
    )


@captions_any_change
def caption_decisions(outcome: Outcome[object]) -> Iterator[Caption]:
    for each in outcome.decisions:
        request, result = each.request, _describe_result(each)
        heading = lines(result, _format_details(request) if request.complication else "")
        yield Caption(request.id, heading, words=result, asker=request.asker)


def render_request(outcome: Outcome[Request], obstacles: Sequence[str]) -> News:
    """Announces a new request. `obstacles` are the reasons why reactions cannot be used here."""
    campaign, request = outcome.campaign, outcome.report
    if outcome.decisions:
        return render_count(outcome, had_a_ballot=False)
    why = f"I may not see {YES} or {NO} here, because {names.join(obstacles)}."
    how = Post(f"Please vote with `/wildpool vote request:{request.id}`. {why}")
    then = (how,) if obstacles and requests.needs_vote(campaign, request) else ()
    working = lines(_format_heading(campaign, request), _format_details(request))
    return News(Post("", then=then), about=request.lead, item=request.id, working=working)


def render_count(outcome: Outcome[Request], *, had_a_ballot: bool = True) -> News:
    """Announces a count of votes. It has no text of its own, as the caption of a decision says it all."""
    request, asked = outcome.report, outcome.report.complication
    if not outcome.decisions:
        return News(Post(""), about=request.lead, quiet=True)
    covers = ["pool", "points", *([] if outcome.before.lead(request.lead).bonus else ["bonus"])]
    if asked:
        covers += [f"rating {asked.becomes}", "gains note", *(["now complication"] if had_a_ballot else [])]
    return News(Post(""), about=request.lead, covers=tuple(covers), item=request.id)


def render_vote(outcome: Outcome[Request], member: str) -> News:
    campaign, request = outcome.campaign, outcome.report
    if outcome.decisions:
        return render_count(outcome)
    said = Post(_describe_agreement(campaign, request, member, "agrees to"))
    return News(said, f"Still waiting for {name_awaited(campaign, request)}.", about=request.lead)


def render_approval(outcome: Outcome[Request]) -> News:
    campaign, request = outcome.campaign, outcome.report
    if outcome.decisions:
        return render_count(outcome)
    working = _describe_agreement(campaign, request, request.approver, "approves")
    return News(Post(""), about=request.lead, item=request.id, working=working)


def _describe_agreement(campaign: Campaign, request: Request, member: str | None, verb: str) -> str:
    return f"{mention(member)} {verb} {plain(describe_request(campaign.lead(request.lead).name, request))}."


def name_awaited(campaign: Campaign, request: Request) -> str:
    awaited = requests.list_awaited_voters(campaign, request)
    votes = [f"{mentions(awaited)} to vote"] if awaited else []
    return ", and for ".join([*votes, "a GM's approval"] if requests.needs_gm(request) else votes)


def _describe_result(decision: Decision) -> str:
    request, by, why = decision.request, mention(decision.by), plain(decision.why)
    who, reason = bold(decision.lead), f" ({quote(request.reason)})" if request.reason else ""
    if decision.verdict is not Verdict.PASSED:
        fate = {
            Verdict.UNPAID: f"got a yes, **but cannot go ahead**. {why}",
            Verdict.VETOED: f"was **voted down** by {by}.",
            Verdict.REJECTED: f"was **rejected**. {by} says: {quote(decision.why)}",
            Verdict.WITHDRAWN: f"was **withdrawn** by {by}.",
            Verdict.LAPSED: "has **lapsed**: time ran out before everyone agreed.",
            Verdict.ENDED: f"is **off**. {why}",
        }[decision.verdict]
        return f"{plain(describe_request(decision.lead, request))}{reason} {fate} No points were spent."
    if asked := request.complication:
        turned = f"{plain(asked.trait)} becomes a Complication, {bold(asked.becomes)}"
        return f"{who}'s {turned}. {by} approved it, and it cost {request.currency.amount(request.points)}."
    agreed = "" if request.agreed == {request.asker} else " Everyone agreed."
    return f"{who} draws {_format_draw(request)}{reason}.{agreed}"


def _format_draw(request: Request) -> str:
    amount = format_count(request.points, "point" if request.currency is Currency.WILD else "Heart Point")
    return f"{amount} from the Wild Pool, for a +{request.points} bonus"


def render_moved(new: PostedMessage) -> Edit:
    back = f"To take back a yes, react {NO} on [the new message](<{new.link}>)."
    return Edit(f"This vote has moved, and the votes so far still count. {back}")


def _format_heading(campaign: Campaign, request: Request) -> str:
    lead, cost = campaign.lead(request.lead), request.currency.amount(request.points)
    if asked := request.complication:
        trait = lead.find(asked.trait)
        old, loses = plain(asked.trait) + (f" {trait.rated}" if trait else ""), ""
        if trait and trait.mark is not Mark.NONE:
            loses = f" {plain(asked.trait)} would stop being **{name_mark(trait.mark)}**."
        turn = f"{old} into a Complication, {plain(asked.becomes)}"
        return f"{bold(lead.name)} asks to spend {cost} to turn {turn}.{loses}"
    return f"{bold(lead.name)} asks to draw {_format_draw(request)}."


def _format_details(request: Request) -> str:
    if asked := request.complication:
        return lines(f"Problems: {plain(asked.problems)}", f"Opportunities: {plain(asked.opportunities)}")
    return f"Reason: {plain(request.reason)}" if request.reason else ""


def _describe_votes(campaign: Campaign, request: Request) -> str:
    if not requests.needs_vote(campaign, request):
        return ""
    agreed = [player for player in campaign.players if player in request.agreed]
    who = mentions(agreed) if len(agreed) <= 10 else f"{len(agreed)} Players"
    if not requests.list_awaited_voters(campaign, request):
        return f"The vote is in, and {who} agreed." + ("" if requests.needs_gm(request) else " One moment…")
    # The ballot may move to a channel where reactions cannot be used, so it offers both ways to vote.
    how = f"Every Player must agree. Vote with {YES} or {NO}, or with `/wildpool vote request:{request.id}`."
    back = f" To take back a yes, vote {NO}." if request.said else ""
    return lines(how, f"-# Voting closes {format_time(request.expires)}.{back}", f"Agreed: {who}")


def _make_buttons(campaign: Campaign, request: Request) -> tuple[Button, ...]:
    ids = campaign.id, request.id
    approve = [Button("Approve", ApproveRequest(*ids), "success")] if requests.needs_gm(request) else []
    reject = [Button("Reject", RejectRequest(*ids), "danger")] if request.complication else []
    return (*approve, *reject, Button("Withdraw", WithdrawRequest(*ids)))

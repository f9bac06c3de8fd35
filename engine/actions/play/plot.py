"""Plot Points: given by the GM, spent, paid to another character, and passed on when a Contest ends."""

from dataclasses import dataclass, replace

from engine.actions.access import Actor, LeadRef, acting_lead
from engine.actions.outcome import Outcome, changed, put
from engine.actions.play.contest_deeds import noted
from engine.actions.signature.points import receiver
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id, dropped
from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.smallville.contests import Contest


@dataclass(frozen=True, slots=True)
class Moved:
    """Plot Points that a Lead got, spent, or paid `to` another, and why."""

    lead: Lead
    points: int
    reason: str
    to: Lead | None = None


def give(
    campaign: Campaign, actor: Actor, ref: LeadRef, points: int, reason: str | None = None
) -> Outcome[Moved]:
    lead = with_plot(receiver(campaign, actor, ref, Game.SMALLVILLE, points), points)
    return changed(campaign, lead).reporting(Moved(lead, points, _reason(reason)))


def spend(
    campaign: Campaign, actor: Actor, ref: LeadRef, points: int, reason: str | None = None
) -> Outcome[Moved]:
    lead = acting_lead(campaign, actor, ref, Game.SMALLVILLE)
    limits.between(points, 1, limits.NUMBER, "The points to spend")
    after = spent(campaign, lead.id, points, contest_of(campaign, lead.id))
    return Outcome(after, Moved(lead, points, _reason(reason))).about(lead)


def pay(
    campaign: Campaign, actor: Actor, ref: LeadRef, to: str, points: int, reason: str | None = None
) -> Outcome[Moved]:
    lead, taker = acting_lead(campaign, actor, ref, Game.SMALLVILLE), campaign.lead(to)
    limits.between(points, 1, limits.NUMBER, "The points to pay")
    if taker.id == lead.id:
        raise Refusal(f"{lead.name} cannot pay themself. Name another character in the to option.")
    return Outcome(
        paid(campaign, lead.id, taker.id, points), Moved(lead, points, _reason(reason), taker)
    ).about(lead, taker)


def can_pay(lead: Lead, points: int) -> bool:
    """A Feature always can, since the GM has unlimited Plot Points."""
    return lead.feature or lead.plot >= points


def with_plot(lead: Lead, points: int) -> Lead:
    if not can_pay(lead, -points):
        has = f"{lead.plot} Plot Point{'' if lead.plot == 1 else 's'}"
        raise Refusal(f"{lead.name} has {has}, and that takes {-points}. A GM gives more with /plot give.")
    return replace(lead, plot=max(0, lead.plot + points))


def paid(campaign: Campaign, giver: int | None, taker: int | None, points: int) -> Campaign:
    """Moves Plot Points from one character to another. None stands for the GM's supply."""
    for lead_id, change in ((giver, -points), (taker, points)):
        if points and (lead := by_id(campaign.leads, lead_id)):
            campaign = put(campaign, with_plot(lead, change))
    return campaign


def spent(campaign: Campaign, lead: int, points: int, contest_id: int | None) -> Campaign:
    """By the book, what is spent in a Contest is kept for the other side."""
    campaign = paid(campaign, lead, None, points)
    contest = by_id(campaign.contests, contest_id)
    if contest is None or contest.test or not campaign.settings.by_the_book:
        return campaign
    side = contest.side_of(lead)
    return campaign.with_contest(contest.having(replace(side, spent=side.spent + points)))


def contest_of(campaign: Campaign, lead: int) -> int | None:
    """Of the Contests that a Lead is in, the one that moved last."""
    theirs = [each for each in campaign.contests if lead in each.leads and not each.test]
    return max(theirs, key=lambda each: each.turn).id if theirs else None


def settled_up(campaign: Campaign, contest: Contest) -> Campaign:
    """Ends a Contest: notes how it ended, and gives each side the Plot Points that the other spent."""
    campaign = replace(noted(campaign, contest), contests=dropped(campaign.contests, contest.id))
    for side in contest.sides:
        campaign = paid(campaign, None, contest.facing(side.lead).lead, side.spent)
    return campaign


def _reason(reason: str | None) -> str:
    return names.clean_text(reason or "", "a reason")

"""Plot Points: given by the GM, spent, paid to another character, and passed on when a Contest ends."""

from dataclasses import dataclass, replace

from engine.actions.access import Actor, LeadRef, get_lead_to_change
from engine.actions.outcome import Outcome, commit_lead, put_leads
from engine.actions.play.contest_deeds import record_contest_end
from engine.actions.signature.points import get_receiver
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id
from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.core.rooms import Venue
from engine.smallville.contests import Contest


@dataclass(frozen=True, slots=True)
class PlotMoved:
    """The report of Plot Points that a Lead got, spent or paid. `to` is the character paid, if any."""

    lead: Lead
    points: int
    reason: str
    to: Lead | None = None


def give_plot(
    campaign: Campaign, actor: Actor, ref: LeadRef, points: int, reason: str | None = None
) -> Outcome[PlotMoved]:
    lead = adjust_plot(get_receiver(campaign, actor, ref, Game.SMALLVILLE, points), points)
    report = PlotMoved(lead, points, names.clean_text(reason or "", "a reason"))
    return commit_lead(campaign, lead).reporting(report)


def spend_plot(
    campaign: Campaign, actor: Actor, ref: LeadRef, points: int, reason: str | None = None
) -> Outcome[PlotMoved]:
    lead = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE)
    limits.check_range(points, 1, limits.NUMBER, "The points to spend")
    contest = find_latest_contest(campaign, lead.id, actor.venue_in(campaign))
    after = charge_plot(campaign, lead.id, points, contest)
    return Outcome(after, PlotMoved(lead, points, names.clean_text(reason or "", "a reason"))).about(lead)


def pay_plot(
    campaign: Campaign, actor: Actor, ref: LeadRef, to: str | int, points: int, reason: str | None = None
) -> Outcome[PlotMoved]:
    lead, taker = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE), campaign.lead(to)
    limits.check_range(points, 1, limits.NUMBER, "The points to pay")
    if taker.id == lead.id:
        raise Refusal(f"{lead.name} cannot pay themself. Name another character in the to option.")
    report = PlotMoved(lead, points, names.clean_text(reason or "", "a reason"), taker)
    return Outcome(transfer_plot(campaign, lead.id, taker.id, points), report).about(lead, taker)


def can_pay(lead: Lead, points: int) -> bool:
    """Whether a character has that many Plot Points. A Feature always does, as the GM's are unlimited."""
    return lead.feature or lead.plot >= points


def adjust_plot(lead: Lead, points: int) -> Lead:
    if not can_pay(lead, -points):
        cost = "a Plot Point" if points == -1 else f"{-points} Plot Points"
        has = f"only {lead.plot}" if lead.plot else "none"
        raise Refusal(f"That takes {cost}, and {lead.name} has {has}. A GM can give more with /plot give.")
    return replace(lead, plot=max(0, lead.plot + points))


def transfer_plot(campaign: Campaign, giver: int | None, taker: int | None, points: int) -> Campaign:
    """Moves Plot Points from one character to another. None stands for the GM's supply."""
    for lead_id, change in ((giver, -points), (taker, points)):
        if points and (lead := by_id(campaign.leads, lead_id)):
            campaign = put_leads(campaign, adjust_plot(lead, change))
    return campaign


def charge_plot(campaign: Campaign, lead: int, points: int, contest_id: int | None) -> Campaign:
    """Takes Plot Points from a Lead. By the book, those spent in a Contest go to the opponent at its end."""
    campaign = transfer_plot(campaign, lead, None, points)
    contest = by_id(campaign.contests, contest_id)
    if contest is None or contest.test or not campaign.settings.by_the_book:
        return campaign
    side = contest.side_of(lead)
    return campaign.with_item(contest.having(replace(side, spent=side.spent + points)))


def find_latest_contest(campaign: Campaign, lead: int, venue: Venue) -> int | None:
    """Finds the id of the Lead's Contest that had the most recent turn, in this venue's scene."""
    here = (each for each in campaign.contests if each.venue.shares_scene(venue))
    theirs = [each for each in here if lead in each.leads and not each.test]
    return max(theirs, key=lambda each: each.turn).id if theirs else None


def end_contest(campaign: Campaign, contest: Contest) -> Campaign:
    """Ends a Contest: notes how it ended, and gives each side the Plot Points that the other spent."""
    campaign = record_contest_end(campaign, contest).without(contest)
    for side in contest.sides:
        campaign = transfer_plot(campaign, None, contest.facing(side.lead).lead, side.spent)
    return campaign

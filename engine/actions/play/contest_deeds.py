"""Noting how a Contest ended, for the recap and the season."""

from dataclasses import replace

from engine.actions.outcome import put_leads
from engine.actions.visibility.audience import find_known_names, make_room_viewer
from engine.campaign.scene import Deed, Did
from engine.campaign.state import Campaign, by_id
from engine.smallville import trouble
from engine.smallville.contests import Contest, Contestant
from engine.smallville.crowds import Crowd


def record_contest_end(campaign: Campaign, contest: Contest) -> Campaign:
    """Records a Contest's end on the sheet of each character in it. Tests are not recorded."""
    if contest.test:
        return campaign
    room = contest.venue.aside
    known = find_known_names(campaign, make_room_viewer(room))
    order = 1 + max((deed.order for lead in campaign.leads for deed in lead.deeds), default=0)
    for side, did in zip(contest.sides, _judge_sides(campaign, contest), strict=True):
        if lead := by_id(campaign.leads, side.lead):
            other = by_id(campaign.leads, contest.facing(side.lead).lead)
            opponent = known.get(other.id, other.name) if other else trouble.NAME
            stakes = side.stakes or contest.stakes
            deed = Deed(campaign.episode.number, did, "", opponent=opponent, stakes=stakes, order=order)
            campaign = put_leads(campaign, lead.having_done(replace(deed, room=room)))
    return campaign


def record_showdown_end(campaign: Campaign, crowd: Crowd) -> Campaign:
    """Records a Showdown as the Contests that its winner won, first against those who gave in."""
    assert crowd.winner is not None
    winner = Contestant(crowd.winner.lead, crowd.winner.total or 0)
    stressed_out = {lead.id for lead in campaign.leads if lead.stressed_out}
    for each in sorted(crowd.entrants, key=lambda each: each.total is not None or each.lead in stressed_out):
        if each.lead != winner.lead:
            loser = Contestant(each.lead, each.total)
            last, other = (winner, loser) if each.total is None else (loser, winner)
            contest = Contest(crowd.id, 0, last, other, crowd.stakes, venue=crowd.venue)
            campaign = record_contest_end(campaign, contest)
    return campaign


def close_if_settled(campaign: Campaign, crowd: Crowd) -> Campaign:
    """Stores a group Test or Showdown, and closes a Showdown whose winner has no Stress left to inflict."""
    if crowd.winner and not crowd.to_stress:
        return record_showdown_end(campaign, crowd).with_item(replace(crowd, closed=True))
    return campaign.with_item(crowd)


def _judge_sides(campaign: Campaign, contest: Contest) -> tuple[Did, Did]:
    """Says how the Contest ended for the side that rolled last, and for the other."""
    stressed_out = {lead.id for lead in campaign.leads if lead.stressed_out}
    if contest.halted_by is not None:
        return Did.HALTED, Did.HALTED
    if contest.decided or contest.last.lead in stressed_out:
        return Did.LOST, Did.WON
    return Did.WON, Did.LOST if contest.other.lead in stressed_out else Did.GAVE_IN

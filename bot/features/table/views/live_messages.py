"""Choosing the feature that words each kind of live message. This module is the bot's `LiveViews`."""

from collections.abc import Sequence
from dataclasses import replace

from bot.announcing.live import item_showing
from bot.features.contests import views as contest_views
from bot.features.growth.views import advancing
from bot.features.pathways.views import board
from bot.features.signature.views import ballots
from bot.ui.post import Drawing, Post, Showing
from bot.ui.text import lines
from engine.campaign.requests import Decision
from engine.campaign.state import Campaign, by_id


def drawing(campaign: Campaign, item: int) -> Drawing | None:
    """None if the thing is over, or is a roll that is not loaded."""
    if request := by_id(campaign.requests, item):
        ballot = ballots.ballot(campaign, request).post
        return Drawing(ballot.text, rows=ballot.rows, pings=ballot.pings)
    if campaign.pathways.chart and campaign.pathways.id == item:
        return replace(board.board(campaign), stands_alone=True)
    for lead in campaign.leads:
        if (offer := lead.scene.offer) and offer.id == item:
            return advancing.offer_drawing(campaign, lead, offer)
    return contest_views.drawing(campaign, item)


def posted_again(campaign: Campaign, waiting: int, obstacles: Sequence[str] = ()) -> Post:
    """A new message for a roll or for something that waits. The old one then loses its controls."""
    if request := by_id(campaign.requests, waiting):
        return ballots.ballot(campaign, request, obstacles).post
    item, above = item_showing(campaign, waiting), ""
    if contest := by_id(campaign.contests, waiting):
        above = contest_views.heading(campaign, contest)
    for lead in campaign.leads:
        if (offer := lead.scene.offer) and offer.id == item:
            above = advancing.offer_heading(campaign, lead, offer)
    now = drawing(campaign, item)
    assert now is not None
    return Post(
        lines(above, now.body, now.status), now.rows, pings=now.pings, shows=Showing(campaign.id, item, above)
    )


def word_decision(decision: Decision) -> tuple[str, str]:
    return ballots.result(decision), ballots.closing(decision)

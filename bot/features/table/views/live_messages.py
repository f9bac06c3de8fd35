"""Choosing the feature that words each kind of live message. This module is the bot's `LiveViews`."""

from collections.abc import Sequence
from dataclasses import replace

from bot.announcing.live import compose, find_item_id
from bot.features.contests import views as contest_views
from bot.features.crowds import views as crowd_views
from bot.features.growth.views import advancing, tag_scenes
from bot.features.pathways.views import board
from bot.features.signature.views import ballots
from bot.features.signature.views.actions import draw_action
from bot.ui.post import LiveMessage, Post, Showing
from engine.campaign.requests import Decision
from engine.campaign.state import Campaign, by_id


def draw_item(campaign: Campaign, item: int) -> LiveMessage | None:
    """Draws the live message of the item with this id.

    None if it has ended, or is a roll that is not loaded.
    """
    if request := by_id(campaign.requests, item):
        ballot = ballots.render_ballot(campaign, request).post
        return LiveMessage(ballot.text, rows=ballot.rows, pings=ballot.pings)
    if campaign.pathways.chart and campaign.pathways.id == item:
        return replace(board.draw_board(campaign), stands_alone=True)
    for lead in campaign.leads:
        if (offer := lead.scene.offer) and offer.id == item:
            return advancing.draw_offer(campaign, lead, offer)
    if crowd := by_id(campaign.crowds, item):
        return crowd_views.draw_crowd(campaign, crowd)
    if clash := by_id(campaign.clashes, item):
        return draw_action(campaign, clash)
    if (roll := by_id(campaign.rolls, item)) and roll.crowd == item:
        # Trouble's roll for a group Test that is no longer kept. Its message stays as it was last drawn.
        return None
    return tag_scenes.draw_card(campaign, item) or contest_views.draw_turn(campaign, item)


def post_again(campaign: Campaign, waiting: int, obstacles: Sequence[str] = ()) -> Post:
    """Makes a new post for a roll, or an open request, Contest or offer.

    Its old message loses its controls.
    """
    if request := by_id(campaign.requests, waiting):
        return ballots.render_ballot(campaign, request, obstacles).post
    item = find_item_id(campaign, waiting)
    now = draw_item(campaign, item)
    assert now is not None
    return Post(
        compose(now, "", ""), now.rows, pings=now.pings, shows=Showing(campaign.id, item, now.heading)
    )


def word_decision(decision: Decision) -> tuple[str, str]:
    return ballots.describe_result(decision), ballots.describe_closed_ballot(decision)

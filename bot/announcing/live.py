"""Live messages: those of rolls, Contest turns, offers and requests, which are redrawn as the campaign
changes.

These things draw their ids from one counter. A Contest is shown by the message of its latest turn.
"""

from collections.abc import Iterator
from typing import Protocol

from bot.storage.posted_messages import PostedMessage
from bot.ui.controls import Control
from bot.ui.post import Edit, LiveMessage, Post, TextRow
from bot.ui.text import CONTENT, PAGE, cut, lines, size
from engine.campaign.requests import Decision
from engine.campaign.state import Campaign, by_id

_MOVED = "-# This goes on in a later message."
_OVER = "-# This no longer waits for an answer."


class LiveViews(Protocol):
    """The features' wording of live messages. The client hands it down to the lower layers."""

    def draw_item(self, campaign: Campaign, item: int) -> LiveMessage | None: ...

    def post_again(self, campaign: Campaign, waiting: int) -> Post: ...

    def word_decision(self, decision: Decision) -> tuple[str, str]:
        """Gives a decided request's result, and its ballot's last words."""


def find_item_id(campaign: Campaign, waiting: int) -> int:
    """Gives the id under which the message of a waiting thing is stored: for a Contest, its latest turn."""
    contest = by_id(campaign.contests, waiting)
    return contest.turn if contest else waiting


def list_outdated(views: LiveViews, before: Campaign, after: Campaign) -> list[int]:
    """Lists the things that may have a message already, and that read differently after a change."""
    items = {find_item_id(before, each) for each in before.waiting} | {roll.id for roll in before.rolls}
    if before.pathways.chart and (after.in_pathways or after.pathways != before.pathways):
        # A finished board wakes for a newcomer, and loses its button to a new one.
        items.add(before.pathways.id)
    return [item for item in sorted(items) if views.draw_item(before, item) != views.draw_item(after, item)]


def find_items_with(views: LiveViews, campaign: Campaign, control: Control) -> Iterator[int]:
    """Finds the things that a control names, and whose messages still have that control."""
    for item in control.item_ids:
        if drawn := views.draw_item(campaign, item):
            each = (part for row in drawn.rows for part in (row if isinstance(row, tuple) else [row]))
            if any(not isinstance(part, TextRow) and part.control == control for part in each):
                yield item


def make_redraw(now: LiveMessage | None, posted: PostedMessage, *, controls: bool = True) -> Edit:
    """Makes the edit that updates a live message. Only its controls change if the new text is unknown or too
    long.
    """
    rows = now.rows if now and controls else ()
    has_its_words = posted.above is not None or (now and now.stands_alone)
    if not (has_its_words and (now or posted.above)):
        return Edit(rows=rows)
    status = _OVER if now is None else now.status if controls else _MOVED
    text = lines(posted.above, now.body if now else "", posted.below, status)
    return Edit(text if size(text) <= CONTENT else None, rows)


def render_campaign_deleted(posted: PostedMessage) -> Edit:
    return Edit(lines(cut(posted.above or "", PAGE), "This has ended, because its campaign was deleted."))

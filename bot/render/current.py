"""How each roll, Contest turn, offer and request reads now. Their messages are redrawn from this alone.

These things draw their ids from one counter. A Contest is shown by the message of its latest turn.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from bot.render import advancing, ballots, contests, pathways
from bot.render.post import Drawing, Edit, Post, Showing, Words
from bot.render.text import CONTENT, PAGE, cut, lines, size
from bot.storage.posted_messages import PostedMessage
from engine.campaign.state import Campaign, by_id

_MOVED = "-# This goes on in a later message."
_OVER = "-# This no longer waits for an answer."


def drawing(campaign: Campaign, item: int) -> Drawing | None:
    """None if the thing is over, or is a roll that is not loaded."""
    if request := by_id(campaign.requests, item):
        ballot = ballots.ballot(campaign, request).post
        return Drawing(ballot.text, rows=ballot.rows, pings=ballot.pings)
    if campaign.pathways.chart and campaign.pathways.id == item:
        return replace(pathways.board(campaign), stands_alone=True)
    for lead in campaign.leads:
        if (offer := lead.scene.offer) and offer.id == item:
            return advancing.offer_drawing(campaign, lead, offer)
    return contests.drawing(campaign, item)


def item_showing(campaign: Campaign, waiting: int) -> int:
    """The id under which the message of something that waits is remembered."""
    contest = by_id(campaign.contests, waiting)
    return contest.turn if contest else waiting


def outdated(before: Campaign, after: Campaign) -> list[int]:
    """The things that could have a message already, and that read differently after a change."""
    items = {item_showing(before, each) for each in before.waiting} | {roll.id for roll in before.rolls}
    if before.pathways.chart and (after.in_pathways or after.pathways != before.pathways):
        # A finished board wakes for a newcomer, and loses its button to a new one.
        items.add(before.pathways.id)
    return [item for item in sorted(items) if drawing(before, item) != drawing(after, item)]


def offering(campaign: Campaign, control: str, ids: Collection[int]) -> Iterator[int]:
    """Those of these things that have this control."""
    for item in ids:
        if drawn := drawing(campaign, item):
            each = (part for row in drawn.rows for part in (row if isinstance(row, tuple) else [row]))
            if any(not isinstance(part, Words) and part.custom_id == control for part in each):
                yield item


def redrawn(now: Drawing | None, posted: PostedMessage, *, controls: bool = True) -> Edit:
    """A message keeps its text if its own words are not on record, or if the new text would not fit."""
    rows = now.rows if now and controls else ()
    has_its_words = posted.above is not None or (now and now.stands_alone)
    if not (has_its_words and (now or posted.above)):
        return Edit(rows=rows)
    status = _OVER if now is None else now.status if controls else _MOVED
    text = lines(posted.above, now.body if now else "", posted.below, status)
    return Edit(text if size(text) <= CONTENT else None, rows)


def campaign_deleted(posted: PostedMessage) -> Edit:
    return Edit(lines(cut(posted.above or "", PAGE), "This has ended, because its campaign was deleted."))


def posted_again(campaign: Campaign, waiting: int, obstacles: Sequence[str] = ()) -> Post:
    """A new message for a roll or for something that waits. The old one then loses its controls."""
    if request := by_id(campaign.requests, waiting):
        return ballots.ballot(campaign, request, obstacles).post
    item, above = item_showing(campaign, waiting), ""
    if contest := by_id(campaign.contests, waiting):
        above = contests.heading(campaign, contest)
    for lead in campaign.leads:
        if (offer := lead.scene.offer) and offer.id == item:
            above = advancing.offer_heading(campaign, lead, offer)
    now = drawing(campaign, item)
    assert now is not None
    return Post(
        lines(above, now.body, now.status), now.rows, pings=now.pings, shows=Showing(campaign.id, item, above)
    )

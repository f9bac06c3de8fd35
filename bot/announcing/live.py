"""Live messages: those of rolls, Contest turns, Tag Scenes, offers and requests, redrawn as play goes on.

Each is known by the id of the "item" that it shows, and all items take their ids from one counter. A Contest
is shown by the message of its latest turn.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Protocol

from bot.storage.posted_messages import PostedMessage
from bot.ui.controls import Control
from bot.ui.post import Addition, Edit, LiveMessage, Post, TextRow
from bot.ui.text import CONTENT, PAGE, SMALL, attach, cut, lines, size
from engine.campaign.requests import Decision
from engine.campaign.state import Campaign, by_id

_BETWEEN_ADDITIONS = "\n\n"
_UNDONE = "\x1e"
"""Marks an addition that is not shown while its change is undone."""


class LiveViews(Protocol):
    """The functions that write live messages.

    The features implement them, and the client passes them down.
    """

    def draw_item(self, campaign: Campaign, item: int) -> LiveMessage | None: ...

    def post_again(self, campaign: Campaign, waiting: int) -> Post: ...

    def word_decision(self, decision: Decision) -> tuple[str, str]:
        """Returns two texts for a request that has ended: its result, and its closed ballot."""


def find_item_id(campaign: Campaign, waiting: int) -> int:
    """Finds the id that an open item's message is stored under: its own, or a Contest's latest turn's."""
    contest = by_id(campaign.contests, waiting)
    return contest.turn if contest else waiting


def list_outdated(views: LiveViews, before: Campaign, after: Campaign) -> list[int]:
    """Lists the ids of the items whose live messages read differently after a change."""
    items = {find_item_id(before, each) for each in before.waiting} | {roll.id for roll in before.rolls}
    items |= {crowd.id for crowd in before.crowds}
    items |= {lead.scene.id for lead in before.leads if lead.scene.id}
    if before.pathways.chart and (after.in_pathways or after.pathways != before.pathways):
        # A finished board wakes for a newcomer, and loses its button to a new one.
        items.add(before.pathways.id)
    return [item for item in sorted(items) if views.draw_item(before, item) != views.draw_item(after, item)]


def find_items_with(views: LiveViews, campaign: Campaign, control: Control) -> Iterator[int]:
    """Yields the id of each item that a control refers to, if its live message still has that control."""
    for item in control.item_ids:
        if drawn := views.draw_item(campaign, item):
            each = (
                part
                for row in drawn.unfolded or drawn.rows
                for part in (row if isinstance(row, tuple) else [row])
            )
            if any(not isinstance(part, TextRow) and part.control == control for part in each):
                yield item


def compose(now: LiveMessage, above: str | None, below: str | None) -> str:
    """Joins a live message's text: its heading, the item as it is `now`, its additions and its status."""
    heading = now.heading if now.stands_alone else above or now.heading
    return lines(attach(lines(heading, now.body), _show_additions(below)), now.status)


def _show_additions(below: str | None) -> str:
    return lines(*(each for each in (below or "").split(_BETWEEN_ADDITIONS) if not each.startswith(_UNDONE)))


def make_redraw(
    now: LiveMessage | None, posted: PostedMessage, *, controls: bool = True, may_cut: bool = True
) -> Edit:
    """Makes the edit that brings a live message up to date.

    If the text is too long and `may_cut` is set, its additions are shortened so that its result stays true.
    If the text is unknown, or is still too long, only the controls change.
    """
    has_its_words = posted.above is not None or (now and now.stands_alone)
    if not (has_its_words and (now or posted.above)):
        return Edit(rows=now.rows if now and controls else ())
    now = now or LiveMessage("")
    now = now if controls else replace(now, status="", rows=())
    text, added = lines(posted.said, compose(now, posted.above, posted.below)), _show_additions(posted.below)
    if may_cut and 0 < (excess := size(text) - CONTENT) < size(added):
        text = lines(posted.said, compose(now, posted.above, cut(added, size(added) - excess)))
    return Edit(text if size(text) <= CONTENT else None, now.rows)


def add_words(posted: PostedMessage, words: str) -> PostedMessage:
    return replace(posted, below=_BETWEEN_ADDITIONS.join(filter(None, (posted.below, words))))


def mark_words(posted: PostedMessage, sentence: str, *, undone: bool) -> PostedMessage:
    """Hides a live message's latest addition that begins with `sentence`, or shows it if not `undone`."""
    added, (was, now) = (posted.below or "").split(_BETWEEN_ADDITIONS), (_UNDONE, "")
    if undone:
        was, now = now, was
    for at in reversed(range(len(added))):
        if added[at].startswith(was + sentence.rstrip(".…")):
            added[at] = now + added[at].removeprefix(was)
            return replace(posted, below=_BETWEEN_ADDITIONS.join(added))
    return posted


def render_pointer(adds: Addition, posted: PostedMessage, *, added: bool, seen: bool) -> Post:
    """Makes a short post that links to a live message, to ping whoever must move or to point out an addition.

    `added` says whether the addition is on that message, and `seen` whether people will notice it there.
    """
    words = "" if seen or (adds.call and not adds.words) else lines(adds.words, adds.result)
    if added:
        words = " ".join(line for line in words.split("\n") if not line.startswith((SMALL, "- ")))
    link = f"[Go to it](<{posted.link}>)"
    return Post(
        (" " if added else "\n").join(filter(None, (words, f"{adds.call} {link}".strip()))), pings=adds.pings
    )


def render_campaign_deleted(posted: PostedMessage) -> Edit:
    return Edit(lines(cut(posted.above or "", PAGE), "This has ended, because its campaign was deleted."))


def put_on_ballot(posted: PostedMessage, result: Post) -> Edit | None:
    """Makes the edit that replaces a ballot with its result and the request's details. None if too long."""
    verdict, _, changes = result.text.partition("\n")
    details = (posted.closing or "").split("\n")[1:]
    text = lines(verdict, *(each for each in details if not each.startswith("Reason:")), changes)
    return Edit(text, result.rows) if size(text) <= CONTENT else None

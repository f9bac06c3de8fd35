"""Live messages: those of rolls, Contest turns, crowds, Tag Scenes, offers, requests and held bonuses.

Each is known by the id of the "item" that it shows, and all items take their ids from one counter. It is
drawn afresh from that item and the captions that the history's standing entries have for it.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from bot.ui.post import LiveMessage
from bot.ui.text import CONTENT, cut, lines, size
from engine.actions.outcome import Outcome
from engine.actions.visibility.audience import ANYONE, Viewer, filter_campaign, make_room_viewer
from engine.campaign.state import Campaign, Item, by_id, diff_by_id

UNDONE = "-# This has been undone."


@dataclass(frozen=True, slots=True)
class Caption:
    """What one entry of the history puts on an item's message: a `heading`, a `line` below, or both.

    The latest heading stays when the item itself is gone. A line is left out while its entry is `undone`.
    The rest is not stored: `words` point the change out, and must reach `asker` if one waits for them.
    """

    item: int
    heading: str = ""
    line: str = ""
    undone: bool = False
    words: str = ""
    asker: str | None = None


Draw = Callable[[Campaign, int], LiveMessage | None]
MakeCaptions = Callable[[Outcome[object]], Iterable[Caption]]
_DRAWERS: list[Draw] = []
CAPTIONERS: list[MakeCaptions] = []


def draws_live(draw: Draw) -> Draw:
    """Registers a function that draws one kind of item by its id, and gives None for any other id."""
    _DRAWERS.append(draw)
    return draw


def captions_any_change(make: MakeCaptions) -> MakeCaptions:
    """Registers a function that captions the items which a change of any kind can end."""
    CAPTIONERS.append(make)
    return make


def draw_item(campaign: Campaign, item: int) -> LiveMessage | None:
    """Draws the item with this id. None if it has ended, or is a roll that is not loaded."""
    return next(filter(None, (draw(campaign, item) for draw in _DRAWERS)), None)


def find_item_id(campaign: Campaign, waiting: int) -> int:
    """Finds the id that an open item's message is stored under: its own, or a Contest's latest turn's."""
    contest = by_id(campaign.contests, waiting)
    return contest.turn if contest else waiting


def list_live_items(campaign: Campaign) -> set[int]:
    """Lists the items whose messages are kept current. An older roll's button explains itself when tapped."""
    items = {find_item_id(campaign, each) for each in campaign.waiting} | {campaign.pathways.id}
    items |= {each.id for group in (campaign.rolls, campaign.crowds, campaign.clashes) for each in group}
    items |= {lead.bonus_id for lead in campaign.leads if lead.bonus}
    return (items | {lead.scene.id or 0 for lead in campaign.leads}) - {0}


def list_affected_rolls(before: Campaign, after: Campaign) -> list[int]:
    """Lists the rolls whose buttons a change may alter, which must be loaded to be redrawn."""
    changed = {lead for lead, _, _ in diff_by_id(before.leads, after.leads)}
    everyone = before.trouble != after.trouble or before.settings != after.settings
    latest = (pair for each in (before, after) for scene in each.scenes for pair in scene.latest_rolls)
    rolls = [roll for lead, roll in latest if everyone or lead in changed]
    rolls += after.rolls_in_play - before.rolls_in_play
    return [roll for roll in rolls if roll > after.episode.id]


@dataclass(frozen=True, slots=True)
class Update:
    """A live message as it should now be. `text` is all that is known of it, and may be just its last lines.

    `news` are the words for a new line that points to it, and `urgent` is set if someone waits for them.
    `newly_awaited` are the members who have a new move to make, which `status` tells them.
    `aside` is the id of the room that it was drawn for, if that is an aside.
    """

    item: int
    text: str
    is_whole: bool
    drawn: LiveMessage
    is_new: bool = False
    news: str = ""
    urgent: bool = False
    asker: str | None = None
    newly_awaited: tuple[str, ...] = ()
    aside: int | None = None


def compose(campaign: Campaign, item: int, captions: Sequence[Caption], *, ending: bool = False) -> Update:
    """Draws an item's whole message. If it would be too long, the oldest of its lines give way.

    If `ending` is set, the item is about to go, so its message asks nothing of anyone.
    """
    drawn, standing = draw_item(campaign, item), [each for each in captions if not each.undone]
    if drawn and ending:
        drawn = LiveMessage(drawn.body, heading=drawn.heading)
    heading, added = _find_heading(standing), [each.line for each in standing if each.line]
    if drawn is None:
        # A heading with no line only says how a vote ended, and that stands: undo never reopens one.
        had_effect = any(each.heading and each.line for each in captions)
        is_undone = bool(captions) and not heading and (not standing or had_effect)
        drawn = LiveMessage(UNDONE if is_undone else "", heading=_find_heading(captions))
    heading = heading or drawn.heading
    top = lines(heading, drawn.body)

    def join() -> str:
        return lines(top, *added, drawn.status)

    while size(join()) > CONTENT and added[1:]:
        del added[0]
    if added and 0 < (excess := size(join()) - CONTENT) < size(added[0]):
        added = [cut(added[0], size(added[0]) - excess)]
    # Only the start of a text that is still too long is sure to be shown, and who is awaited must be in that.
    text = join() if size(join()) <= CONTENT else lines(heading, drawn.status, drawn.body, *added)
    return Update(item, text, bool(top), drawn)


def _find_heading(captions: Sequence[Caption]) -> str:
    return next((each.heading for each in reversed(captions) if each.heading), "")


def compose_for_room(
    whole: Campaign, item: int, captions: Sequence[Caption], aside: int | None, *, ending: bool = False
) -> Update:
    """Draws an item's message for its readers: the table, and those in the room with the id `aside`."""
    own = _find_item(whole, item)
    rooms = {aside, own.venue.aside.id if own and own.venue.aside else None}
    seen = filter_campaign(whole, Viewer(sees=lambda room: room.id in rooms))
    return replace(compose(seen, item, captions, ending=ending), aside=next(filter(None, rooms), None))


def _find_item(campaign: Campaign, item: int) -> Item | None:
    return campaign.find_item(next((each.id for each in campaign.contests if each.turn == item), item))


def find_outdated(
    before: Campaign, after: Campaign, captioned: Collection[int]
) -> dict[int, LiveMessage | None]:
    """Finds the items whose messages a change outdates, each with how it was drawn before."""
    old, new = (filter_campaign(each, ANYONE) for each in (before, after))
    items = sorted({*list_live_items(old), *list_live_items(new), *captioned})
    was, now = _draw_each(before, old, items), _draw_each(after, new, items)
    return {item: was[item] for item in items if item in captioned or was[item] != now[item]}


def _draw_each(whole: Campaign, seen: Campaign, items: Iterable[int]) -> dict[int, LiveMessage | None]:
    """Draws items as `seen` from anywhere or, once rooms know different Features, each for its own room."""
    filter_for = cache(lambda room: filter_campaign(whole, make_room_viewer(room)))
    found = ((item, _find_item(whole, item) if whole.introduced_in else None) for item in items)
    return {item: draw_item(filter_for(own.venue.aside) if own else seen, item) for item, own in found}


def add_news(update: Update, was: LiveMessage | None, caption: Caption | None) -> Update:
    """Works out what is new on a message, and who must hear of it."""
    now = update.drawn
    asked = was.pings if was and was.asks == now.asks else ()
    turned = was is not None and now.verdict is not None and was.verdict != now.verdict
    changed = was is not None and now.result != was.result
    # A message that can no longer be drawn whole does not show its new line, so the news must.
    words = "" if caption is None else caption.words if update.is_whole else caption.line
    return replace(
        update,
        is_new=was is None,
        news=f"{words} {now.result}".strip() if turned or (caption and changed) else words,
        urgent=turned or bool(caption and caption.asker) or (was is None and bool(now.pings)),
        asker=(caption.asker if caption else None) or ((was.asker or now.asker) if was and turned else None),
        newly_awaited=tuple(member for member in now.pings if member not in asked),
    )

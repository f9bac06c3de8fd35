"""Counting and showing what a member has missed, and moving their bookmark."""

from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from bot.features.catching_up import views
from bot.features.ids import CatchUp
from bot.features.table.views import pending
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Tap
from bot.messaging import rooms
from bot.storage import bookmarks, posted_messages, story
from bot.storage.story import Stretch
from engine.actions.access import require_at_table
from engine.actions.story.scripts import sort_for_catching_up
from engine.actions.visibility.audience import filter_story
from engine.campaign.state import Campaign, by_id
from engine.campaign.story import Passage
from engine.core.refusal import Refusal
from engine.core.rooms import Privacy


async def count_unread(reply: Reply, campaign: Campaign) -> str:
    """Says what the member has missed, as "1 new post" or "100+ new posts". Empty if nothing."""
    with suppress(Refusal):
        stretch, unread = await _read_unread(reply, campaign, brief=True)
        if count := len(unread) + stretch.uncopied:
            return f"{_format_count(stretch, count)} new post{'s' * (count > 1 or stretch.is_full)}"
    return ""


@handles(CatchUp)
async def catch_up(reply: Reply, _tap: Tap[CatchUp]) -> None:
    reply.make_private()
    campaign = await reply.campaign()
    require_at_table(campaign, reply.actor, "catch up")
    stretch, unread = await _read_unread(reply, campaign, brief=False)
    page, headings = views.fill_page(unread), {}
    for _, scene in groupby(page, lambda each: each.scene):
        told = list(scene)
        current = by_id(campaign.scenes, told[0].scene)
        title = current.title if current else await reply.store.read(story.find_title, campaign.id, told[-1])
        message = next(filter(None, (stretch.messages.get(each.id) for each in told)), None)
        headings[told[0].id] = views.format_heading(campaign, told[0], title, reply.place.guild, message)
    left = _format_count(stretch, len(unread) - len(page)) or ("More" if stretch.is_full else "")
    posted = await reply.store.read(posted_messages.find_waiting, campaign) if campaign.waiting else {}
    links = pending.make_links(campaign, posted, reply.place.readers.caller)
    waiting = pending.list_waiting_for(campaign, reply.actor.id, links)
    if await reply.send(views.render_page(campaign, page, headings, left, waiting)) and page:
        shown = stretch.shown | {each.id for each in page}
        place = (stretch.after, shown) if len(page) < len(unread) else (stretch.end, frozenset[int]())
        await reply.store.run(bookmarks.move, campaign.id, reply.actor.id, *place)


async def _read_unread(reply: Reply, campaign: Campaign, *, brief: bool) -> tuple[Stretch, list[Passage]]:
    """Reads the next stretch that holds something new that the member may read, in the order to show it."""
    while True:
        stretch = await reply.store.read(story.read_stretch, campaign, reply.actor.id, brief=brief)
        readable = sort_for_catching_up(await _keep_readable(reply, campaign, stretch.passages))
        unread = [each for each in readable if each.id not in stretch.shown]
        if unread or stretch.uncopied or not stretch.is_full:
            return stretch, unread
        await reply.store.run(bookmarks.move, campaign.id, reply.actor.id, stretch.end)


async def _keep_readable(reply: Reply, campaign: Campaign, told: tuple[Passage, ...]) -> tuple[Passage, ...]:
    """Filters passages for the caller. Permissions do not show who is in a private thread, so it asks."""
    caller, asides = reply.place.readers.caller, {each.room for each in told if each.room}
    threads = {
        room.id
        for room in asides
        if room.privacy is Privacy.PRIVATE_THREAD and not caller.may_read(campaign, room)
    }
    joined = {each for each in threads if await rooms.is_in_private_thread(reply.interaction, each)}
    reader = replace(caller, sees=lambda room: room.id in joined or caller.sees(room))
    return filter_story(campaign, told, reader)


def _format_count(stretch: Stretch, count: int) -> str:
    return f"{count}{'+' if stretch.is_full else ''}" if count else ""

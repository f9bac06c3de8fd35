"""Sending what a change has outdated: editing each live message, posting a new one, and pointing out news."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from weakref import WeakValueDictionary

import discord

from bot.announcing.live import Update, find_item_id
from bot.messaging import delivery
from bot.messaging.mentions import name_outsiders
from bot.messaging.responder import Responder
from bot.storage import posted_messages
from bot.storage.channel_links import DiscordPlace, NoCampaign, Shard
from bot.storage.posted_messages import PostedMessage
from bot.storage.store import Store, Written, draw_live_message
from bot.ui.controls import make_letter_token
from bot.ui.post import Edit, Post
from bot.ui.text import CONTENT, MENTIONS, cut, lines, mention, mentions
from bot.upkeep.scheduler import RETRY, Scheduler
from engine.actions.access import is_in_scene

log = logging.getLogger(__name__)
Key = tuple[int, int]
"""A campaign's id, and the id of an item in it."""
OnPosted = Callable[[PostedMessage], Awaitable[None]]


@dataclass
class _Turns:
    """Lets a message's jobs take turns. Each sends the `newest` drawing, so none undoes a later one."""

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    order: int = -1
    newest: Update | None = None
    posted: PostedMessage | None = None


@dataclass(frozen=True, slots=True)
class Job:
    """One message to bring up to date, from the channel `place`. `responder` answers whoever is acting there.

    If `new` is set, the item is posted afresh when it has no message, with that post's files and cards.
    `is_subject` is set if the change is announced on this message, and `told` if another post tells of it.
    """

    place: DiscordPlace
    update: Update
    posted: PostedMessage | None
    turns: _Turns
    responder: Responder | None = None
    new: Post | None = None
    is_subject: bool = False
    told: bool = False


class LiveMessages:
    def __init__(
        self, client: discord.Client, store: Store, scheduler: Scheduler, on_posted: OnPosted
    ) -> None:
        self._client, self._store, self._scheduler, self._on_posted = client, store, scheduler, on_posted
        self._turns: WeakValueDictionary[Key, _Turns] = WeakValueDictionary()

    def plan(self, written: Written, responder: Responder | None) -> list[Job]:
        """Lists a change's jobs, its own message first. Call it as soon as the change is committed."""
        place, told, jobs = written.ticket.place, written.announcement, []
        is_aloud = bool(responder) and not (told.post.private or told.item or told.quiet)
        opened = _list_opened_here(written) if responder and written.updates else ()
        has_result = any(each.urgent and at and at.channel == place.channel for each, at in written.updates)
        for update, posted in sorted(written.updates, key=lambda each: each[0].item != told.shown_on):
            turns, is_subject = self._take_turns(place, update.item), update.item == told.shown_on
            if written.order > turns.order:
                turns.order, turns.newest = written.order, update
            new = told.post if is_subject else Post("") if update.item in opened else None
            # A result that the announcement gives needs no line of its own, nor does the cause of a result.
            heard = is_aloud and bool(posted and posted.result and posted.channel == place.channel)
            heard = heard or (is_subject and has_result and not update.urgent)
            jobs.append(Job(place, update, posted, turns, responder, new, is_subject, heard))
        return jobs

    async def carry_out(self, job: Job) -> int | None:
        """Brings one message up to date, and returns its id. None if Discord would take none of it."""
        async with job.turns.lock:
            posted = job.turns.posted or job.posted
            if posted is None and not job.update.is_new:
                # An earlier change may have been posting it when this one was made.
                posted = await self._store.read(
                    posted_messages.find, job.place.campaign or 0, job.update.item
                )
            edited = bool(posted and not (job.new and job.new.cards) and await self._edit(job, posted))
            if posted and (edited or job.new is None or (job.posted and job.posted.result)):
                return await self._point_out(job, posted, edited=edited)
            fresh = await self._post(job) if job.new and job.update.text else None
        if fresh:
            await self._scheduler.now(("record", fresh.key), partial(self._record, fresh))
        return fresh.message if fresh else None

    async def mend(
        self, place: DiscordPlace, item: int, responder: Responder | None = None, *, new: Post | None = None
    ) -> None:
        """Draws an item from the record and sends that, with any result that is still untold.

        If `new` is given it is posted afresh, unless the bot is acting alone and it has a message already.
        """
        turns = self._take_turns(place, item)
        if turns.lock.locked() and not responder:
            # A slow reply is carrying it, and the rest of catching up need not wait for that.
            mend = partial(self.mend, place, item, new=new)
            self._scheduler.later(("check", place.campaign, item), RETRY, mend)
            return
        with suppress(NoCampaign):
            async with turns.lock:
                update, posted = await self._store.read(draw_live_message, place, item)
                posted, turns.newest = turns.posted if posted is None else posted, update
                if posted and posted.result:
                    update = replace(update, news=posted.result, urgent=True, asker=posted.asker)
                job, fresh = Job(place, update, posted, turns, responder, new, bool(responder)), None
                if new and update.drawn.rows and (responder or not (posted and posted.message)):
                    fresh = await self._post(job)
                elif posted:
                    await self._point_out(job, posted, edited=await self._edit(job, posted))
            if fresh:
                await self._scheduler.now(("record", fresh.key), partial(self._record, fresh))

    async def mend_if_stale(self, posted: PostedMessage, message: discord.Message) -> None:
        """Redraws a message that has just been fetched, if an outage or a crash has left it out of date."""
        update, _ = await self._store.read(draw_live_message, posted.place, posted.item)
        wanted = await name_outsiders(self._client, posted.channel, _make_edit(update, posted))
        if wanted.text is not None and message.content != cut(wanted.text, CONTENT):
            await self.mend(posted.place, posted.item)

    async def resume(self, shard: Shard) -> None:
        for posted in await self._store.read(posted_messages.list_untold, shard):
            await self._scheduler.now(("mend", posted.key), partial(self.mend, posted.place, posted.item))

    def _take_turns(self, place: DiscordPlace, item: int) -> _Turns:
        return self._turns.setdefault((place.campaign or 0, item), _Turns())

    async def _edit(self, job: Job, posted: PostedMessage) -> bool:
        """Edits a message. If it is the one that was tapped, the edit is the tap's answer too."""
        edit, responder = _make_edit(job.turns.newest or job.update, posted), job.responder
        if responder and responder.awaits_update_of(posted.message):
            return await responder.update(edit)
        try:
            if posted.message:
                await delivery.edit_message(self._client, posted.channel, posted.message, edit)
        except delivery.FAILURES as error:
            self._note_failure(posted, error)
            return False
        return bool(posted.message)

    async def _post(self, job: Job) -> PostedMessage | None:
        assert job.new is not None
        update, place, responder = job.turns.newest or job.update, job.place, job.responder
        actor = str(responder.interaction.user.id) if responder else None
        pings = tuple(each for each in update.drawn.pings if each != actor)
        text = lines(job.new.said, update.text)
        post = replace(job.new, text=text, rows=update.drawn.rows, pings=pings, then=())
        posted = PostedMessage(
            place.guild, place.campaign or 0, update.item, place.channel, said=post.said or None
        )
        if message := await self._send(job, posted, post, place.channel, new=job.new):
            job.turns.posted = replace(posted, message=message, aside=update.aside)
            return job.turns.posted
        return None

    async def _record(self, posted: PostedMessage) -> None:
        """Records an item's new message. The one that it replaces loses its controls."""
        old = await self._store.run(posted_messages.remember, posted)
        if old and old.message and old.message != posted.message:
            await delivery.try_edit(self._client, old.channel, old.message, Edit())
        await self._on_posted(posted)

    async def _point_out(self, job: Job, posted: PostedMessage, *, edited: bool) -> int | None:
        """Posts a line with a link to an edited message, if the edit alone would go unnoticed."""
        update, responder, is_owed = job.update, job.responder, bool(job.posted and job.posted.result)
        actor = str(responder.interaction.user.id) if responder else None
        newly_awaited = tuple(member for member in update.newly_awaited if member != actor)
        channel = job.place.channel if job.is_subject and responder else posted.channel
        is_shown = edited and update.is_whole and channel == posted.channel
        if update.urgent:
            is_needed = not (job.told or (is_shown and self._is_last(posted)))
        else:
            is_noticed = is_shown and (update.drawn.quiet or delivery.is_in_view(posted.message or 0))
            is_needed = job.is_subject and bool(update.news) and not (is_noticed or (job.told and is_shown))
        asker = update.asker if is_needed and update.asker not in (actor, *newly_awaited) else None
        news = update.news if is_needed or (update.urgent and not job.told) else ""
        call = update.drawn.status if newly_awaited or not news else ""
        link = f"[Go to it](<{posted.link}>)" if posted.message else ""
        sent = None
        if newly_awaited or is_needed:
            words = (asker and f"{mention(asker)}:", news, call) if news else (call, asker and mention(asker))
            text = " ".join(filter(None, (*words, link)))
            pings = (*newly_awaited, *filter(None, [asker]))[:MENTIONS]
            sent = await self._send(job, posted, Post(text, pings=pings), channel)
            # Posting wakes an archived thread, in which nothing could be edited.
            edited = edited or bool(sent and await self._edit(job, posted))
        elif job.is_subject and responder and not (responder.has_spoken or update.drawn.quiet):
            await responder.send(Post(lines(update.news, link), private=True))
        if is_owed and (sent or job.told or (edited and not self._scheduler.is_set(("mend", posted.key)))):
            # A job of its own, so that trying it again never repeats the line.
            await self._scheduler.now(
                ("mend", posted.key), lambda: self._store.run(posted_messages.mark_told, *posted.key)
            )
        return posted.message if edited else sent

    async def _send(
        self, job: Job, posted: PostedMessage, post: Post, channel: int, new: Post | None = None
    ) -> int | None:
        """Sends a line that points to an item's message or, if `new` is given, that message itself."""
        if job.responder and channel == job.place.channel:
            return await job.responder.send(post)
        try:
            nonce = f"{'b' if new else 'r'}{posted.campaign}.{posted.item}.{make_letter_token(post.text, 6)}"
            return await delivery.send_to(self._client, channel, post, nonce)
        except delivery.FAILURES as error:
            self._note_failure(posted, error, new)
            return None

    def _note_failure(self, posted: PostedMessage, error: Exception, new: Post | None = None) -> None:
        log.info("Could not show item %s in channel %s: %s", posted.key, posted.channel, error)
        if delivery.is_temporary(error):
            mend = partial(self.mend, posted.place, posted.item, new=new)
            self._scheduler.later(("mend", posted.key), RETRY, mend)

    def _is_last(self, posted: PostedMessage) -> bool:
        return getattr(self._client.get_channel(posted.channel), "last_message_id", None) == posted.message


def ping_askers(announcement: Post, jobs: list[Job], actor: str) -> Post:
    """Has an announcement ping those who waited for the results that it gives."""
    askers = dict.fromkeys(job.update.asker for job in jobs if job.told)
    if not (asked := [each for each in askers if each and each != actor]):
        return announcement
    text = lines(announcement.text, f"{mentions(asked)}, that was your request.")
    return replace(announcement, text=text, pings=(*announcement.pings, *asked)[:MENTIONS])


def _make_edit(update: Update, posted: PostedMessage) -> Edit:
    return Edit(lines(posted.said, update.text) if update.is_whole else None, update.drawn.rows)


def _list_opened_here(written: Written) -> Collection[int]:
    """Lists the items that a change has left waiting in this scene, and that did not wait before."""
    before, after, where = written.outcome.before, written.after, written.ticket.place.readers
    if before.episode.id != after.episode.id:
        return ()
    here = {find_item_id(after, each.id) for each in after.waiting_items if is_in_scene(after, where, each)}
    return here - {find_item_id(before, each) for each in before.waiting}

"""Keeping each ballot counted, current, and announced once decided, whatever befell the bot meanwhile."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from weakref import WeakValueDictionary

import discord

from bot.messaging import delivery, permissions
from bot.messaging.delivery import FAILURES
from bot.render import ballots
from bot.render.announcements import Announcement, worded
from bot.render.post import Edit, Post
from bot.render.text import CONTENT, cut
from bot.storage import posted_messages
from bot.storage.ledger import Ticket
from bot.storage.posted_messages import PostedMessage
from bot.storage.shards import Shard
from bot.storage.store import Store, Written
from bot.upkeep import reactions, results
from bot.upkeep.reactions import Reading
from bot.upkeep.scheduler import Scheduler
from engine.actions import requests
from engine.actions.outcome import Outcome
from engine.campaign.requests import Reactions, Request
from engine.campaign.state import Campaign, by_id
from engine.core.refusal import Refusal

Key = tuple[int, int]
"""A campaign's id and a request's."""


class Ballots:
    def __init__(
        self, client: discord.Client, store: Store, scheduler: Scheduler, changed: Callable[[int], None]
    ) -> None:
        self._client, self._store, self._scheduler, self._changed = client, store, scheduler, changed
        self._database = store.database
        self._watched: dict[int, Key] = {}
        self._queued: set[Key] = set()
        self._untold: set[Key] = set()
        self._announcing: Counter[Key] = Counter()
        self._put_off: set[Key] = set()
        self._locks: WeakValueDictionary[Key, asyncio.Lock] = WeakValueDictionary()

    async def resume(self, shard: Shard) -> None:
        """Catches up on votes cast, deadlines passed and results unsent while the bot was away."""
        found = await self._database.read(lambda db: posted_messages.ballots(db, shard))
        self._watched.update(
            {posted.message: (posted.campaign, posted.item) for posted in found if posted.message}
        )
        for posted in found:
            key = (posted.campaign, posted.item)
            if posted.result is None:
                await self.review(key)
            elif key not in self._announcing:
                await self.close(key, heard=False)

    @asynccontextmanager
    async def announcing(self, keys: Collection[Key]) -> AsyncIterator[None]:
        """A ballot or result that is on its way in a reply must not be taken for lost, and repeated."""
        self._announcing.update(keys)
        try:
            yield
        finally:
            self._announcing -= Counter(keys)
            for key in self._put_off.intersection(keys):
                self._put_off.discard(key)
                await self.review(key)

    async def heard_of(self, message: int) -> None:
        if key := self._watched.get(message):
            await self.review(key)

    async def adopt(self, posted: PostedMessage) -> None:
        """Makes a message that has just been posted the request's one ballot."""
        alarm = ("adopt", posted.campaign, posted.item)
        self._scheduler.cancel(alarm)
        await self._scheduler.now(alarm, partial(self._adopt, posted))

    @asynccontextmanager
    async def counting(self, campaign: Campaign, request: Request) -> AsyncIterator[Reactions | None]:
        """The reactions on a ballot now, if they matter, with no other count of it until the block ends."""
        key = (campaign.id, request.id)
        async with self._lock(key):
            posted = await self._posted(key) if requests.needs_vote(campaign, request) else None
            try:
                reading = posted and await reactions.read(self._client, posted)
            except FAILURES:
                raise Refusal("Discord would not show me the ballot just now. Please try again.") from None
            yield reading.seen if reading else None

    async def review(self, key: Key) -> None:
        """Counts a ballot afresh. Events that pile up behind one count share the next."""
        if key not in self._queued:
            self._queued.add(key)
            await self._scheduler.now(("count", key), partial(self._review, key))

    async def close(self, key: Key, *, heard: bool, post: Post | None = None) -> None:
        """Finishes a decided request. `heard`: the table has had its result already."""
        await self._scheduler.now(("close", key), partial(self._close, key, heard, post))

    def claim_untold(self, key: Key) -> bool:
        """True, once, for a result that its own channel refused. The caller tells it, and then closes it."""
        untold = key in self._untold
        self._untold.discard(key)
        return untold

    async def _adopt(self, posted: PostedMessage) -> None:
        key = (posted.campaign, posted.item)
        self._watch(posted)
        async with self._lock(key):
            old = await self._posted(key)
            if old is None:
                await self._retire(posted, ballots.overtaken(posted.item))
                return
            if moved := old.message not in (None, posted.message):
                await self._write(old, partial(requests.carry_votes, request_id=posted.item))
                await self._retire(old, ballots.moved(posted))
            await self._database.write(lambda db: posted_messages.move(db, posted))
        if moved:
            await self.review(key)
        else:
            await self._dress(posted, await self._store.campaign(posted.place))

    async def _retire(self, posted: PostedMessage, last_words: Edit) -> None:
        """Reactions on a ballot that no longer counts would be lost in silence, so it says so."""
        if posted.message:
            self._watched.pop(posted.message, None)
            await delivery.tidy(self._client, posted.channel, posted.message, last_words)

    async def _review(self, key: Key) -> None:
        async with self._lock(key):
            self._queued.discard(key)
            posted = await self._posted(key)
            if posted is None or posted.result is not None:
                return
            if posted.message is None and key in self._announcing:
                self._put_off.add(key)
                return
            reading = await reactions.read(self._client, posted)
            now, seen = discord.utils.utcnow(), reading.seen if reading else None
            written = await self._write(posted, lambda c: requests.tally(c, posted.item, seen, now))
            if written and not written.outcome.decisions:
                await self._redraw(posted, written.outcome.campaign, written.outcome.report, reading)
        if written:
            self._changed(posted.campaign)
        if written and written.outcome.decisions:
            await self.close(key, heard=False, post=written.wording.post)

    async def _write(
        self, posted: PostedMessage, rule: Callable[[Campaign], Outcome[Request]]
    ) -> Written[Announcement] | None:
        ticket = Ticket(posted.place, discord.utils.utcnow())
        # A refusal here means that something else has ended the request first.
        with suppress(Refusal):
            return await self._store.write(ticket, rule, worded(ballots.counted))
        return None

    async def _redraw(
        self, posted: PostedMessage, campaign: Campaign, request: Request, reading: Reading | None
    ) -> None:
        post = ballots.ballot(campaign, request, self._lacks(posted)).post
        self._set_lapse((posted.campaign, posted.item), campaign, request)
        if posted.message is None:
            nonce = f"b{posted.campaign}.{posted.item}"
            posted = replace(
                posted, message=await delivery.send_to(self._client, posted.channel, post, nonce)
            )
            self._watch(posted)
            await self._database.write(lambda db: posted_messages.move(db, posted))
        elif reading is None or reading.message.content != cut(post.text, CONTENT):
            await delivery.tidy(self._client, posted.channel, posted.message, Edit(post.text, post.rows))
            if reading is None:
                return
        await self._dress(posted, campaign, reading.ours if reading else frozenset())

    async def _dress(
        self, posted: PostedMessage, campaign: Campaign, ours: frozenset[str] = frozenset()
    ) -> None:
        """Gives an open ballot the reactions to tap, and the alarm for its lapse."""
        key, request = (posted.campaign, posted.item), by_id(campaign.requests, posted.item)
        if request is None:
            return
        self._set_lapse(key, campaign, request)
        if posted.message and requests.needs_vote(campaign, request) and not self._lacks(posted):
            await reactions.offer(self._client, posted.channel, posted.message, ours)

    async def _close(self, key: Key, heard: bool, post: Post | None) -> None:
        async with self._lock(key):
            posted = await self._posted(key)
            if posted is None or posted.result is None:
                return
            self._watched.pop(posted.message or 0, None)
            self._scheduler.cancel(("lapse", key))
            if heard:
                await results.close_ballot(self._client, posted)
            elif not await results.announce(self._client, posted, post or Post(posted.result)):
                self._untold.add(key)
                return
            self._untold.discard(key)
            # A chore of its own, so that trying it again never repeats the announcement.
            await self._scheduler.now(
                ("close", key), partial(self._database.write, lambda db: posted_messages.clear(db, *key))
            )

    def _watch(self, posted: PostedMessage) -> None:
        if posted.message:
            self._watched[posted.message] = (posted.campaign, posted.item)

    def _set_lapse(self, key: Key, campaign: Campaign, request: Request) -> None:
        if lapses := requests.deadline(campaign, request):
            seconds = (lapses - discord.utils.utcnow()).total_seconds()
            self._scheduler.later(("lapse", key), seconds, partial(self.review, key))

    def _lacks(self, posted: PostedMessage) -> list[str]:
        channel = self._client.get_channel(posted.channel)
        if not isinstance(channel, discord.abc.GuildChannel | discord.Thread) or not channel.guild.me:
            return []
        return permissions.lacking(channel.permissions_for(channel.guild.me), *permissions.FOR_BALLOTS)

    def _lock(self, key: Key) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())

    async def _posted(self, key: Key) -> PostedMessage | None:
        return (await self._database.read(lambda db: posted_messages.of_items(db, key[0], key[1:]))).get(
            key[1]
        )

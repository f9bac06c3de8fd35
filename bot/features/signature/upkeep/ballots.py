"""Keeping each ballot counted and current, and announcing its result, through any outage or restart."""

from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

import discord

from bot.announcing.announcements import Announcement, prepare_announcement
from bot.features.signature.upkeep import reactions, results
from bot.features.signature.upkeep.reactions import BallotReading
from bot.features.signature.views import ballots
from bot.features.table.upkeep.boards import Boards
from bot.messaging import delivery, mentions, permissions
from bot.messaging.delivery import FAILURES
from bot.storage import posted_messages
from bot.storage.ledger import Ticket
from bot.storage.posted_messages import PostedMessage
from bot.storage.shards import Shard
from bot.storage.store import Written
from bot.ui.post import Edit, Post
from bot.ui.text import CONTENT, cut
from bot.upkeep.locks import Key
from bot.upkeep.services import BallotKeeper, Services
from engine.actions.outcome import Outcome
from engine.actions.signature import requests
from engine.campaign.requests import Reactions, Request
from engine.campaign.state import Campaign, by_id
from engine.core.refusal import Refusal


class Ballots(BallotKeeper):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._by_message: dict[int, Key] = {}

    async def resume(self, shard: Shard) -> None:
        """Catches up on votes cast, deadlines passed and results unsent while the bot was away."""
        found = await self._store.read(posted_messages.list_ballots, shard)
        self._by_message.update({posted.message: posted.key for posted in found if posted.message})
        for posted in found:
            if posted.result is None:
                await self.review(posted.key)
            elif not self._locks[posted.key].replies:
                await self.close(posted.key, heard=False)

    @asynccontextmanager
    async def announcing(self, keys: Collection[Key]) -> AsyncIterator[None]:
        """Stops the bot from posting these requests' ballots and results by itself, during the block.

        A command uses it while its own reply carries them, so that none is posted twice.
        """
        locks = {key: self._locks[key] for key in keys}
        for lock in locks.values():
            lock.replies += 1
        try:
            yield
        finally:
            for lock in locks.values():
                lock.replies -= 1
            for key, lock in locks.items():
                if lock.count_due:
                    await self.review(key)

    async def heard_of(self, message: int) -> None:
        if key := self._by_message.get(message):
            await self.review(key)

    async def adopt(self, posted: PostedMessage) -> None:
        """Records a newly posted message as a request's ballot, in place of any earlier one."""
        self._scheduler.cancel(("adopt", posted.key))
        await self._scheduler.now(("adopt", posted.key), partial(self._adopt, posted))

    @asynccontextmanager
    async def counting(self, campaign: Campaign, request: Request) -> AsyncIterator[Reactions | None]:
        """Yields a ballot's reactions, or None if it needs no vote.

        Other counts wait until the block ends.
        """
        async with self._locks.turn((campaign.id, request.id)):
            posted = await self._store.read(posted_messages.find, campaign.id, request.id)
            try:
                matter = requests.needs_vote(campaign, request)
                reading = await reactions.read(self._client, posted) if posted and matter else None
            except FAILURES:
                raise Refusal("Discord would not show me the ballot just now. Please try again.") from None
            yield reading.seen if reading else None

    async def review(self, key: Key) -> None:
        """Recounts a ballot. Calls that arrive during a count are served together by one more count."""
        await self._scheduler.now(("count", key), partial(self._review, key))

    async def close(
        self, key: Key, *, heard: bool, on_ballot: bool = False, post: Post | None = None
    ) -> None:
        """Announces a decided request's result, and closes its ballot.

        Set `heard` if the result has been announced already, and `on_ballot` too if that was by editing the
        ballot.
        """

        async def tell(posted: PostedMessage) -> bool:
            if heard and not on_ballot:
                await results.close_ballot(self._client, posted)
            return heard or await results.announce(self._client, posted, post)

        await self._scheduler.now(("close", key), partial(self._close, key, tell))

    async def tell_if_untold(self, key: Key, send: Callable[[Post], Awaitable[int | None]]) -> None:
        """Sends a result that the bot could not post, as a reply to a command, which needs no permission."""
        if not self._locks[key].replies:
            await self._close(key, partial(results.announce_by, send, self._client))

    async def _adopt(self, posted: PostedMessage) -> None:
        self._by_message[posted.message or 0] = posted.key
        async with self._locks.turn(posted.key):
            old = await self._store.read(posted_messages.find, *posted.key)
            if old is None:
                await self._retire(posted, ballots.render_overtaken(posted.item))
                return
            if moved := old.message not in (None, posted.message):
                await self._write(old, partial(requests.carry_votes, request_id=posted.item))
                await self._retire(old, ballots.render_moved(posted))
            await self._store.run(posted_messages.move, posted)
        if moved:
            await self.review(posted.key)
        else:
            await self._offer_reactions(posted, await self._store.campaign(posted.place))

    async def _retire(self, posted: PostedMessage, last_words: Edit) -> None:
        """Deletes a replaced ballot, whose reactions would mislead.

        If that fails, edits it to `last_words`.
        """
        if posted.message:
            self._by_message.pop(posted.message, None)
            try:
                await delivery.get_message(self._client, posted.channel, posted.message).delete()
            except FAILURES:
                await delivery.try_edit(self._client, posted.channel, posted.message, last_words)

    async def _review(self, key: Key) -> None:
        lock = self._locks[key]
        lock.count_due = True
        async with lock.lock:
            if not lock.count_due:
                return
            lock.count_due = False
            posted = await self._store.read(posted_messages.find, *key)
            if posted is None or posted.result is not None:
                return
            if posted.message is None and lock.replies:
                lock.count_due = True
                return
            reading = await reactions.read(self._client, posted)
            now, seen = discord.utils.utcnow(), reading.seen if reading else None
            written = await self._write(posted, lambda c: requests.tally(c, posted.item, seen, now))
            if written and not written.outcome.decisions:
                await self._redraw(posted, written.outcome.campaign, written.outcome.report, reading)
        if written:
            self._services.get(Boards).touch(posted.campaign)
        if written and written.outcome.decisions:
            await self.close(key, heard=False, post=written.wording.post)

    async def _write(
        self, posted: PostedMessage, rule: Callable[[Campaign], Outcome[Request]]
    ) -> Written[Announcement] | None:
        ticket = Ticket(posted.place, discord.utils.utcnow())
        # A refusal here means that something else has ended the request first.
        with suppress(Refusal):
            return await self._store.write(
                ticket, rule, prepare_announcement(self._services.views, ballots.render_count)
            )
        return None

    async def _redraw(
        self, posted: PostedMessage, campaign: Campaign, request: Request, reading: BallotReading | None
    ) -> None:
        post = ballots.render_ballot(campaign, request, self._list_obstacles(posted)).post
        self._set_lapse(campaign, request)
        if posted.message is None:
            sent = await delivery.send_to(self._client, posted.channel, post, f"b{campaign.id}.{request.id}")
            posted, self._by_message[sent] = replace(posted, message=sent), posted.key
            await self._store.run(posted_messages.move, posted)
        elif reading is None or not await self._is_current(reading.message, post):
            await delivery.try_edit(self._client, posted.channel, posted.message, Edit(post.text, post.rows))
            if reading is None:
                return
        await self._offer_reactions(posted, campaign, reading.ours if reading else frozenset())

    async def _is_current(self, message: discord.Message, post: Post) -> bool:
        wanted = await mentions.name_outsiders(self._client, message.channel.id, post)
        return message.content == cut(wanted.text, CONTENT)

    async def _offer_reactions(
        self, posted: PostedMessage, campaign: Campaign, ours: frozenset[str] = frozenset()
    ) -> None:
        """Adds the ✅ and ❌ reactions to an open ballot, and schedules a recount for when it lapses."""
        if request := by_id(campaign.requests, posted.item):
            self._set_lapse(campaign, request)
            if posted.message and requests.needs_vote(campaign, request) and not self._list_obstacles(posted):
                await reactions.offer(self._client, posted.channel, posted.message, ours)

    async def _close(self, key: Key, tell: Callable[[PostedMessage], Awaitable[bool]]) -> None:
        """Announces a result with `tell`, and clears it from the database if `tell` returns True."""
        async with self._locks.turn(key):
            posted = await self._store.read(posted_messages.find, *key)
            if posted is None or posted.result is None:
                return
            self._by_message.pop(posted.message or 0, None)
            self._scheduler.cancel(("lapse", key))
            if not await tell(posted):
                return
            # A job of its own, so that trying it again never repeats the announcement.
            await self._scheduler.now(("close", key), lambda: self._store.run(posted_messages.clear, *key))

    def _set_lapse(self, campaign: Campaign, request: Request) -> None:
        if lapses := requests.find_deadline(campaign, request):
            key, seconds = (campaign.id, request.id), (lapses - discord.utils.utcnow()).total_seconds()
            self._scheduler.later(("lapse", key), seconds, partial(self.review, key))

    def _list_obstacles(self, posted: PostedMessage) -> list[str]:
        channel = self._client.get_channel(posted.channel)
        if not isinstance(channel, discord.abc.GuildChannel | discord.Thread) or not channel.guild.me:
            return []
        return permissions.list_obstacles_to_reactions(
            self._client, channel, channel.permissions_for(channel.guild.me)
        )

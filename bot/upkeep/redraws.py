"""Keeping the live message of each roll, Contest turn and offer up to date."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

import discord

from bot.announcing import live
from bot.messaging import delivery
from bot.storage import posted_messages
from bot.storage.channel_links import NoCampaign
from bot.storage.posted_messages import PostedMessage
from bot.storage.store import Store
from bot.ui.post import Edit, LiveMessage
from bot.upkeep.locks import Key, MessageLocks
from bot.upkeep.scheduler import Scheduler


class Redraws:
    def __init__(
        self,
        client: discord.Client,
        store: Store,
        scheduler: Scheduler,
        locks: MessageLocks,
        views: live.LiveViews,
    ) -> None:
        self._views = views
        self._client, self._store, self._scheduler, self._locks = client, store, scheduler, locks

    async def adopt(self, posted: PostedMessage) -> None:
        """Records an item's new live message, and removes the controls from its old one.

        Hold the item's lock.
        """
        self._scheduler.cancel(("adopt", posted.key))
        await self._scheduler.now(("adopt", posted.key), partial(self._adopt, posted))

    async def _adopt(self, posted: PostedMessage) -> None:
        if old := await self._store.run(posted_messages.remember, posted):
            await self._draw(old, controls=False)

    async def recognise(self, posted: PostedMessage) -> None:
        """Records a tapped message as its item's live message if none is stored, as for a version 1 roll."""
        async with self._locks.turn(posted.key):
            if not await self._store.read(posted_messages.find, *posted.key):
                await self.adopt(posted)

    async def redraw(self, key: Key) -> None:
        await self._scheduler.now(("redraw", key), partial(self._redraw, key))

    async def _redraw(self, key: Key) -> None:
        async with self._locks.turn(key):
            if posted := await self._store.read(posted_messages.find, *key):
                await self._draw(posted, controls=True)

    async def add(self, posted: PostedMessage, words: str, show: Callable[[Edit], Awaitable[bool]]) -> bool:
        """Adds text to a live message and stores it, if it fits and `show` makes the edit.

        Hold the item's lock.
        """
        longer = live.add_words(posted, words)
        edit = live.make_redraw(await self._load(posted), longer, may_cut=not words)
        if edit.text is None or not await show(edit):
            return False
        await self._store.run(posted_messages.reword, longer)
        return True

    async def mark(self, key: Key, sentence: str, *, undone: bool) -> bool:
        """Hides the line that an undone change added to a live message, or restores it. False if none."""
        async with self._locks.turn(key):
            posted = await self._store.read(posted_messages.find, *key)
            if posted is None or (marked := live.mark_words(posted, sentence, undone=undone)) == posted:
                return False
            await self._store.run(posted_messages.reword, marked)
            return True

    async def _load(self, posted: PostedMessage) -> LiveMessage | None:
        """Draws an item from a fresh read of the campaign, so that the later of two changes always shows."""
        campaign = await self._store.campaign(replace(posted.place, ids=(posted.item,)))
        return self._views.draw_item(campaign, posted.item)

    async def _draw(self, posted: PostedMessage, *, controls: bool) -> None:
        try:
            edit = live.make_redraw(await self._load(posted), posted, controls=controls)
        except NoCampaign:
            return
        if posted.message:
            await delivery.try_edit(self._client, posted.channel, posted.message, edit)

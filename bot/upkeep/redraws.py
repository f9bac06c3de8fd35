"""Keeping the message of each roll, Contest turn and offer true, whatever change outdated it."""

from dataclasses import replace
from functools import partial

import discord

from bot.announcing import live
from bot.messaging import delivery
from bot.storage import posted_messages
from bot.storage.channel_links import NoCampaign
from bot.storage.posted_messages import PostedMessage
from bot.storage.store import Store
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
        """Records a thing's new message, and takes the controls off its last. Call it in the thing's turn."""
        self._scheduler.cancel(("adopt", posted.key))
        await self._scheduler.now(("adopt", posted.key), partial(self._adopt, posted))

    async def _adopt(self, posted: PostedMessage) -> None:
        if old := await self._store.run(posted_messages.remember, posted):
            await self._draw(old, controls=False)

    async def recognise(self, posted: PostedMessage) -> None:
        """Records a clicked message if its thing has none, as with the rolls that version 1 posted."""
        async with self._locks.turn(posted.key):
            if not await self._store.read(posted_messages.find, *posted.key):
                await self.adopt(posted)

    async def redraw(self, key: Key) -> None:
        await self._scheduler.now(("redraw", key), partial(self._redraw, key))

    async def _redraw(self, key: Key) -> None:
        async with self._locks.turn(key):
            if posted := await self._store.read(posted_messages.find, *key):
                await self._draw(posted, controls=True)

    async def _draw(self, posted: PostedMessage, *, controls: bool) -> None:
        """Edits a message from the campaign as it is now, so the later of two changes always shows."""
        try:
            campaign = await self._store.campaign(replace(posted.place, ids=(posted.item,)))
        except NoCampaign:
            return
        if posted.message:
            edit = live.make_redraw(self._views.draw_item(campaign, posted.item), posted, controls=controls)
            await delivery.try_edit(self._client, posted.channel, posted.message, edit)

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
from bot.upkeep.scheduler import Scheduler
from bot.upkeep.workers import Key, Workers


class Redraws:
    def __init__(
        self,
        client: discord.Client,
        store: Store,
        scheduler: Scheduler,
        workers: Workers,
        views: live.LiveViews,
    ) -> None:
        self._views = views
        self._client, self._store, self._scheduler, self._workers = client, store, scheduler, workers

    async def adopt(self, posted: PostedMessage) -> None:
        """Records a thing's new message, and takes the controls off its last. Call it in the thing's turn."""
        self._scheduler.cancel(("adopt", posted.key))
        await self._scheduler.now(("adopt", posted.key), partial(self._adopt, posted))

    async def _adopt(self, posted: PostedMessage) -> None:
        if old := await self._store.run(posted_messages.remember, posted):
            await self._draw(old, controls=False)

    async def recognise(self, posted: PostedMessage) -> None:
        """Records a clicked message if its thing has none, as with the rolls that version 1 posted."""
        async with self._workers.turn(posted.key):
            if not await self._store.read(posted_messages.find, *posted.key):
                await self.adopt(posted)

    async def redraw(self, key: Key) -> None:
        await self._scheduler.now(("redraw", key), partial(self._redraw, key))

    async def _redraw(self, key: Key) -> None:
        async with self._workers.turn(key):
            if posted := await self._store.read(posted_messages.find, *key):
                await self._draw(posted, controls=True)

    async def _draw(self, posted: PostedMessage, *, controls: bool) -> None:
        """From the campaign as it is now, so that of two overlapping changes the later one shows."""
        try:
            campaign = await self._store.campaign(replace(posted.place, ids=(posted.item,)))
        except NoCampaign:
            return
        if posted.message:
            edit = live.redrawn(self._views.drawing(campaign, posted.item), posted, controls=controls)
            await delivery.tidy(self._client, posted.channel, posted.message, edit)

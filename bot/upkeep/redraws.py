"""Keeping the message of each roll, Contest turn and offer true, whatever change outdated it."""

import asyncio
from dataclasses import replace
from functools import partial
from weakref import WeakValueDictionary

import discord

from bot.messaging import delivery
from bot.render import current
from bot.storage import posted_messages
from bot.storage.channel_links import NoCampaign
from bot.storage.posted_messages import PostedMessage
from bot.storage.store import Store
from bot.upkeep.scheduler import Scheduler

Key = tuple[int, int]
"""A campaign's id, and the id of a roll, Contest turn, offer or request in it."""


class Redraws:
    def __init__(self, client: discord.Client, store: Store, scheduler: Scheduler) -> None:
        self._client, self._store, self._scheduler = client, store, scheduler
        self._turns: WeakValueDictionary[Key, asyncio.Lock] = WeakValueDictionary()

    def turn(self, key: Key) -> asyncio.Lock:
        """Held while a thing's message is posted or redrawn, so that an old text never lands on a new one."""
        return self._turns.setdefault(key, asyncio.Lock())

    async def adopt(self, posted: PostedMessage) -> None:
        """Makes a new message the one that shows its thing, and takes the controls off the last one."""
        if old := await self._store.database.write(lambda db: posted_messages.remember(db, posted)):
            await self._draw(old, controls=False)

    async def redraw(self, key: Key) -> None:
        await self._scheduler.now(("redraw", key), partial(self._redraw, key))

    async def recognise(self, posted: PostedMessage) -> None:
        """Puts a clicked message on record if its thing has none, as with the rolls that version 1 posted."""
        async with self.turn((posted.campaign, posted.item)):
            if not await self._find((posted.campaign, posted.item)):
                await self.adopt(posted)

    async def _find(self, key: Key) -> PostedMessage | None:
        campaign, item = key
        found = await self._store.database.read(lambda db: posted_messages.of_items(db, campaign, [item]))
        return found.get(item)

    async def _redraw(self, key: Key) -> None:
        async with self.turn(key):
            if posted := await self._find(key):
                await self._draw(posted, controls=True)

    async def _draw(self, posted: PostedMessage, *, controls: bool) -> None:
        try:
            campaign = await self._store.campaign(replace(posted.place, ids=(posted.item,)))
        except NoCampaign:
            return
        if posted.message:
            edit = current.redrawn(current.drawing(campaign, posted.item), posted, controls=controls)
            await delivery.tidy(self._client, posted.channel, posted.message, edit)

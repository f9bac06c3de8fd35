"""Deleting a server's data 30 days after the bot is removed from it, and never for idleness or an outage."""

from datetime import datetime
from functools import partial

import discord

from bot.storage import erasing
from bot.storage.channel_links import Shard
from bot.storage.store import Store
from bot.upkeep.scheduler import Scheduler


class Retention:
    def __init__(self, client: discord.Client, store: Store, scheduler: Scheduler) -> None:
        self._client, self._store, self._scheduler = client, store, scheduler
        self._resumed: set[Shard] = set()
        self._used_since_attendance: set[int] = set()

    @property
    def _bot_id(self) -> int:
        assert self._client.user
        return self._client.user.id

    async def resume(self, shard: Shard) -> None:
        # Servers in an outage are listed too, as unavailable.
        present, now = {guild.id for guild in self._client.guilds}, discord.utils.utcnow()
        await self._store.run(erasing.take_attendance, shard, self._bot_id, present, now)
        self._used_since_attendance.clear()
        self._resumed.add(shard)
        await self._purge(shard)

    async def used(self, guild: int) -> None:
        """Records that a server is still in use, so that its campaigns are not deleted.

        A server can keep the bot's commands without having the bot as a member.
        """
        if self._client.get_guild(guild) is None and guild not in self._used_since_attendance:
            await self.removed(guild, None)

    async def removed(self, guild: int, at: datetime | None) -> None:
        """Records when the bot was removed from a server or, if `at` is None, that it is back."""
        self._used_since_attendance.discard(guild)

        async def mark() -> None:
            if at is None and self._client.get_guild(guild):
                await self._store.run(erasing.mark_joined, self._bot_id, guild)
            else:
                await self._store.run(erasing.mark_removed, guild, at)
            if at is None:
                self._used_since_attendance.add(guild)
            await self.set_alarm(guild)

        self._scheduler.cancel(("removal", guild))
        await self._scheduler.now(("removal", guild), mark)

    async def set_alarm(self, guild: int) -> None:
        """Schedules the next deletion. Call it when a server gains data that will expire."""
        shard = Shard.of(guild, self._client.shard_count or 1)
        # Until then, a server marked as removed may have taken the bot back while it was offline.
        if shard in self._resumed:
            await self._scheduler.now(("purge", shard), partial(self._purge, shard))

    async def _purge(self, shard: Shard) -> None:
        now = discord.utils.utcnow()
        if due := await self._store.run(erasing.purge, shard, now):
            # `resume` checks the servers again first, so that one missed event cannot cost any campaigns.
            self._scheduler.later(("purge", shard), (due - now).total_seconds(), partial(self.resume, shard))

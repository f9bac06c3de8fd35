"""All that a command can reach, and what follows from a change once it is committed."""

from collections.abc import Collection
from functools import partial

import discord

from bot.drawing.drawer import Drawer
from bot.messaging import delivery
from bot.render import current
from bot.render.announcements import Announcement
from bot.storage.posted_messages import PostedMessage
from bot.storage.shards import Shard
from bot.storage.store import Store, Written
from bot.upkeep.ballots import Ballots
from bot.upkeep.boards import Boards
from bot.upkeep.open_forms import OpenForms
from bot.upkeep.redraws import Redraws
from bot.upkeep.reminders import Reminders
from bot.upkeep.retention import Retention
from bot.upkeep.scheduler import Scheduler
from bot.upkeep.workers import Workers
from engine.actions.audience import ANYONE, seen_by
from engine.campaign.state import by_id
from engine.core.dice import Roller


class Services:
    def __init__(self, client: discord.Client, store: Store, roll: Roller) -> None:
        self._client, self.store, self.roll = client, store, roll
        self.scheduler, self.workers = Scheduler(), Workers()
        self.open_forms = OpenForms()
        self.drawer = Drawer()
        self.boards = Boards(client, store, self.scheduler)
        self.ballots = Ballots(client, store, self.scheduler, self.workers, self.boards.touch)
        self.redraws = Redraws(client, store, self.scheduler, self.workers)
        self.reminders = Reminders(client, store, self.scheduler)
        self.retention = Retention(client, store.database, self.scheduler)

    async def resume(self, shard: Shard) -> None:
        for part in (self.retention, self.boards, self.ballots, self.reminders):
            await self.scheduler.now((type(part).__name__, shard), partial(part.resume, shard))

    async def follow(
        self, written: Written[Announcement], *, heard: bool, fresh: Collection[int] = ()
    ) -> None:
        """Brings every message that a change has outdated up to date.

        `heard`: the change has been announced, and with it the requests that it opened or ended.
        `fresh` are the things to which the announcement gave a new message.
        """
        before, after = seen_by(written.before, ANYONE), seen_by(written.outcome.campaign, ANYONE)
        self.boards.touch(after.id)
        await self.reminders.follow(before, after)
        for item in current.outdated(before, after):
            if by_id(after.requests, item):
                await self.ballots.review((after.id, item))
            elif by_id(before.requests, item):
                await self.ballots.close((after.id, item), heard=heard)
            elif item not in fresh:
                await self.redraws.redraw((after.id, item))
        for request in after.requests:
            if not (heard or by_id(before.requests, request.id)):
                await self.ballots.review((after.id, request.id))

    async def deleted(self, campaign: int, waiting: Collection[PostedMessage]) -> None:
        await self.boards.discard(campaign)
        for posted in waiting:
            if posted.message:
                await delivery.tidy(
                    self._client, posted.channel, posted.message, current.campaign_deleted(posted)
                )

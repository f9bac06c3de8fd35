"""All that a command can reach, and what follows from a change once it is committed."""

from contextlib import AbstractAsyncContextManager
from functools import partial

import discord

from bot.render import ballots
from bot.render.announcements import Announcement
from bot.storage import posted_messages
from bot.storage.posted_messages import PostedMessage
from bot.storage.shards import Shard
from bot.storage.store import Store, Written
from bot.upkeep.ballots import Ballots
from bot.upkeep.boards import Boards
from bot.upkeep.retention import Retention
from bot.upkeep.scheduler import Scheduler
from engine.campaign.state import by_id
from engine.core.dice import Roller


class Services:
    def __init__(self, client: discord.Client, store: Store, roll: Roller) -> None:
        self.store, self.roll = store, roll
        self.scheduler = Scheduler()
        self.boards = Boards(client, store, self.scheduler)
        self.ballots = Ballots(client, store, self.scheduler, self.boards.touch)
        self.retention = Retention(client, store.database, self.scheduler)

    async def resume(self, shard: Shard) -> None:
        for part in (self.retention, self.boards, self.ballots):
            await self.scheduler.now((type(part).__name__, shard), partial(part.resume, shard))

    async def remember(self, posted: PostedMessage, *, ballot: bool) -> None:
        """Remembers the message that now stands for a thing that waits."""
        if ballot:
            await self.ballots.adopt(posted)
        else:
            await self.store.database.write(lambda db: posted_messages.move(db, posted))

    def announcing(self, written: Written[Announcement]) -> AbstractAsyncContextManager[None]:
        """Leaves the requests that a change opened or ended to its own announcement."""
        before, after = written.before, written.outcome.campaign
        items = {request.id for request in before.requests} ^ {request.id for request in after.requests}
        return self.ballots.announcing([(after.id, item) for item in items])

    async def follow(self, written: Written[Announcement], *, heard: bool) -> None:
        """`heard`: the change has been announced, and with it the requests that it ended."""
        before, after = written.before, written.outcome.campaign
        self.boards.touch(after.id)
        for decision in written.outcome.decisions:
            if by_id(before.requests, decision.request.id):
                await self.ballots.close((after.id, decision.request.id), heard=heard)
        for request in after.requests:
            was = by_id(before.requests, request.id)
            # A new request's ballot is its announcement. An older one may be out of date, or now complete.
            if ballots.ballot(before, was) != ballots.ballot(after, request) if was else not heard:
                await self.ballots.review((after.id, request.id))

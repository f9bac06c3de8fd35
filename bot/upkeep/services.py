"""The long-lived objects that handlers use, and the upkeep that follows each committed change."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import TypeVar

import discord

from bot.drawing.drawer import Drawer
from bot.storage import story
from bot.storage.channel_links import DiscordPlace, Shard
from bot.storage.posted_messages import PostedMessage
from bot.storage.store import Store, Written
from bot.ui.post import Form
from bot.upkeep.heavy_work import HeavyWork
from bot.upkeep.live_messages import Job, LiveMessages
from bot.upkeep.retention import Retention
from bot.upkeep.scheduler import Scheduler
from engine.campaign.state import Campaign
from engine.core.dice import Roller

K = TypeVar("K", bound="Keeper")


class Keeper(ABC):
    """A feature's background work, such as counting ballots or keeping a pinned board up to date."""

    def __init__(self, services: "Services") -> None:
        self._services, self._client = services, services.client
        self._store, self._scheduler = services.store, services.scheduler

    @abstractmethod
    async def resume(self, shard: Shard) -> None:
        """Catches up on what happened while a shard was disconnected."""

    @abstractmethod
    async def on_change(self, place: DiscordPlace, before: Campaign, after: Campaign) -> None:
        """Takes note of a committed change. The campaigns are whole, so nothing is worded from them."""

    async def adopt(self, posted: PostedMessage) -> None:  # noqa: B027
        """Takes note of an item's new live message."""

    def touch(self, campaign: int) -> None:  # noqa: B027
        """Takes note that a campaign has changed, though no rule was applied."""


class Services:
    def __init__(
        self, client: discord.Client, store: Store, roll: Roller, keepers: Sequence[type[Keeper]]
    ) -> None:
        self.client, self.store, self.roll = client, store, roll
        self.scheduler = Scheduler()
        self.open_forms: dict[str, Form] = {}
        self.drawer, self.heavy_work = Drawer(), HeavyWork()
        self.live_messages = LiveMessages(client, store, self.scheduler, self._adopt)
        self.retention = Retention(client, store, self.scheduler)
        self._keepers = [make(self) for make in keepers]

    def get(self, kind: type[K]) -> K:
        return next(each for each in self._keepers if isinstance(each, kind))

    async def resume(self, shard: Shard) -> None:
        parts: list[Retention | LiveMessages | Keeper] = [self.retention, self.live_messages, *self._keepers]
        for part in parts:
            await self.scheduler.now((type(part).__name__, shard), partial(part.resume, shard))

    async def follow(self, written: Written, jobs: Sequence[Job] | None = None) -> None:
        """Updates the live messages that a change has outdated, and tells each Keeper of the change.

        `jobs` are those that a reply has left to do. A change that the bot makes by itself gives none.
        """
        for job in self.live_messages.plan(written, None) if jobs is None else jobs:
            await self.live_messages.carry_out(job)
        for keeper in self._keepers:
            await keeper.on_change(written.ticket.place, written.outcome.before, written.outcome.campaign)

    async def remove_passage(self, campaign: int, passage: int) -> None:
        """Deletes a passage of the story, and with it any wait for an answer."""
        await self.store.run(story.remove, campaign, passage)
        for keeper in self._keepers:
            keeper.touch(campaign)

    async def _adopt(self, posted: PostedMessage) -> None:
        for keeper in self._keepers:
            await keeper.adopt(posted)

"""The long-lived objects that handlers use, and the upkeep that follows each committed change."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from functools import partial
from typing import TypeVar

import discord

from bot.announcing import live
from bot.announcing.announcements import Announcement
from bot.drawing.drawer import Drawer
from bot.storage import state
from bot.storage.channel_links import DiscordPlace
from bot.storage.posted_messages import PostedMessage
from bot.storage.shards import Shard
from bot.storage.store import Store, Written
from bot.upkeep.heavy_work import HeavyWork
from bot.upkeep.locks import Key, MessageLocks
from bot.upkeep.open_forms import OpenForms
from bot.upkeep.redraws import Redraws
from bot.upkeep.retention import Retention
from bot.upkeep.scheduler import Scheduler
from engine.actions.visibility.audience import ANYONE, filter_campaign
from engine.campaign.state import Campaign, by_id, diff_by_id
from engine.core.dice import Roller

K = TypeVar("K", bound="Keeper")


class Keeper(ABC):
    """A feature's background work, such as counting ballots or keeping a pinned board up to date."""

    def __init__(self, services: "Services") -> None:
        self._services, self._client = services, services.client
        self._store, self._scheduler, self._locks = services.store, services.scheduler, services.locks

    @abstractmethod
    async def resume(self, shard: Shard) -> None:
        """Catches up on what happened while a shard was disconnected."""

    async def follow(self, place: DiscordPlace, before: Campaign, after: Campaign) -> None:  # noqa: B027
        """Takes note of a committed change."""


class BallotKeeper(Keeper):
    """The methods of `Ballots` that a reply calls, declared here since this layer cannot import features."""

    @abstractmethod
    def announcing(self, keys: Collection[Key]) -> AbstractAsyncContextManager[None]: ...

    @abstractmethod
    async def adopt(self, posted: PostedMessage) -> None: ...

    @abstractmethod
    async def review(self, key: Key) -> None: ...

    @abstractmethod
    async def close(self, key: Key, *, heard: bool, on_ballot: bool = False) -> None: ...


class Services:
    def __init__(
        self,
        client: discord.Client,
        store: Store,
        roll: Roller,
        views: live.LiveViews,
        keepers: Sequence[type[Keeper]],
    ) -> None:
        self.client, self.store, self.roll, self.views = client, store, roll, views
        self.scheduler, self.locks = Scheduler(), MessageLocks()
        self.open_forms = OpenForms()
        self.drawer, self.heavy_work = Drawer(), HeavyWork()
        self.redraws = Redraws(client, store, self.scheduler, self.locks, views)
        self.retention = Retention(client, store.database, self.scheduler)
        self._keepers = [make(self) for make in keepers]
        self.ballots = next(each for each in self._keepers if isinstance(each, BallotKeeper))

    def get(self, kind: type[K]) -> K:
        return next(each for each in self._keepers if isinstance(each, kind))

    async def resume(self, shard: Shard) -> None:
        parts: list[Retention | Keeper] = [self.retention, *self._keepers]
        for part in parts:
            await self.scheduler.now((type(part).__name__, shard), partial(part.resume, shard))

    async def follow(
        self, written: Written[Announcement], *, heard: bool, fresh: Collection[int] = ()
    ) -> None:
        """Updates every live message that a change has outdated, and tells each Keeper of the change.

        Set `heard` if the change has been announced, along with any requests that it opened or ended. `fresh`
        are the ids of the items whose message the announcement has just posted or edited.
        """
        both = await self._load_repriced_rolls(written.before, written.outcome.campaign)
        before, after = (filter_campaign(each, ANYONE) for each in both)
        for keeper in self._keepers:
            await keeper.follow(written.place, before, after)
        for item in live.list_outdated(self.views, before, after):
            if by_id(after.requests, item):
                await self.ballots.review((after.id, item))
            elif by_id(before.requests, item):
                await self.ballots.close((after.id, item), heard=heard, on_ballot=item in fresh)
            elif item not in fresh:
                await self.redraws.redraw((after.id, item))
        for request in after.requests:
            if not (heard or by_id(before.requests, request.id)):
                await self.ballots.review((after.id, request.id))

    async def _load_repriced_rolls(self, before: Campaign, after: Campaign) -> tuple[Campaign, Campaign]:
        """Loads the latest rolls of each Lead whose Plot Points rose from 0 or fell to 0.

        Their Spend a Plot Point button must appear or go, so they need redrawing.
        """
        sheets = diff_by_id(before.leads, after.leads)
        leads = {at for at, was, now in sheets if was and now and bool(was.plot) != bool(now.plot)}
        latest = (pair for scene in before.scenes for pair in scene.latest_rolls)
        if not (ids := [roll for lead, roll in latest if lead in leads and not by_id(before.rolls, roll)]):
            return before, after
        loaded = await self.store.read(state.load_rolls, after, ids)
        more = tuple(roll for roll in loaded.rolls if roll.id in ids)
        return replace(before, rolls=(*before.rolls, *more)), loaded

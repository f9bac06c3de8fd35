"""Pinging, once, whoever a Contest, Test, vote or Complication has waited for in silence."""

import logging
from datetime import timedelta
from functools import partial

import discord

from bot.announcing import live
from bot.features.table.views import pending
from bot.messaging import delivery
from bot.storage import posted_messages, silences
from bot.storage.shards import Shard
from bot.storage.silences import Silence
from bot.upkeep.services import Keeper
from engine.actions import pending as actions_pending
from engine.campaign.state import Campaign

log = logging.getLogger(__name__)


class Reminders(Keeper):
    """Sends reminders. Each campaign has one alarm, set for the first of them that could be due."""

    async def resume(self, shard: Shard) -> None:
        for campaign in await self._store.read(silences.list_campaigns, shard):
            await self._scheduler.now(("remind", campaign), partial(self._review, campaign))

    async def follow(self, before: Campaign, after: Campaign) -> None:
        key, review, hours = (
            ("remind", after.id),
            partial(self._review, after.id),
            after.settings.remind_hours,
        )
        if hours != before.settings.remind_hours:
            await self._scheduler.now(key, review)
        elif hours and (after.requests or after.conflicts) and not self._scheduler.is_set(key):
            self._scheduler.later(key, timedelta(hours=hours).total_seconds(), review)

    async def _review(self, campaign_id: int) -> None:
        found = await self._store.read(silences.list_silences, campaign_id)
        if not found:
            return
        campaign, waits = await self._store.campaign(found[0].place), []
        for silence in found if campaign.settings.remind_hours else ():
            wait = silence.since + timedelta(hours=campaign.settings.remind_hours) - discord.utils.utcnow()
            if wait > timedelta(0):
                waits.append(wait.total_seconds())
            else:
                await self._remind(campaign, silence)
                await self._store.run(silences.end, campaign_id, silence)
        if waits:
            self._scheduler.later(("remind", campaign_id), min(waits), partial(self._review, campaign_id))

    async def _remind(self, campaign: Campaign, silence: Silence) -> None:
        if not (
            members := actions_pending.list_members_to_remind(campaign, silence.item, discord.utils.utcnow())
        ):
            return
        posted = await self._store.read(
            posted_messages.find, campaign.id, live.find_item_id(campaign, silence.item)
        )
        post, channel = (
            pending.render_reminder(campaign, silence.item, members, posted),
            (posted or silence.place).channel,
        )
        try:
            await delivery.send_to(
                self._client, channel, post, f"m{campaign.id}.{silence.item}.{silence.since:%j%H}"
            )
        except discord.HTTPException as error:
            if delivery.is_temporary(error):
                raise
            log.warning("Could not remind anyone of %s: %s", (campaign.id, silence.item), error)

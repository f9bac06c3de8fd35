"""Reminding whoever a Contest, Test or request has waited on for too long, and later telling the GMs."""

import logging
from datetime import timedelta
from functools import partial

import discord

from bot.announcing import live
from bot.features.table.views import pending
from bot.messaging import delivery
from bot.storage import posted_messages, silences
from bot.storage.channel_links import DiscordPlace
from bot.storage.shards import Shard
from bot.storage.silences import Silence
from bot.upkeep.services import Keeper
from engine.actions import pending as actions_pending
from engine.campaign.state import Campaign

log = logging.getLogger(__name__)


class Reminders(Keeper):
    """Sends reminders. Each campaign has one timer, set for the earliest reminder that could be due."""

    async def resume(self, shard: Shard) -> None:
        for campaign in await self._store.read(silences.list_campaigns, shard):
            await self._scheduler.now(("remind", campaign), partial(self._review, campaign))

    async def follow(self, place: DiscordPlace, before: Campaign, after: Campaign) -> None:
        key, review, hours = (
            ("remind", after.id),
            partial(self._review, after.id),
            after.settings.remind_hours,
        )
        if hours != before.settings.remind_hours:
            await self._scheduler.now(key, review)
        elif hours and (after.requests or after.conflicts or after.cues) and not self._scheduler.is_set(key):
            self._scheduler.later(key, timedelta(hours=hours).total_seconds(), review)

    async def _review(self, campaign_id: int) -> None:
        found = await self._store.read(silences.list_silences, campaign_id)
        if not found:
            return
        campaign, waits = await self._store.campaign(found[0].place), []
        patience = timedelta(hours=campaign.settings.remind_hours)
        for silence in found if patience else ():
            now = discord.utils.utcnow()
            due = silence.reminded + 2 * patience if silence.reminded else silence.since + patience
            if due > now:
                waits.append(due - now)
            elif await self._remind(campaign, silence) and not silence.reminded:
                await self._store.run(silences.mark_reminded, campaign_id, silence, now)
                waits.append(patience)
            else:
                await self._store.run(silences.end, campaign_id, silence)
        if waits:
            # No later than `patience`, since `follow` sets no alarm for a new silence while this one is set.
            seconds = min(*waits, patience).total_seconds()
            self._scheduler.later(("remind", campaign_id), seconds, partial(self._review, campaign_id))

    async def _remind(self, campaign: Campaign, silence: Silence) -> bool:
        """Pings the members whose move it is or, if they were reminded already, the GMs.

        It returns False if it is nobody's move.
        """
        members = actions_pending.list_members_to_remind(campaign, silence.item, discord.utils.utcnow())
        if silence.reminded:
            members = tuple(each for each in members if each not in campaign.gms)
        if not members:
            return False
        item = live.find_item_id(campaign, silence.item)
        posted = await self._store.read(posted_messages.find, campaign.id, item)
        render = pending.render_notice_for_gms if silence.reminded else pending.render_reminder
        nonce = f"{'g' if silence.reminded else 'm'}{campaign.id}.{silence.item}.{silence.since:%j%H}"
        try:
            post = render(campaign, silence.item, members, posted)
            await delivery.send_to(self._client, (posted or silence.place).channel, post, nonce)
        except discord.HTTPException as error:
            if delivery.is_temporary(error):
                raise
            log.warning("Could not remind anyone of %s: %s", (campaign.id, silence.item), error)
        return True

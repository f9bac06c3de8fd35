"""Following deleted channels and changed permissions, so that nothing waits where nobody can answer it."""

from collections.abc import Collection
from contextlib import suppress
from functools import partial

import discord

from bot.messaging import rooms
from bot.storage import channel_links, silences, story
from bot.storage.channel_links import DiscordPlace, NoCampaign, Shard
from bot.storage.ledger import Ticket
from bot.ui.post import News, Post
from bot.upkeep.services import Keeper
from engine.actions import pending
from engine.actions.outcome import Outcome
from engine.actions.visibility import asides
from engine.campaign.state import Campaign, Item
from engine.campaign.story import Cue


class Asides(Keeper):
    async def resume(self, shard: Shard) -> None:
        for campaign in await self._store.read(silences.list_campaigns, shard):
            for silence in (await self._store.read(silences.list_silences, campaign))[:1]:
                await self._scheduler.now(("asides", campaign), partial(self.review, silence.place))

    async def on_change(self, place: DiscordPlace, before: Campaign, after: Campaign) -> None:
        """Looks again when who is awaited is altered from elsewhere, or by an undo, import or new voter."""
        here, absent = place.readers.venue_in(after), place.readers.absent or ()
        has_same_voters = (before.voters, before.away) == (after.voters, after.away)
        checked = here.key if has_same_voters and after.scene_at(here).absent == absent else None
        if unchecked := [each.id for each in after.waiting_items if each.venue.key not in (None, checked)]:
            was, now = map(pending.list_awaited_by_item, (before, after))
            if any(was.get(item) != now.get(item) for item in unchecked):
                await self._scheduler.now(("asides", after.id), partial(self.review, place))

    async def review_server(self, guild: int, deleted_thread: int | None = None) -> None:
        for campaign in set((await self._store.read(channel_links.read_links, guild)).values()):
            threads = []
            if deleted_thread and await self._store.read(story.was_played_in, campaign, deleted_thread):
                threads.append(deleted_thread)
            review = partial(self.review, DiscordPlace(guild, 0, campaign=campaign), threads)
            await self._scheduler.now(("asides", campaign, deleted_thread), review)

    async def review(self, place: DiscordPlace, threads: Collection[int] = ()) -> None:
        """Asks Discord about each venue where something waits, and about these private `threads`."""
        with suppress(NoCampaign):
            campaign, guild = await self._store.whole(place), self._client.get_guild(place.guild)
            deleted, absent = [], {}
            members = (*campaign.voters, *campaign.gms)
            waits: list[Item | Cue] = [*campaign.waiting_items, *campaign.cues]
            for venue in {each.venue.key: each.venue for each in waits}.values():
                if venue.key and await rooms.is_deleted(guild, venue.key, is_thread=venue.is_thread):
                    deleted.append(venue.key)
                elif venue.aside:
                    absent[venue.channel] = await rooms.find_absent(guild, venue, members)
            gone = [each for each in threads if await rooms.is_deleted(guild, each, is_thread=True)]
            rule = partial(asides.follow_channels, deleted=[*deleted, *gone], absent=absent, threads=gone)
            if rule(campaign).campaign != campaign:
                unasked = DiscordPlace(place.guild, place.channel, campaign=campaign.id)
                ticket = Ticket(unasked, discord.utils.utcnow())
                await self._services.follow(await self._store.write(ticket, rule, _render_ended))


def _render_ended(outcome: Outcome[list[Item]]) -> News:
    places = " and ".join(dict.fromkeys(f"<#{each.venue.channel}>" for each in outcome.report))
    summary = places and f"Unfinished play in {places} is called off, since nobody can answer there now."
    return News(Post(""), summary=summary, lists_changes=False)

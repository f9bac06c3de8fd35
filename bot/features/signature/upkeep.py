"""Counting each ballot's reactions, through any outage or restart. It is drawn like any live message."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import partial

import discord

from bot.announcing.announcements import Render
from bot.features.signature.views import ballots
from bot.features.signature.views.ballots import NO, YES
from bot.messaging import delivery, permissions
from bot.messaging.delivery import FAILURES, get_message, retry
from bot.storage import posted_messages
from bot.storage.channel_links import DiscordPlace, Shard
from bot.storage.ledger import Ticket
from bot.storage.posted_messages import PostedMessage
from bot.storage.store import Written
from bot.ui.post import Post
from bot.upkeep.live_messages import Key
from bot.upkeep.services import Keeper, Services
from engine.actions.outcome import Outcome
from engine.actions.signature import requests
from engine.campaign.requests import Reactions, Request
from engine.campaign.state import Campaign, by_id
from engine.core.refusal import Refusal

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class BallotReading:
    """A ballot's message and its votes. `ours` are the emoji that the bot itself has put on it."""

    message: discord.Message
    seen: Reactions
    ours: frozenset[str]


def normalise_emoji(emoji: object) -> str:
    return str(emoji).replace("\ufe0f", "").replace("\ufe0e", "")


async def read(client: discord.Client, posted: PostedMessage) -> BallotReading | None:
    """Fetches a ballot's reactions, or None if it is gone or the bot may not read it."""
    if posted.message is None:
        return None
    ballot = get_message(client, posted.channel, posted.message)
    members: dict[str, set[str]] = {YES: set(), NO: set()}
    try:
        message = await retry(ballot.fetch)
        for reaction in message.reactions:
            if normalise_emoji(reaction.emoji) in members:
                members[normalise_emoji(reaction.emoji)] |= await retry(partial(_fetch_voters, reaction))
    except (discord.NotFound, discord.Forbidden):
        return None
    ours = frozenset(normalise_emoji(reaction.emoji) for reaction in message.reactions if reaction.me)
    return BallotReading(message, Reactions(frozenset(members[YES]), frozenset(members[NO])), ours)


async def _fetch_voters(reaction: discord.Reaction) -> set[str]:
    if reaction.me and reaction.count == 1 and not reaction.burst_count:
        return set()
    found = {str(user.id) async for user in reaction.users()}
    if reaction.burst_count or len(found) < reaction.count:
        found |= {str(user.id) async for user in reaction.users(type=discord.ReactionType.burst)}
    return found


@dataclass
class _Ballot:
    """An open request's message. Counts take turns, and one serves all who asked while it was `due`."""

    posted: PostedMessage
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    due: bool = False


class Ballots(Keeper):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._open: dict[Key, _Ballot] = {}
        self._by_message: dict[int | None, Key] = {}

    async def resume(self, shard: Shard) -> None:
        """Catches up on votes cast and deadlines passed while the bot was away."""
        found = await self._store.read(posted_messages.list_requests, shard)
        for posted in found:
            if posted.key not in self._open:
                self._keep(posted)
        for posted in found:
            await self._review(posted.key)

    async def on_change(self, place: DiscordPlace, before: Campaign, after: Campaign) -> None:
        for ended in before.requests:
            if not by_id(after.requests, ended.id):
                self._forget((after.id, ended.id))
        for request in after.requests:
            key, was = (after.id, request.id), by_id(before.requests, request.id)
            if lapses := requests.find_deadline(after, request):
                seconds = (lapses - discord.utils.utcnow()).total_seconds()
                self._scheduler.later(("lapse", key), seconds, partial(self._review, key))
            if was:
                if _describe_vote(before, was) != _describe_vote(after, was):
                    await self._review(key)
                continue
            posted = await self._store.read(posted_messages.find, after.id, request.id)
            self._keep(posted or PostedMessage(place.guild, *key, request.venue.channel))
            if posted and request.id >= before.next_id:
                await self._offer_reactions(posted, after, request)
            elif before.leads and before.episode.id == after.episode.id:
                # It was redone, or Discord refused its ballot. An imported one waits for /pending.
                await self._review(key)

    async def adopt(self, posted: PostedMessage) -> None:
        """Moves a request's votes to its new ballot, and deletes the old, whose reactions would mislead."""
        if ballot := self._open.get(posted.key):
            async with ballot.lock:
                if old := ballot.posted.message:
                    await self._write(posted, partial(requests.carry_votes, request_id=posted.item))
                channel = ballot.posted.channel
                self._keep(posted)
            try:
                if old:
                    await delivery.get_message(self._client, channel, old).delete()
            except FAILURES:
                await delivery.try_edit(self._client, channel, old or 0, ballots.render_moved(posted))
            await self._review(posted.key)

    async def heard_of(self, message: int) -> None:
        if key := self._by_message.get(message):
            await self._review(key)

    async def write_counted(
        self,
        campaign: Campaign,
        request: Request,
        rule: Callable[[Campaign, Reactions | None], Outcome[Request]],
        tell: Render[Request],
        ticket: Ticket,
    ) -> Written:
        """Writes a vote or an approval. Its rule is given the ballot's reactions, if it needs a vote."""
        ballot, reading = self._open.get((campaign.id, request.id)), None
        async with ballot.lock if ballot else nullcontext():
            if requests.needs_vote(campaign, request):
                posted = await self._store.read(posted_messages.find, campaign.id, request.id)
                try:
                    reading = await read(self._client, posted) if posted else None
                except FAILURES:
                    raise Refusal("I could not read the votes from Discord. Please try again.") from None
            return await self._store.write(ticket, lambda c: rule(c, reading.seen if reading else None), tell)

    async def _review(self, key: Key) -> None:
        await self._scheduler.now(("count", key), partial(self._count, key))

    async def _count(self, key: Key) -> None:
        if not (ballot := self._open.get(key)):
            return
        ballot.due = True
        async with ballot.lock:
            if not ballot.due:
                return
            ballot.due, posted = False, ballot.posted
            reading = await read(self._client, posted)
            now, seen = discord.utils.utcnow(), reading.seen if reading else None
            written = await self._write(posted, lambda c: requests.tally(c, posted.item, seen, now))
        if written is None:
            return
        # Someone who takes back a reaction needs no telling that they are awaited again.
        updates = [(replace(update, newly_awaited=()), where) for update, where in written.updates]
        await self._services.follow(replace(written, updates=updates))
        if written.outcome.decisions:
            return
        if posted.message is None:
            await self._services.live_messages.mend(posted.place, posted.item, new=Post(""))
        elif reading:
            if not updates:
                await self._services.live_messages.mend_if_stale(posted, reading.message)
            await self._offer_reactions(posted, written.outcome.campaign, written.report, reading.ours)

    async def _offer_reactions(
        self, posted: PostedMessage, campaign: Campaign, request: Request, ours: frozenset[str] = frozenset()
    ) -> None:
        """Adds ✅ and ❌ to a ballot. Players can add them too, so a failure is only logged."""
        if posted.message and requests.needs_vote(campaign, request) and self._can_react(posted):
            ballot = get_message(self._client, posted.channel, posted.message)
            try:
                for emoji in (each for each in (YES, NO) if each not in ours):
                    await retry(partial(ballot.add_reaction, emoji))
            except FAILURES as error:
                log.warning("Could not react to ballot %s in %s: %s", ballot.id, posted.channel, error)

    async def _write(
        self, posted: PostedMessage, rule: Callable[[Campaign], Outcome[Request]]
    ) -> Written | None:
        # A refusal here means that something else has ended the request first.
        with suppress(Refusal):
            ticket = Ticket(posted.place, discord.utils.utcnow())
            return await self._store.write(ticket, rule, ballots.render_count)
        return None

    def _keep(self, posted: PostedMessage) -> None:
        ballot = self._open.setdefault(posted.key, _Ballot(posted))
        self._by_message.pop(ballot.posted.message, None)
        ballot.posted, self._by_message[posted.message] = posted, posted.key

    def _forget(self, key: Key) -> None:
        self._scheduler.cancel(("lapse", key))
        if ballot := self._open.pop(key, None):
            self._by_message.pop(ballot.posted.message, None)

    def _can_react(self, posted: PostedMessage) -> bool:
        channel = self._client.get_channel(posted.channel)
        if not isinstance(channel, discord.abc.GuildChannel | discord.Thread) or not channel.guild.me:
            return True
        held = channel.permissions_for(channel.guild.me)
        return not permissions.list_obstacles_to_reactions(self._client, channel, held)


def _describe_vote(campaign: Campaign, request: Request) -> tuple[bool, list[str]]:
    return requests.needs_vote(campaign, request), requests.list_awaited_voters(campaign, request)

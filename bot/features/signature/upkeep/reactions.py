"""A ballot's reactions, read afresh each time. An event may be lost or repeated, so it is only a hint."""

import logging
from dataclasses import dataclass
from functools import partial

import discord

from bot.features.signature.views.ballots import NO, YES
from bot.messaging.delivery import FAILURES, get_message, retry
from bot.storage.posted_messages import PostedMessage
from engine.campaign.requests import Reactions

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


async def offer(client: discord.Client, channel: int, message: int, ours: frozenset[str]) -> None:
    """Adds the ✅ and ❌ reactions to a ballot. Players can add them too, so a failure is only logged."""
    ballot = get_message(client, channel, message)
    try:
        for emoji in (each for each in (YES, NO) if each not in ours):
            await retry(partial(ballot.add_reaction, emoji))
    except FAILURES as error:
        log.warning("Could not react to ballot %s in channel %s: %s", message, channel, error)


async def _fetch_voters(reaction: discord.Reaction) -> set[str]:
    if reaction.me and reaction.count == 1 and not reaction.burst_count:
        return set()
    found = {str(user.id) async for user in reaction.users()}
    if reaction.burst_count or len(found) < reaction.count:
        found |= {str(user.id) async for user in reaction.users(type=discord.ReactionType.burst)}
    return found

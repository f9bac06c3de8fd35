"""Asking Discord for members' names, for a file, where a mention would be a bare id. None is stored."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

import discord

from bot.interactions.reply import Reply
from bot.messaging.delivery import FAILURES

_MOST = 40
_SECONDS = 5


async def fetch_member_names(reply: Reply, members: Iterable[str]) -> dict[str, str]:
    return {member: each.display_name for member, each in (await fetch_members(reply, members)).items()}


async def fetch_members(reply: Reply, members: Iterable[str]) -> dict[str, discord.Member]:
    """Fetches members, leaving out any who have left the server or whom Discord does not name in time."""
    guild, caller = reply.interaction.guild, reply.interaction.user
    found = {reply.actor.id: caller} if isinstance(caller, discord.Member) else {}

    async def ask(member: str) -> None:
        with suppress(*FAILURES):
            if guild and member not in found:
                found[member] = await guild.fetch_member(int(member))

    with suppress(TimeoutError):
        async with asyncio.timeout(_SECONDS):
            await asyncio.gather(*map(ask, islice(dict.fromkeys(members), _MOST)))
    return found


def list_channel_names(reply: Reply) -> dict[str, str]:
    """Maps the id of each channel that the caller can see to its name."""
    guild, caller = reply.interaction.guild, reply.interaction.user
    if guild is None or not isinstance(caller, discord.Member):
        return {}
    return {str(each.id): each.name for each in guild.channels if each.permissions_for(caller).view_channel}

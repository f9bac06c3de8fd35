"""Asking Discord for names, for a file or for typed text, where a mention would be a bare id."""

import re
from collections.abc import Iterable

import discord

from bot.interactions.reply import Reply
from bot.messaging.mentions import fetch_each

_SECONDS = 5
_MENTION = re.compile(r"<(@&|@!?|#)([0-9]{1,20})>")


async def name_mentions(reply: Reply, text: str) -> str:
    """Writes out each member, role and channel that a text mentions, as the caller sees them."""
    if not (mentions := _MENTION.findall(text)):
        return text
    guild = reply.interaction.guild
    members = await fetch_member_names(reply, (each for sign, each in mentions if sign in ("@", "@!")))
    roles = {str(role.id): role.name.removeprefix("@") for role in guild.roles} if guild else {}
    channels = list_channel_names(reply)

    def name(mention: re.Match[str]) -> str:
        if mention[1] == "#":
            return f"#{channels.get(mention[2], 'unknown')}"
        return f"@{(roles if mention[1] == '@&' else members).get(mention[2], 'unknown')}"

    return _MENTION.sub(name, text)


async def fetch_member_names(reply: Reply, members: Iterable[str]) -> dict[str, str]:
    return {member: each.display_name for member, each in (await fetch_members(reply, members)).items()}


async def fetch_members(reply: Reply, members: Iterable[str]) -> dict[str, discord.Member]:
    """Fetches members, leaving out any who have left the server or whom Discord does not name in time."""
    guild, caller = reply.interaction.guild, reply.interaction.user
    found = {reply.actor.id: caller} if isinstance(caller, discord.Member) else {}
    others = [each for each in dict.fromkeys(members) if each not in found]
    return found | (await fetch_each(guild.fetch_member, others, _SECONDS) if guild else {})


def list_channel_names(reply: Reply) -> dict[str, str]:
    """Maps the id of each channel and thread that the caller can see to its name."""
    guild, caller = reply.interaction.guild, reply.interaction.user
    if guild is None or not isinstance(caller, discord.Member):
        return {}
    threads = (each for each in guild.threads if each.parent and not each.is_private())
    every: list[discord.abc.GuildChannel | discord.Thread] = [*guild.channels, *threads]
    return {str(each.id): each.name for each in every if each.permissions_for(caller).view_channel}

"""Copying a server's permissions out of discord.py's cache, which only the event loop may read.

This is the one place that reads the cache's private fields. The public `overwrites` builds an object for
each, flag by flag, which is far too slow to do for every channel on every command.
"""

from collections.abc import Iterable
from functools import lru_cache
from types import MappingProxyType

import discord
from discord.abc import _Overwrites

from bot.messaging.channel_access import (
    ChannelReaders,
    Ids,
    PermissionHolders,
    Reader,
    ServerAccess,
    build_access,
)

_VIEW, _CONNECT = discord.Permissions.view_channel.flag, discord.Permissions.connect.flag
_ADMINISTRATOR = discord.Permissions.administrator.flag
_NEEDED_TO_READ = {
    discord.TextChannel: (_VIEW,),
    discord.ForumChannel: (_VIEW,),
    discord.VoiceChannel: (_VIEW, _CONNECT),
    discord.StageChannel: (_VIEW, _CONNECT),
}

_Role = tuple[int, int, int | None]
"""A role's id, its permissions, and the id of the bot that it belongs to, if any."""
_Channel = tuple[int, tuple[int, ...], tuple[_Overwrites, ...]]
"""A channel's id, the permissions needed to read it, and its overwrites."""


def take_snapshot(guild: discord.Guild | None) -> ServerAccess | None:
    """Copies who can read each channel. None if the bot is not in the server, or during an outage."""
    if guild is None or guild.unavailable or guild.me is None or guild.get_role(guild.id) is None:
        return None
    roles = tuple([(r.id, r._permissions, r.tags.bot_id if r.tags else None) for r in guild._roles.values()])
    channels = tuple(
        [
            (each.id, needed, tuple(each._overwrites))
            for each in guild.channels
            if (needed := _NEEDED_TO_READ.get(type(each)))
        ]
    )
    return _build(guild.id, guild.owner_id or 0, as_reader(guild.me), roles, channels)


def as_reader(member: discord.Member) -> Reader:
    return Reader(member.id, frozenset(member._roles), member.guild_permissions.administrator)


# discord.py replaces an overwrite and never alters one, so the same arguments mean that nothing has changed.
@lru_cache(maxsize=128)
def _build(
    guild: int, owner: int, bot: Reader, roles: tuple[_Role, ...], channels: tuple[_Channel, ...]
) -> ServerAccess:
    holders = {
        flag: frozenset(role for role, held, _ in roles if held & flag)
        for flag in (_VIEW, _CONNECT, _ADMINISTRATOR)
    }

    def read_grants(needed: tuple[int, ...], overwrites: tuple[_Overwrites, ...]) -> ChannelReaders | None:
        grants = tuple(_read_grant(guild, flag, holders[flag], overwrites) for flag in needed)
        # Discord sends made-up overwrites for a channel that the bot cannot view.
        return grants if bot.is_admin or grants[0].is_held_by(bot.id, bot.roles) else None

    bots = (each for role, _, its_bot in roles if its_bot for each in (role, its_bot))
    return build_access(
        MappingProxyType({channel: read_grants(needed, each) for channel, needed, each in channels}),
        frozenset(role for role, _, _ in roles) - {guild},
        holders[_ADMINISTRATOR] | {owner, bot.id, *bots},
    )


def _read_grant(guild: int, flag: int, holders: Ids, overwrites: Iterable[_Overwrites]) -> PermissionHolders:
    everyone: bool | None = None
    found: dict[tuple[bool, bool], list[int]] = {}
    for each in overwrites:
        if (each.allow | each.deny) & flag:
            allowed = bool(each.allow & flag)
            if each.id == guild:
                everyone = allowed
            else:
                found.setdefault((each.is_role(), allowed), []).append(each.id)

    def pick(*, role: bool, allowed: bool) -> Ids:
        return frozenset(found.get((role, allowed), ()))

    return PermissionHolders(
        everyone=guild in holders if everyone is None else everyone,
        shuts_everyone=everyone is False,
        by_role=holders if everyone is None and guild not in holders else frozenset(),
        roles_denied=pick(role=True, allowed=False),
        roles_allowed=pick(role=True, allowed=True),
        members_denied=pick(role=False, allowed=False),
        members_allowed=pick(role=False, allowed=True),
    )

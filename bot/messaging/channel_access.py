"""Who can read each channel of a server, as a frozen snapshot that any thread may use.

A bot cannot list a server's members, so two channels are compared over every member that there could be.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement
from types import MappingProxyType

import discord
from discord.abc import _Overwrites

Ids = frozenset[int]
_NONE: Ids = frozenset()
_NOBODY = 0
"""An id that no role or member has. As a role, it stands for holding none."""


@dataclass(frozen=True, slots=True)
class Reader:
    """One member. An administrator, like the server's owner, reads every channel."""

    id: int
    roles: Ids
    is_admin: bool = False


@dataclass(frozen=True, slots=True)
class PermissionHolders:
    """Who has one permission in one channel. Later fields overrule earlier ones, as in Discord.

    `everyone` is set if @everyone has it here, and `shuts_everyone` if this channel denies it to @everyone.
    `by_role` are the roles that have it server-wide, and is empty if this channel sets it for @everyone.
    """

    everyone: bool
    shuts_everyone: bool = False
    by_role: Ids = _NONE
    roles_denied: Ids = _NONE
    roles_allowed: Ids = _NONE
    members_denied: Ids = _NONE
    members_allowed: Ids = _NONE

    def is_held_by(self, member: int, roles: Iterable[int]) -> bool:
        if member in self.members_allowed or member in self.members_denied:
            return member in self.members_allowed
        if not self.roles_allowed.isdisjoint(roles):
            return True
        return self.roles_denied.isdisjoint(roles) and (self.everyone or not self.by_role.isdisjoint(roles))

    def includes(self, other: "PermissionHolders", ignored: Ids) -> bool:
        """Whether every possible member who has the permission `other` has this one too.

        Roles and members in `ignored` are left out. It is enough to try each pair of roles, since a
        counterexample needs at most one role that allows and one that denies.
        """
        role_groups, member_groups = list[Ids](), list[Ids]()
        for each in (self, other):
            role_groups += each.by_role, each.roles_denied, each.roles_allowed
            member_groups += each.members_denied, each.members_allowed
        roles = _pick_representatives(role_groups, ignored)
        return all(
            self.is_held_by(member, pair) or not other.is_held_by(member, pair)
            for member in _pick_representatives(member_groups, ignored)
            for pair in combinations_with_replacement(roles, 2)
        )

    def holders_among(self, roles: Ids) -> Ids:
        """Picks the roles that are each enough, alone, to give a member the permission."""
        return roles & ((roles if self.everyone else self.by_role) - self.roles_denied | self.roles_allowed)


ChannelReaders = tuple[PermissionHolders, ...]
"""All that it takes to read a channel: View Channel, and in a voice channel Connect too."""

_ANYBODY: ChannelReaders = (PermissionHolders(everyone=True),)


@dataclass(frozen=True, slots=True)
class ServerAccess:
    """Who can read each channel of a server.

    `channels` maps each channel's id to who can read it, or to None if Discord hides that from the bot.
    `ignored` are the roles and members of bots and administrators, whose access does not make a channel open.
    `ordinary` are the channels that shut out nobody whom the server's other channels let in.
    """

    channels: Mapping[int, ChannelReaders | None]
    ignored: Ids = _NONE
    ordinary: Ids = _NONE

    def can_read(self, reader: Reader, channel: int) -> bool:
        grants = self.channels.get(channel)
        return reader.is_admin or bool(grants and all(g.is_held_by(reader.id, reader.roles) for g in grants))

    def can_all_read(self, readers_of: int | None, channel: int) -> bool:
        """Whether everyone who can read the channel `readers_of` can surely read `channel`.

        If `readers_of` is None or unknown, that means everyone on the server.
        """
        wanted, held = self.channels.get(channel), self.channels.get(readers_of or _NOBODY) or _ANYBODY
        return wanted is not None and all(
            any(each.includes(other, self.ignored) for other in held) for each in wanted
        )

    def lets_in_everyone(self, channel: int) -> bool:
        """Whether a member with no role can read a channel."""
        return self.can_read(Reader(_NOBODY, _NONE), channel)


def build_access(channels: Mapping[int, ChannelReaders | None], roles: Ids, ignored: Ids) -> ServerAccess:
    """Builds a server's ServerAccess, working out which channels count as ordinary and not as private.

    A channel is ordinary if every role that can read any channel can read it, and it denies only the roles
    and members that all other such channels deny too.
    """
    known = {channel: grants for channel, grants in channels.items() if grants}
    candidates = roles - ignored | {_NOBODY}
    readers = {
        channel: candidates.intersection(*(each.holders_among(candidates) for each in grants))
        for channel, grants in known.items()
    }
    anywhere = _NONE.union(*readers.values())
    widest = {
        channel: _NONE.union(*(each.roles_denied | each.members_denied for each in known[channel])) - ignored
        for channel in known
        if anywhere and readers[channel] == anywhere
    }
    denied_in_all = frozenset.intersection(*widest.values()) if widest else _NONE

    def is_ordinary(channel: int) -> bool:
        is_shut = any(each.shuts_everyone for each in known[channel])
        if is_shut and len(known) < len(channels):
            # The channels that the bot cannot view may be the ones that the rest of the server uses.
            return False
        # A restriction is the server's habit only if another channel shares it.
        return widest[channel] == denied_in_all and (len(widest) > 1 or not (is_shut or denied_in_all))

    return ServerAccess(channels, ignored, frozenset(filter(is_ordinary, widest)))


def _pick_representatives(groups: list[Ids], ignored: Ids) -> list[int]:
    """Picks one id for each combination of `groups` that some id belongs to.

    Ids in the same groups behave alike, so testing these few is as good as testing all.
    """
    ids = _NONE.union(*groups) - ignored | {_NOBODY}
    return list({tuple(each in group for group in groups): each for each in ids}.values())


# Copying a server's permissions out of discord.py's cache, which only the event loop may read. This is the
# one place that reads the cache's private fields. The public `overwrites` builds an object for each, flag by
# flag, which is far too slow to do for every channel on every command.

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
    roles = tuple((r.id, r._permissions, r.tags.bot_id if r.tags else None) for r in guild._roles.values())
    readable = (each for each in guild.channels if type(each) in _NEEDED_TO_READ)
    channels = tuple((each.id, _NEEDED_TO_READ[type(each)], tuple(each._overwrites)) for each in readable)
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
    allows = {each: bool(each.allow & flag) for each in overwrites if (each.allow | each.deny) & flag}
    everyone = next((allowed for each, allowed in allows.items() if each.id == guild), None)

    def pick(*, role: bool, allowed: bool) -> Ids:
        return frozenset(each.id for each in allows if (each.is_role(), allows[each]) == (role, allowed))

    return PermissionHolders(
        everyone=guild in holders if everyone is None else everyone,
        shuts_everyone=everyone is False,
        by_role=holders if everyone is None and guild not in holders else frozenset(),
        roles_denied=pick(role=True, allowed=False) - {guild},
        roles_allowed=pick(role=True, allowed=True) - {guild},
        members_denied=pick(role=False, allowed=False),
        members_allowed=pick(role=False, allowed=True),
    )

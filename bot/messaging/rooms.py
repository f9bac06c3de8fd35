"""Who can see which channel, by Discord's permissions as they are now."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import discord
from discord.abc import GuildChannel

from engine.actions.audience import Onlookers, Viewer
from engine.campaign.rooms import Privacy, Room


@dataclass(frozen=True, slots=True)
class _Door:
    """A channel's View Channel settings. Members cannot be listed, so channels are compared by these.

    `shut`: the channel itself denies @everyone. `allowed` and `denied` are other roles and members.
    """

    everyone: bool
    shut: bool
    allowed: frozenset[int]
    denied: frozenset[int]

    @property
    def is_open(self) -> bool:
        return self.everyone and not self.denied

    def admits_all_of(self, other: "_Door") -> bool:
        return (
            self.is_open
            or self == other
            or (other.shut and not self.denied and other.allowed <= self.allowed)
        )


def onlookers(interaction: discord.Interaction) -> Onlookers:
    guild, member, held = interaction.guild, interaction.user, interaction.permissions
    if guild is None or not isinstance(member, discord.Member):
        return Onlookers()
    room, here = _room(guild, interaction.channel), _governing(guild, interaction.channel)

    @cache
    def sees(other: Room) -> bool | None:
        found = _find(guild, other, room, here)
        return found.permissions_for(member).view_channel if isinstance(found, GuildChannel) else found

    caller = Viewer(str(member.id), sees, held.administrator or held.manage_guild)
    is_hidden = _is_private_thread(interaction.channel) or (here is not None and not _door(here).everyone)
    return Onlookers(caller, _readers(guild, room, here), room, is_hidden)


def readers_of(client: discord.Client, guild_id: int, channel_id: int) -> Viewer:
    """All who can read a channel, for a message that the bot updates with no interaction."""
    guild = client.get_guild(guild_id)
    if guild is None:
        return Viewer(sees=lambda room: True if room.id == channel_id else None)
    channel = guild.get_channel_or_thread(channel_id)
    return _readers(guild, _room(guild, channel), _governing(guild, channel))


def shared_with(viewer: Viewer, members: Sequence[discord.Member]) -> Viewer:
    """Narrows a viewer to the rooms that all these members can see. A private thread is never among them."""

    @cache
    def sees(room: Room) -> bool | None:
        for member in members:
            found = _find(member.guild, room, None, None)
            if found is False or (
                isinstance(found, GuildChannel) and not found.permissions_for(member).view_channel
            ):
                return False
        return viewer.sees(room)

    return Viewer(sees=sees)


def _readers(guild: discord.Guild, room: Room | None, here: GuildChannel | None) -> Viewer:
    @cache
    def sees(other: Room) -> bool | None:
        found = _find(guild, other, room, here)
        if not isinstance(found, GuildChannel):
            return found
        return _door(found).admits_all_of(_door(here)) if here else _door(found).is_open

    return Viewer(sees=sees)


def _find(
    guild: discord.Guild, wanted: Room, room: Room | None, here: GuildChannel | None
) -> GuildChannel | bool | None:
    """The channel whose permissions say who sees `wanted`; or True or False, if none is needed."""
    if wanted.id in (room and room.id, here and here.id):
        return True
    channel = guild.get_channel_or_thread(wanted.id)
    if wanted.privacy is Privacy.PRIVATE_THREAD or _is_private_thread(channel):
        return False
    return _governing(guild, channel)


def _room(guild: discord.Guild, channel: object) -> Room | None:
    if isinstance(channel, discord.Thread) and channel.is_private():
        return Room(channel.id, Privacy.PRIVATE_THREAD)
    if found := _governing(guild, channel):
        return Room(found.id, Privacy.OPEN if _door(found).is_open else Privacy.PRIVATE)
    # Without the bot user on a server, a thread's channel is known by its id alone.
    return Room(channel.parent_id, Privacy.PRIVATE) if isinstance(channel, discord.Thread) else None


def _governing(guild: discord.Guild, channel: object) -> GuildChannel | None:
    if isinstance(channel, discord.Thread):
        return guild.get_channel(channel.parent_id)
    return channel if isinstance(channel, GuildChannel) else None


def _is_private_thread(channel: object) -> bool:
    return isinstance(channel, discord.Thread) and channel.is_private()


def _door(channel: GuildChannel) -> _Door:
    """Who is allowed and denied View Channel. The bot is left out, since it reads nothing."""
    guild = channel.guild
    views = {target.id: overwrite.view_channel for target, overwrite in channel.overwrites.items()}
    own, role = views.pop(guild.id, None), guild.get_role(guild.id)
    if guild.me:
        views.pop(guild.me.id, None)
    return _Door(
        (role is None or role.permissions.view_channel) if own is None else own,
        own is False,
        frozenset(target for target, view in views.items() if view),
        frozenset(target for target, view in views.items() if view is False),
    )

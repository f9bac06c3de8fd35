"""Who can see which room, by Discord's permissions. What cannot be known is private.

Call these functions on the event loop. What they return is frozen, so the database's threads may use it.
"""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import discord

from bot.messaging.channel_access import Reader, ServerAccess, as_reader, take_snapshot
from bot.messaging.delivery import FAILURES
from engine.actions.visibility.audience import Readers, Viewer
from engine.core.refusal import Refusal
from engine.core.rooms import Privacy, Room, Standing, Venue

_NOTHING_KNOWN = ServerAccess({})


@dataclass(frozen=True, slots=True)
class _Outlook:
    """A server's permissions, as seen from one channel or thread.

    `parents` maps each active thread to its channel, or to None if it is private. `here` is the current
    channel, or the current thread's parent. `private_thread` is the current thread, if that is private.
    """

    access: ServerAccess
    parents: Mapping[int, int | None]
    here: int | None = None
    private_thread: int | None = None

    def is_seen_by_member(self, reader: Reader, room: Room) -> bool | None:
        return self._is_seen(room, partial(self.access.can_read, reader))

    def is_seen_by_all_here(self, room: Room) -> bool | None:
        return self._is_seen(room, partial(self.access.can_all_read, self.here))

    def can_all_read(self, readers_of: Room | None, room: Room) -> bool:
        """Whether all who can read one room, or for None the whole server, can surely read another."""
        source, target = self._get_channel(readers_of) if readers_of else None, self._get_channel(room)
        if target is None or (readers_of and source is None):
            return False
        return source == target or self.access.can_all_read(source, target)

    def _get_channel(self, room: Room) -> int | None:
        """Gets the channel whose permissions decide who reads a room. A private thread has none."""
        return None if room.privacy is Privacy.PRIVATE_THREAD else self.parents.get(room.id, room.id)

    def is_unknown(self, room: Room) -> bool:
        """Whether a room goes by the permissions of a channel, and Discord hides those from the bot."""
        is_known = self._is_seen(room, lambda channel: bool(self.access.channels.get(channel)))
        return is_known is False and self._get_channel(room) is not None

    @property
    def standing(self) -> Standing:
        access, here = self.access, self.here or 0
        if self.private_thread:
            return Standing.PRIVATE_THREAD
        if access is _NOTHING_KNOWN:
            return Standing.NO_BOT_USER
        if access.channels.get(here) is None:
            return Standing.UNREADABLE
        if access.can_all_read(None, here):
            return Standing.OPEN
        if here in access.ordinary:
            return Standing.AS_OPEN_AS_ANY
        return Standing.SOME_SHUT_OUT if access.lets_in_everyone(here) else Standing.HIDDEN

    def _is_seen(self, room: Room, can_read: Callable[[int], bool]) -> bool | None:
        """Whether readers who are here see a room, given the channels that they can read. None if deleted."""
        if room.id in (self.here, self.private_thread):
            return True
        if (channel := self._get_channel(room)) is None:
            return False
        if channel == self.here:
            return True
        exists = channel in self.access.channels or self.access is _NOTHING_KNOWN
        return can_read(channel) if exists else None


def find_readers(interaction: discord.Interaction) -> Readers:
    """Works out who gave a command, and who can read the channel that it was given in."""
    member, held = interaction.user, interaction.permissions
    if not isinstance(member, discord.Member):
        return Readers()
    outlook = _look_from(member.guild, interaction.channel_id or 0, interaction.channel)
    reader = replace(as_reader(member), is_admin=held.administrator)
    sees, standing = partial(outlook.is_seen_by_member, reader), outlook.standing
    # Discord makes up a name for a channel that the bot cannot view.
    is_unreadable = standing is Standing.UNREADABLE
    return Readers(
        Viewer(str(member.id), sees, held.administrator or held.manage_guild, outlook.is_unknown),
        Viewer(sees=cache(outlook.is_seen_by_all_here)),
        Room(outlook.private_thread or outlook.here or 0, standing.privacy),
        standing.is_hidden,
        interaction.channel_id if isinstance(interaction.channel, discord.Thread) else None,
        "A private scene" if is_unreadable else getattr(interaction.channel, "name", ""),
        outlook.can_all_read,
    )


def find_standing(interaction: discord.Interaction) -> Standing:
    """Finds whether the channel of an interaction counts as ordinary or as private, and why."""
    return _look_from(interaction.guild, interaction.channel_id or 0, interaction.channel).standing


def find_viewer(client: discord.Client, guild_id: int, channel_id: int) -> Viewer:
    """Works out who can read a channel, for a message that the bot updates with no interaction."""
    guild = client.get_guild(guild_id)
    outlook = _look_from(guild, channel_id, guild.get_channel_or_thread(channel_id) if guild else None)
    return Viewer(sees=cache(outlook.is_seen_by_all_here))


def narrow_to(viewer: Viewer, members: Sequence[discord.Member]) -> Viewer:
    """Narrows a viewer to the rooms that all these members can see. A private thread is never among them."""
    if not members:
        return Viewer(sees=viewer.sees)
    outlook, readers = _look_from(members[0].guild), [as_reader(each) for each in members]

    def sees(room: Room) -> bool | None:
        is_shut = any(outlook.is_seen_by_member(each, room) is False for each in readers)
        return not is_shut and viewer.sees(room)

    return Viewer(sees=sees)


async def find_absent(guild: discord.Guild | None, venue: Venue, members: Iterable[str]) -> tuple[str, ...]:
    """Asks Discord which of these members cannot see an aside. If it will not say, they are present."""
    access = take_snapshot(guild)
    if guild is None or access is None or venue.aside is None:
        return ()
    room, thread = venue.aside, None
    if room.privacy is Privacy.PRIVATE_THREAD:
        try:
            thread = guild.get_thread(room.id) or await guild.fetch_channel(room.id)
        except (*FAILURES, discord.InvalidData):
            return ()
    channel = thread.parent_id if isinstance(thread, discord.Thread) else room.id
    grants = access.channels.get(channel)

    async def is_absent(member: int) -> bool:
        try:
            if isinstance(thread, discord.Thread):
                await thread.fetch_member(member)
            if not grants or all(member in each.members_allowed for each in grants):
                return False
            return not access.can_read(as_reader(await guild.fetch_member(member)), channel)
        except FAILURES as error:
            return isinstance(error, discord.NotFound)

    asked = sorted(set(members))
    answers = await asyncio.gather(*(is_absent(int(each)) for each in asked))
    return tuple(member for member, absent in zip(asked, answers, strict=True) if absent)


async def is_in_private_thread(interaction: discord.Interaction, thread: int) -> bool:
    """Asks Discord whether the caller is surely in a private thread. Refuses if it does not answer."""
    guild, member = interaction.guild, interaction.user
    if guild is None or not isinstance(member, discord.Member):
        return False
    try:
        found = guild.get_thread(thread) or await guild.fetch_channel(thread)
        if not isinstance(found, discord.Thread):
            return False
        await found.fetch_member(member.id)
    except (*FAILURES, discord.InvalidData) as error:
        if isinstance(error, discord.NotFound | discord.Forbidden | discord.InvalidData):
            return False
        raise Refusal("Discord did not say who is in a private thread. Try again in a moment.") from None
    return bool(find_readers(interaction).caller.sees(Room(found.parent_id, Privacy.PRIVATE)))


async def is_deleted(guild: discord.Guild | None, channel: int, *, is_thread: bool) -> bool:
    """Whether a channel or thread is surely not on this server. An archived thread is not in the cache."""
    if guild is None or take_snapshot(guild) is None or guild.get_channel_or_thread(channel):
        return False
    try:
        return not (is_thread and await guild.fetch_channel(channel))
    except (*FAILURES, discord.InvalidData) as error:
        return isinstance(error, discord.NotFound | discord.InvalidData)


def _look_from(
    guild: discord.Guild | None, channel_id: int | None = None, channel: object = None
) -> _Outlook:
    access = take_snapshot(guild)
    threads = guild.threads if guild and access else ()
    parents = {each.id: None if each.is_private() else each.parent_id for each in threads}
    outlook = _Outlook(access or _NOTHING_KNOWN, parents, channel_id)
    if not isinstance(channel, discord.Thread):
        return outlook
    private_thread = channel.id if channel.is_private() else None
    return replace(outlook, here=channel.parent_id, private_thread=private_thread)

"""Who can read each channel of a server, as frozen values that any thread may use.

A bot cannot list a server's members, so two channels are compared over every member that there could be.
"""

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from itertools import combinations_with_replacement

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
class Grant:
    """Who has one permission in one channel. Each field overrules those above it, as in Discord.

    `by_role` are the roles that have it throughout the server, unless this channel's setting for @everyone
    overrules them. `shuts_everyone`: that setting denies it.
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

    def includes(self, other: "Grant", ignored: Ids) -> bool:
        """Whether everyone who could hold `other` holds this too, the `ignored` roles and members aside.

        An exception needs two roles at most: one to let them in there, and one to shut them out here.
        """
        roles = _pick_representatives((*self._roles, *other._roles), ignored)
        members = _pick_representatives((*self._members, *other._members), ignored)
        return all(
            self.is_held_by(member, pair) or not other.is_held_by(member, pair)
            for member in members
            for pair in combinations_with_replacement(roles, 2)
        )

    def holders_among(self, roles: Ids) -> Ids:
        """The roles that give the permission to a member who has no other."""
        return roles & ((roles if self.everyone else self.by_role) - self.roles_denied | self.roles_allowed)

    @property
    def _roles(self) -> tuple[Ids, ...]:
        return self.by_role, self.roles_denied, self.roles_allowed

    @property
    def _members(self) -> tuple[Ids, ...]:
        return self.members_denied, self.members_allowed


Grants = tuple[Grant, ...]
"""All that it takes to read a channel: View Channel, and in a voice channel Connect too."""

_ANYBODY: Grants = (Grant(everyone=True),)


@dataclass(frozen=True, slots=True)
class ServerAccess:
    """Who can read each channel of a server. `channels` holds None where Discord hides that from the bot.

    `ignored` are the roles and members that tell nothing of who is shut out: bots and administrators.
    `ordinary` are the channels that shut out nobody whom the server's other channels let in.
    """

    channels: Mapping[int, Grants | None]
    ignored: Ids = _NONE
    ordinary: Ids = _NONE

    def can_read(self, reader: Reader, channel: int) -> bool:
        grants = self.channels.get(channel)
        return reader.is_admin or bool(grants and all(g.is_held_by(reader.id, reader.roles) for g in grants))

    def can_all_read(self, readers_of: int | None, channel: int) -> bool:
        """Whether all who can read one channel can surely read another. Anybody may read an unknown one."""
        wanted, held = self.channels.get(channel), self.channels.get(readers_of or _NOBODY) or _ANYBODY
        return wanted is not None and all(
            any(each.includes(other, self.ignored) for other in held) for each in wanted
        )

    def lets_in_everyone(self, channel: int) -> bool:
        """Whether a member with no role can read a channel."""
        return self.can_read(Reader(_NOBODY, _NONE), channel)


def build_access(channels: Mapping[int, Grants | None], roles: Ids, ignored: Ids) -> ServerAccess:
    """Works out which of a server's channels are ordinary.

    Those are the channels open to all, and the widest ones: each role that can read any channel can read
    them, and they deny only whom the other widest ones deny too.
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


def _pick_representatives(groups: tuple[Set[int], ...], ignored: Ids) -> list[int]:
    """One id for each way of being in some of these groups and not in the others."""
    ids = _NONE.union(*groups) - ignored | {_NOBODY}
    return list({tuple(each in group for group in groups): each for each in ids}.values())

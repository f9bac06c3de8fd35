"""Which channels belong to a campaign, and so who has access to it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from engine.actions.access import Actor, require_gm
from engine.actions.outcome import Outcome
from engine.actions.visibility.audience import Viewer
from engine.campaign.state import WHOLE_SERVER, Campaign
from engine.core.refusal import Refusal
from engine.core.rooms import Privacy, Room

Channels = frozenset[int]


@dataclass(frozen=True, slots=True)
class Links:
    """A server's linked channels. `campaigns` maps each channel's id to the id of its campaign."""

    campaigns: Mapping[int, int]

    def of(self, campaign: int) -> Channels:
        return frozenset(channel for channel, each in self.campaigns.items() if each == campaign)


def would_show_story(campaign: Campaign, actor: Actor, channel: Room | None) -> bool:
    """Whether adding a channel, or for None the whole server, would let more people read a private game."""
    where = actor.readers
    home = where.find_home(campaign)
    has_story = (
        campaign.has_play
        or campaign.scene.title
        or (campaign.episode.season, campaign.episode.number) > (1, 1)
    )
    if home is None or home.privacy is Privacy.OPEN or not has_story:
        return False
    return not (channel and channel.id == home.id) and not where.all_read(channel, home)


def can_reach(campaign: Campaign, channels: Collection[int], viewer: Viewer) -> bool:
    """Whether a viewer has access to a campaign: they must be a GM, or see one of its channels.

    If all its channels have been deleted, its players and those with Manage Server still have access.
    """
    if WHOLE_SERVER in channels or viewer.is_gm(campaign):
        return True
    seen = {viewer.sees(Room(channel, Privacy.PRIVATE)) for channel in channels}
    return True in seen or (
        False not in seen and (viewer.manages_server or viewer.member in campaign.players)
    )


def set_ordinary(campaign: Campaign, actor: Actor, room: Room | None, *, ordinary: bool) -> Outcome[bool]:
    """Marks a channel as holding no secrets, or goes back to judging it by its permissions."""
    require_gm(campaign, actor, "say how a channel counts")
    if room is None or room.privacy is Privacy.PRIVATE_THREAD:
        raise Refusal("A private thread always counts as private. Use this in a channel.")
    channels = set(campaign.ordinary_channels)
    if (room.id in channels) == ordinary:
        state = "marked as ordinary" if ordinary else "judged by its permissions"
        raise Refusal(f"This channel is already {state}. /campaign check says how it counts.")
    return Outcome(
        replace(campaign, ordinary_channels=tuple(sorted(channels ^ {room.id}))), ordinary, final=True
    )


def link(campaign: Campaign, actor: Actor, links: Links, channel: int) -> Outcome[Channels]:
    """Adds a channel to the campaign, and reports all its channels, as `unlink` and `cover` also do."""
    require_gm(campaign, actor, "put a channel in it")
    if not actor.manages_channel:
        raise Refusal("Linking takes the Manage Channels permission in this channel. Ask a server admin.")
    return Outcome(campaign, links.of(campaign.id) | {channel}, final=True)


def move_table(campaign: Campaign, actor: Actor, room: Room, shut_out: Collection[str]) -> Campaign:
    """Moves the table to a wider channel that is being linked, if no player can read where the game began.

    A GM who prepares a game in a channel of their own expects that channel to stay a secret. `shut_out` are
    the players who cannot read it.
    """
    where = actor.readers
    home = where.find_home(campaign)
    is_wider = home is not None and where.all_read(home, room) and not where.all_read(room, home)
    is_the_gms = set(campaign.players) <= {*shut_out, *campaign.gms}
    return replace(campaign, home=room) if is_wider and is_the_gms else campaign


def unlink(campaign: Campaign, actor: Actor, links: Links, channel: int) -> Outcome[Channels]:
    require_gm(campaign, actor, "take a channel out of it")
    channels = links.of(campaign.id)
    if WHOLE_SERVER in channels and channel not in channels:
        raise Refusal(
            f"{campaign.name} covers the whole server. To narrow it, go to the channel that it should keep "
            "and use /campaign cover with whole_server False."
        )
    if channel not in channels:
        raise Refusal(
            f"This channel is not linked to {campaign.name}. In a thread, set parent to True for its channel."
        )
    if channels == {channel}:
        raise Refusal(f"This is the only channel of {campaign.name}. Link another with /campaign link first.")
    home = None if campaign.home and campaign.home.id == channel else campaign.home
    return Outcome(replace(campaign, home=home), channels - {channel}, final=True)


def cover(
    campaign: Campaign, actor: Actor, links: Links, here: int, *, whole_server: bool
) -> Outcome[Channels]:
    """Widens a campaign to the whole server, or narrows it to its linked channels and this one."""
    require_gm(campaign, actor, "change what it covers")
    channels = links.of(campaign.id)
    if (WHOLE_SERVER in channels) == whole_server:
        covered = "the whole server" if whole_server else "only its linked channels"
        raise Refusal(f"{campaign.name} already covers {covered}.")
    if not whole_server:
        narrowed = replace(campaign, home=actor.readers.room)
        return Outcome(narrowed, channels - {WHOLE_SERVER} | {here}, final=True)
    if WHOLE_SERVER in links.campaigns:
        raise Refusal("Another campaign covers the whole server. Add single channels with /campaign link.")
    if not actor.manages_channel and set(links.campaigns.values()) != {campaign.id}:
        raise Refusal("With other campaigns here, that takes the Manage Channels permission. Ask an admin.")
    return Outcome(campaign, channels | {WHOLE_SERVER}, final=True)

"""Which channels belong to a campaign, and so who has access to it."""

from collections.abc import Collection
from dataclasses import replace

from engine.actions.access import Actor, require_gm
from engine.actions.outcome import Outcome
from engine.actions.visibility.audience import Viewer
from engine.campaign.state import WHOLE_SERVER, Campaign
from engine.core.refusal import Refusal
from engine.core.rooms import Privacy, Room


def would_show_story(campaign: Campaign, actor: Actor, channel: Room | None) -> bool:
    """Whether adding a channel, or for None the whole server, would let more people read a private game."""
    where = actor.readers
    home = where.find_home(campaign)
    is_first_episode = campaign.episode.season == campaign.episode.number == 1
    has_story = campaign.has_play or campaign.scene.title or not is_first_episode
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
    has_a_claim = viewer.manages_server or viewer.member in campaign.players
    return True in seen or (False not in seen and has_a_claim)


def set_ordinary(campaign: Campaign, actor: Actor, room: Room | None, *, ordinary: bool) -> Outcome[bool]:
    """Marks a channel as holding no secrets, or goes back to judging it by its permissions."""
    require_gm(campaign, actor, "say how a channel counts")
    if room is None or room.privacy is Privacy.PRIVATE_THREAD:
        raise Refusal("A private thread always counts as private. Use this in a channel.")
    channels = set(campaign.ordinary_channels)
    if (room.id in channels) == ordinary:
        state = "marked as ordinary" if ordinary else "judged by its permissions"
        raise Refusal(f"This channel is already {state}. /campaign check says how it counts.")
    campaign = replace(campaign, ordinary_channels=tuple(sorted(channels ^ {room.id})))
    return Outcome(campaign, ordinary, final=True)


def link(
    campaign: Campaign, actor: Actor, channel: int, room: Room | None = None, shut_out: Collection[str] = ()
) -> Outcome[None]:
    """Adds a channel, in `room`, to the campaign. `shut_out` are the players who cannot read where it began.

    If that is all of them, and more people can read this channel, the table moves here: a GM who prepares a
    game in a channel of their own expects that channel to stay a secret.
    """
    require_gm(campaign, actor, "put a channel in it")
    if not actor.manages_channel:
        raise Refusal("To link this channel, you need the Manage Channels permission in it. Ask an admin.")
    where, home = actor.readers, actor.readers.find_home(campaign)
    is_wider = home and room and where.all_read(home, room) and not where.all_read(room, home)
    if is_wider and set(campaign.players) <= {*shut_out, *campaign.gms}:
        campaign = replace(campaign, home=room)
    return _set_channels(campaign, {*campaign.channels, channel})


def unlink(campaign: Campaign, actor: Actor, channel: int) -> Outcome[None]:
    require_gm(campaign, actor, "take a channel out of it")
    channels = set(campaign.channels)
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
    return _set_channels(replace(campaign, home=home), channels - {channel})


def cover(
    campaign: Campaign, actor: Actor, linked: Collection[int], here: int, *, whole_server: bool
) -> Outcome[None]:
    """Widens a campaign to the whole server, or narrows it. `linked` are all the server's linked channels."""
    require_gm(campaign, actor, "change what it covers")
    channels = set(campaign.channels)
    if (WHOLE_SERVER in channels) == whole_server:
        covered = "the whole server" if whole_server else "only its linked channels"
        raise Refusal(f"{campaign.name} already covers {covered}.")
    if not whole_server:
        return _set_channels(replace(campaign, home=actor.readers.room), channels - {WHOLE_SERVER} | {here})
    if WHOLE_SERVER in linked:
        raise Refusal("Another campaign covers the whole server. Add single channels with /campaign link.")
    if not actor.manages_channel and set(linked) != channels:
        raise Refusal("This server has other campaigns, so you need the Manage Channels permission for that.")
    return _set_channels(campaign, channels | {WHOLE_SERVER})


def _set_channels(campaign: Campaign, channels: set[int]) -> Outcome[None]:
    return Outcome(replace(campaign, channels=tuple(sorted(channels))), None, final=True)

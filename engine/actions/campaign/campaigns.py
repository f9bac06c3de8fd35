"""Starting a campaign, who is in it, and which channels it covers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from engine.actions.access import Actor, is_gm, require_gm
from engine.actions.outcome import Outcome
from engine.actions.play.after_roll import is_aid_from
from engine.actions.season.records import forget_on_sheets
from engine.actions.sheets import leads
from engine.actions.signature.requests import end_requests
from engine.actions.visibility.audience import Viewer
from engine.campaign.lead import Lead
from engine.campaign.settings import Game, Settings
from engine.campaign.state import WHOLE_SERVER, Campaign
from engine.core import limits, names
from engine.core.dice import Face
from engine.core.refusal import Refusal
from engine.core.rooms import Privacy, Room

NOBODY = "someone"


@dataclass(frozen=True, slots=True)
class Server:
    """The names of a server's campaigns, as seen by one member in one channel.

    `campaigns` are those that the member has access to, and `private` the others.
    `here` is the campaign linked to this channel, if any.
    `hidden_here` is set if this channel is hidden from @everyone.
    """

    campaigns: Sequence[str] = ()
    here: str | None = None
    private: Sequence[str] = ()
    hidden_here: bool = False


def start_campaign(server: Server, actor: Actor, name: str, game: Game = Game.BOTH) -> Outcome[bool]:
    """Starts a campaign, and reports whether it covers the whole server.

    It does if it is the server's first, and is started in a channel that is not hidden.
    """
    name, every = names.clean_name(name), [*server.campaigns, *server.private]
    remedy = "A GM can make room with /campaign delete."
    limits.check_count(len(every) + 1, limits.CAMPAIGNS, "campaigns on a server", remedy)
    if server.here is not None:
        raise Refusal(f"This channel already belongs to {server.here}. Start the new campaign in another.")
    if any(names.is_same(name, other) for other in every):
        raise Refusal(f"This server already has a campaign called {name}. Choose another name.")
    if every and not actor.manages_channel:
        why = "To start a campaign here, you need the Manage Channels permission."
        join = f" To join {names.join(server.campaigns, 'or')} instead, use /lead create."
        raise Refusal(why + join if server.campaigns else why)
    home, covers_server = actor.readers.room, not (every or server.hidden_here)
    shared = ((home.id, 0),) if home and not covers_server else ()
    campaign = Campaign(name, settings=Settings(game=game), gms=(actor.id,), home=home, shared=shared)
    return Outcome(campaign, covers_server, final=True)


def require_deletable(campaign: Campaign, actor: Actor) -> None:
    require_gm(campaign, actor, "delete it")


def set_gm(campaign: Campaign, actor: Actor, member: str, *, remove: bool = False) -> Outcome[None]:
    if not (is_gm(campaign, actor) or actor.manages_server):
        raise Refusal("Only a GM, or someone with the Manage Server permission, can change the GMs.")
    if (member in campaign.gms) != remove:
        raise Refusal("That member is not a GM here." if remove else "That member is a GM already.")
    gms = _without(campaign.gms, member) if remove else (*campaign.gms, member)
    if not gms:
        raise Refusal("You cannot remove the only GM. Add another with /campaign gm first.")
    limits.check_count(len(gms), limits.GMS, "GMs in a campaign", "Remove one with /campaign gm first.")
    return Outcome(replace(campaign, gms=gms), None)


def set_away(campaign: Campaign, actor: Actor, member: str, *, away: bool) -> Outcome[None]:
    if member != actor.id:
        require_gm(campaign, actor, "mark someone else away or back")
    if (member in campaign.away) == away:
        raise Refusal("That member is already marked away." if away else "That member is not marked away.")
    if away and member not in campaign.players:
        raise Refusal("That member has no Lead here, so no vote waits for them.")
    absent = (*campaign.away, member) if away else _without(campaign.away, member)
    return Outcome(replace(campaign, away=absent), None)


def forget(campaign: Campaign, member: str, erased: Collection[Lead] = ()) -> Outcome[None]:
    """Removes a member's id from the campaign, and the `erased` Leads, who may have been deleted already."""
    gone = {lead.id for lead in erased}
    doomed = [each for each in campaign.requests if each.asker == member or each.lead in gone]
    campaign, decisions = end_requests(campaign, doomed, "That player has left the campaign.")
    for lead in gone:
        campaign = leads.remove_lead(campaign, lead)
    staying = forget_on_sheets(campaign.leads, member, erased)
    if erased:
        staying = tuple(replace(each, aid=forget_helpers(campaign, each.aid)) for each in staying)
    requests = tuple(
        replace(
            request,
            reacted=_without(request.reacted, member),
            said=_without(request.said, member),
            approver=None if request.approver == member else request.approver,
        )
        for request in campaign.requests
    )
    campaign = replace(
        campaign,
        gms=_without(campaign.gms, member),
        away=_without(campaign.away, member),
        using=tuple(pair for pair in campaign.using if pair[0] != member),
        leads=staying,
        requests=requests,
        scenes=tuple(replace(each, absent=_without(each.absent, member)) for each in campaign.scenes),
    )
    return Outcome(campaign, None, decisions=decisions, final=True)


def forget_helpers(campaign: Campaign, aid: tuple[Face, ...]) -> tuple[Face, ...]:
    """Takes the name off any aid whose helper is no longer in the campaign. The die still counts."""
    known = [face for face in aid if any(is_aid_from(lead, face) for lead in campaign.leads)]
    return tuple(face if face in known else replace(face, source=NOBODY) for face in aid)


def _without(members: tuple[str, ...], member: str) -> tuple[str, ...]:
    return tuple(each for each in members if each != member)


# Which channels belong to a campaign, and so who has access to it.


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
        raise Refusal("I cannot make a private thread public. Try this command in a regular channel.")
    channels = set(campaign.ordinary_channels)
    if (room.id in channels) == ordinary:
        state = "marked as not private" if ordinary else "as private as its permissions make it"
        raise Refusal(f"This channel is already {state}. /campaign check tells you more.")
    campaign = replace(campaign, ordinary_channels=tuple(sorted(channels ^ {room.id})))
    return Outcome(campaign, ordinary, final=True)


def link(
    campaign: Campaign, actor: Actor, channel: int, room: Room | None = None, shut_out: Collection[str] = ()
) -> Outcome[None]:
    """Adds a channel, in `room`, to the campaign. `shut_out` are the players who cannot read where it began.

    If that is all of them, and more people can read this channel, the table moves here: a GM who prepares a
    game in a channel of their own expects that channel to stay a secret.
    """
    require_gm(campaign, actor, "link a channel to the campaign")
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
        remedy = "To keep it to one channel, go there and use /campaign cover whole_server:False."
        raise Refusal(f"{campaign.name} covers the whole server. {remedy}")
    if channel not in channels:
        raise Refusal(f"This channel is not linked to {campaign.name}. In a thread, add parent:True.")
    if channels == {channel}:
        raise Refusal(f"This is the only channel of {campaign.name}. Link another with /campaign link first.")
    home = None if campaign.home and campaign.home.id == channel else campaign.home
    return _set_channels(replace(campaign, home=home), channels - {channel})


def cover(
    campaign: Campaign, actor: Actor, linked: Collection[int], here: int, *, whole_server: bool
) -> Outcome[None]:
    """Widens a campaign to the whole server, or narrows it. `linked` are all the server's linked channels."""
    require_gm(campaign, actor, "change where it is played")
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

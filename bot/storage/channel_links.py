"""Which campaign a channel belongs to."""

from dataclasses import dataclass, field, replace

from sqlalchemy import ColumnElement, Connection, bindparam, case, delete, func, insert, select

from bot.storage.documents import CAMPAIGN
from bot.storage.schema import campaigns, links
from engine.actions.campaign.campaigns import Server
from engine.actions.campaign.coverage import WHOLE_SERVER, Channels, Links, admits
from engine.actions.visibility.audience import Onlookers
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Place:
    """Where something happens. A thread has a `parent`; a button names its `campaign` outright.

    `ids` are the numbers that the button carries. Any roll that has one of them is loaded with the campaign.
    """

    guild: int
    channel: int
    parent: int | None = None
    campaign: int | None = None
    ids: tuple[int, ...] = ()
    onlookers: Onlookers = field(default_factory=Onlookers, compare=False)


class NoCampaign(Refusal):
    pass


_channel, _parent = (
    bindparam("channel", type_=links.c.channel_id.type),
    bindparam("parent", type_=links.c.channel_id.type),
)
_nearest = (
    select(links.c.campaign_id)
    .where(links.c.guild_id == bindparam("guild"))
    .where(
        (links.c.channel_id == _channel)
        | (links.c.channel_id == _parent)
        | (links.c.channel_id == WHOLE_SERVER)
    )
    .order_by(case((links.c.channel_id == _channel, 0), (links.c.channel_id == _parent, 1), else_=2))
    .limit(1)
    .scalar_subquery()
)
BY_CHANNEL = campaigns.c.id == _nearest
BY_ID = (campaigns.c.id == bindparam("id")) & (campaigns.c.guild_id == bindparam("guild"))
_LOCK = {way: select(campaigns.c.id).where(way).with_for_update() for way in (BY_CHANNEL, BY_ID)}


def way_to(place: Place) -> tuple[ColumnElement[bool], dict[str, int]]:
    """The condition that picks a place's campaign, and its parameters."""
    if place.campaign is not None:
        return BY_ID, {"guild": place.guild, "id": place.campaign}
    parent = place.parent or place.channel
    return BY_CHANNEL, {"guild": place.guild, "channel": place.channel, "parent": parent}


def lock_campaign(connection: Connection, place: Place) -> Place:
    """Locks the campaign's row, and gives a place that names it. SQLite has locked the whole file."""
    if connection.dialect.name != "postgresql":
        return place
    way, parameters = way_to(place)
    if (campaign := connection.scalar(_LOCK[way], parameters)) is None:
        raise no_campaign(connection, place)
    return replace(place, campaign=campaign)


def no_campaign(connection: Connection, place: Place) -> NoCampaign:
    if place.campaign is not None:
        return NoCampaign("That campaign has been deleted, so its buttons no longer work.")
    others = server(connection, place).campaigns
    linking = f", or bring {names.listed(others, 'or')} here with /campaign link" if others else ""
    return NoCampaign(f"There is no campaign in this channel yet. Start one with /campaign start{linking}.")


def require_admitted(campaign: Campaign, channels: Channels, place: Place) -> None:
    """A button may outlast its channel's link, and must not let a stranger into a private game."""
    if not _admitted(campaign, channels, place):
        raise NoCampaign("That campaign is played in channels that you cannot see. Ask its GM to let you in.")


def server(connection: Connection, place: Place) -> Server:
    here = links_of(connection, place.guild).campaigns.get(place.channel)
    reached, private = _listed(connection, place)
    return Server(list(reached.values()), None if here is None else reached[here], private)


def named(connection: Connection, place: Place, name: str) -> int:
    ids = {each: campaign for campaign, each in _listed(connection, place)[0].items()}
    try:
        return ids[names.pick_name(list(ids), name, "This server has no campaign")]
    except Refusal as why:
        raise Refusal(f"{why} If a campaign's channels are gone, ask someone with Manage Server.") from None


def links_of(connection: Connection, guild: int) -> Links:
    query = select(links.c.channel_id, links.c.campaign_id).where(links.c.guild_id == guild)
    return Links({row.channel_id: row.campaign_id for row in connection.execute(query)})


def home_of(connection: Connection, place: Place, campaign: int) -> int | None:
    return links_of(connection, place.guild).home(campaign, place.channel, place.onlookers.room)


def cover(connection: Connection, guild: int, campaign: int, channels: Channels) -> None:
    """Gives a campaign just these channels, whichever campaign had them."""
    replaced = (links.c.campaign_id == campaign) | links.c.channel_id.in_(channels)
    connection.execute(delete(links).where(links.c.guild_id == guild, replaced))
    rows = [{"guild_id": guild, "channel_id": channel, "campaign_id": campaign} for channel in channels]
    connection.execute(insert(links), rows)


def lock_server(connection: Connection, guild: int) -> None:
    """Lets one transaction at a time change a server's list of campaigns."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(bindparam(None, guild, links.c.guild_id.type))))


def _listed(connection: Connection, place: Place) -> tuple[dict[int, str], list[str]]:
    """The names of a server's campaigns: by id those that the caller can reach, and then the rest."""
    linked, reached, private = links_of(connection, place.guild), {}, []
    query = select(campaigns).where(campaigns.c.guild_id == place.guild).order_by(campaigns.c.id)
    for row in connection.execute(query):
        if _admitted(CAMPAIGN.load(row.doc), linked.of(row.id), place):
            reached[row.id] = row.name
        else:
            private.append(row.name)
    return reached, private


def _admitted(campaign: Campaign, channels: Channels, place: Place) -> bool:
    caller = place.onlookers.caller
    is_here = place.channel in channels or place.parent in channels
    return is_here or caller.member is None or admits(campaign, channels, caller)

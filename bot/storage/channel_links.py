"""Which campaign a channel belongs to."""

from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, Connection, bindparam, case, delete, func, insert, select

from bot.storage.schema import WHOLE_SERVER, campaigns, links
from engine.actions.campaigns import Server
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


def server(connection: Connection, place: Place) -> Server:
    here = select(links.c.campaign_id).where(
        links.c.guild_id == place.guild, links.c.channel_id == place.channel
    )
    linked, each = connection.scalar(here), listed(connection, place.guild)
    return Server(list(each.values()), each.get(linked))


def listed(connection: Connection, guild: int) -> dict[int | None, str]:
    query = (
        select(campaigns.c.id, campaigns.c.name).where(campaigns.c.guild_id == guild).order_by(campaigns.c.id)
    )
    return {row.id: row.name for row in connection.execute(query)}


def named(connection: Connection, guild: int, name: str) -> int | None:
    ids = {each: campaign for campaign, each in listed(connection, guild).items()}
    return ids[names.pick_name(list(ids), name, "This server has no campaign")]


def link(connection: Connection, guild: int, channel: int, campaign: int) -> None:
    connection.execute(delete(links).where(links.c.guild_id == guild, links.c.channel_id == channel))
    connection.execute(insert(links).values(guild_id=guild, channel_id=channel, campaign_id=campaign))


def lock_server(connection: Connection, guild: int) -> None:
    """Lets one transaction at a time change a server's list of campaigns."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(bindparam(None, guild, links.c.guild_id.type))))

"""Which campaign a channel belongs to, and which shard a server does."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection, bindparam, case, delete, func, insert, select
from sqlalchemy.sql.expression import ColumnElement, literal_column

from bot.storage.documents import CAMPAIGN
from bot.storage.schema import campaigns, links
from engine.actions.campaign.campaigns import Server, can_reach
from engine.actions.visibility.audience import Readers
from engine.campaign.state import WHOLE_SERVER, Campaign
from engine.core import names
from engine.core.refusal import Refusal


@dataclass(frozen=True, slots=True)
class DiscordPlace:
    """Where an interaction happened, which decides the campaign to load.

    `parent` is a thread's channel.
    `campaign` is the id that a control carries. If it is set, the channel does not matter.
    `ids` are the items that the control names. Any roll among them is loaded with the campaign.
    If `latest_rolls` is set, so is each character's last roll in every scene.
    `readers` says who can read the channel.
    """

    guild: int
    channel: int
    parent: int | None = None
    campaign: int | None = None
    ids: tuple[int, ...] = ()
    readers: Readers = field(default_factory=Readers, compare=False)
    latest_rolls: bool = False


class NoCampaign(Refusal):
    pass


_linked = links.c.channel_id
_is_here, _is_parent = _linked == bindparam("channel"), _linked == bindparam("parent")
_nearest = (
    select(links.c.campaign_id)
    .where(links.c.guild_id == bindparam("guild"), _is_here | _is_parent | (_linked == WHOLE_SERVER))
    .order_by(case((_is_here, 0), (_is_parent, 1), else_=2))
    .limit(1)
    .scalar_subquery()
)
BY_CHANNEL = campaigns.c.id == _nearest
BY_ID = (campaigns.c.id == bindparam("id")) & (campaigns.c.guild_id == bindparam("guild"))
_LOCK = {way: select(campaigns.c.id).where(way).with_for_update() for way in (BY_CHANNEL, BY_ID)}


def make_condition(place: DiscordPlace) -> tuple[ColumnElement[bool], dict[str, int]]:
    """Gives the SQL condition that picks a place's campaign, and its parameters."""
    if place.campaign is not None:
        return BY_ID, {"guild": place.guild, "id": place.campaign}
    parent = place.parent or place.channel
    return BY_CHANNEL, {"guild": place.guild, "channel": place.channel, "parent": parent}


def lock_campaign(connection: Connection, place: DiscordPlace) -> DiscordPlace:
    """Locks a campaign's row on PostgreSQL, and returns the place with its id. SQLite needs no row lock."""
    if connection.dialect.name != "postgresql":
        return place
    way, parameters = make_condition(place)
    if (campaign := connection.scalar(_LOCK[way], parameters)) is None:
        raise explain_no_campaign(connection, place)
    return replace(place, campaign=campaign)


def explain_no_campaign(connection: Connection, place: DiscordPlace) -> NoCampaign:
    if place.campaign is not None:
        return NoCampaign("That campaign has been deleted, so its buttons no longer work.")
    others = read_server(connection, place).campaigns
    which = "another" if others[3:] else names.join(others, "or")
    linking = f", or bring {which} here with /campaign link" if others else ""
    return NoCampaign(f"There is no campaign in this channel yet. Start one with /campaign start{linking}.")


def require_admitted(campaign: Campaign, place: DiscordPlace) -> None:
    """Refuses a member who cannot see any of a campaign's channels, and got there by an old button."""
    if not _is_admitted(campaign, campaign.channels, place):
        raise NoCampaign("That campaign is played in channels that you cannot see. Ask its GM to let you in.")


def read_server(connection: Connection, place: DiscordPlace) -> Server:
    here = read_links(connection, place.guild).get(place.channel)
    reached, private = _list_campaigns(connection, place)
    return Server(list(reached.values()), None if here is None else reached[here], private)


def find_by_name(connection: Connection, place: DiscordPlace, name: str) -> int:
    ids = {each: campaign for campaign, each in _list_campaigns(connection, place)[0].items()}
    try:
        return ids[names.pick_name(list(ids), name, "This server has no campaign")]
    except Refusal as why:
        raise Refusal(f"{why} If its channels were deleted, ask someone with Manage Server.") from None


def read_links(connection: Connection, guild: int) -> dict[int, int]:
    """Maps each of a server's linked channels to the id of its campaign."""
    query = select(links.c.channel_id, links.c.campaign_id).where(links.c.guild_id == guild)
    return {row.channel_id: row.campaign_id for row in connection.execute(query)}


def cover(connection: Connection, guild: int, campaign: int, channels: Collection[int]) -> None:
    """Links a campaign to exactly these channels, taking them from any other campaign."""
    replaced = (links.c.campaign_id == campaign) | links.c.channel_id.in_(channels)
    connection.execute(delete(links).where(links.c.guild_id == guild, replaced))
    rows = [{"guild_id": guild, "channel_id": channel, "campaign_id": campaign} for channel in channels]
    connection.execute(insert(links), rows)


def lock_server(connection: Connection, guild: int) -> None:
    """Lets one transaction at a time change a server's list of campaigns."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(bindparam(None, guild, links.c.guild_id.type))))


def _list_campaigns(connection: Connection, place: DiscordPlace) -> tuple[dict[int, str], list[str]]:
    """Lists a server's campaigns: those that the caller can reach, by id, and the names of the rest."""
    linked, reached, private = read_links(connection, place.guild), {}, []
    query = select(campaigns).where(campaigns.c.guild_id == place.guild).order_by(campaigns.c.id)
    for row in connection.execute(query):
        channels = [channel for channel, owner in linked.items() if owner == row.id]
        if _is_admitted(CAMPAIGN.load(row.doc), channels, place):
            reached[row.id] = row.name
        else:
            private.append(row.name)
    return reached, private


def _is_admitted(campaign: Campaign, channels: Collection[int], place: DiscordPlace) -> bool:
    caller = place.readers.caller
    is_here = place.channel in channels or place.parent in channels
    return is_here or caller.member is None or can_reach(campaign, channels, caller)


_SHIFT = 22


@dataclass(frozen=True, slots=True)
class Shard:
    """One of `count` shares of the servers, split as Discord splits them."""

    id: int
    count: int

    @classmethod
    def of(cls, guild: int, count: int) -> "Shard":
        return cls((guild >> _SHIFT) % count, count)

    def owns(self, guild_id: ColumnElement[int]) -> ColumnElement[bool]:
        return guild_id.bitwise_rshift(literal_column(str(_SHIFT))) % self.count == self.id

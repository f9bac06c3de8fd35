"""Recording when each request, Contest and Test last moved, so that reminders can be sent."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, bindparam, delete, insert, select, update

from bot.storage.channel_links import DiscordPlace, Shard
from bot.storage.ledger import Ticket
from bot.storage.schema import campaigns, silences
from engine.campaign.state import Campaign, diff_by_id


@dataclass(frozen=True, slots=True)
class Silence:
    """How long a request, Contest or Test has gone without a move.

    `since` and `place` are when and where it last moved. `reminded` is when a reminder was sent, if one was.
    """

    place: DiscordPlace
    item: int
    since: datetime
    reminded: datetime | None


_ALL = select(campaigns.c.guild_id, silences).join_from(silences, campaigns).order_by(silences.c.item_id)
_ONE = (silences.c.campaign_id == bindparam("owner")) & (silences.c.item_id == bindparam("item"))
_INSERT, _UPDATE, _DELETE = insert(silences), update(silences).where(_ONE), delete(silences).where(_ONE)


def follow(connection: Connection, ticket: Ticket, before: Campaign, after: Campaign) -> None:
    """Restarts the reminder clock of each request, Contest, Test or awaited post that a change touched.

    A request gets one reminder in all, and a Contest one for each move.
    """
    now = int(ticket.at.timestamp())

    def restart(item: int, channel: int | None) -> None:
        connection.execute(_DELETE, {"owner": before.id, "item": item})
        if channel is not None:
            row = {"campaign_id": before.id, "item_id": item, "channel_id": channel, "since": now}
            connection.execute(_INSERT, row)

    # A speech's reminder goes to where it was made, even if an undo elsewhere brings its wait back.
    for item, _, cue in diff_by_id(before.cues, after.cues):
        restart(item, cue.venue.channel if cue else None)
    for item, _, _ in diff_by_id(tuple(before.conflicts), tuple(after.conflicts)):
        restart(item, ticket.place.channel if item in after.waiting else None)
    for item, was, request in diff_by_id(before.requests, after.requests):
        if was and request:
            connection.execute(_UPDATE, {"owner": before.id, "item": item, "since": now})
        else:
            restart(item, ticket.place.channel if request else None)


def list_silences(connection: Connection, campaign: int) -> list[Silence]:
    return [
        Silence(
            DiscordPlace(row.guild_id, row.channel_id, campaign=campaign),
            row.item_id,
            datetime.fromtimestamp(row.since, UTC),
            datetime.fromtimestamp(row.reminded, UTC) if row.reminded else None,
        )
        for row in connection.execute(_ALL.where(silences.c.campaign_id == campaign))
    ]


def list_campaigns(connection: Connection, shard: Shard) -> set[int]:
    return {row.campaign_id for row in connection.execute(_ALL.where(shard.owns(campaigns.c.guild_id)))}


def mark_reminded(connection: Connection, campaign: int, silence: Silence, now: datetime) -> None:
    reminded = _UPDATE.where(_has_not_moved(silence)).values(reminded=int(now.timestamp()))
    connection.execute(reminded, {"owner": campaign, "item": silence.item})


def end(connection: Connection, campaign: int, silence: Silence) -> None:
    connection.execute(_DELETE.where(_has_not_moved(silence)), {"owner": campaign, "item": silence.item})


def _has_not_moved(silence: Silence) -> ColumnElement[bool]:
    return silences.c.since == int(silence.since.timestamp())

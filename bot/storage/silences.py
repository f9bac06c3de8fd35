"""Recording when each request, Contest and Test last moved, so that reminders can be sent."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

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


def follow(connection: Connection, ticket: Ticket, before: Campaign, after: Campaign) -> None:
    """Restarts the reminder clock of each request, Contest or Test that a change touched.

    A request gets one reminder in all, and a Contest one for each move.
    """
    _follow_cues(connection, ticket, before, after)
    now, changed = int(ticket.at.timestamp()), diff_by_id(before.requests, after.requests)
    for item, was, is_now in (*changed, *diff_by_id(tuple(before.conflicts), tuple(after.conflicts))):
        if was and is_now and any(item == request for request, _, _ in changed):
            connection.execute(update(silences).where(_match_item(before.id, item)).values(since=now))
            continue
        if was:
            connection.execute(delete(silences).where(_match_item(before.id, item)))
        if item in after.waiting:
            row = {
                "campaign_id": before.id,
                "item_id": item,
                "channel_id": ticket.place.channel,
                "since": now,
            }
            connection.execute(insert(silences), row)


def _follow_cues(connection: Connection, ticket: Ticket, before: Campaign, after: Campaign) -> None:
    """A speech's reminder goes to where it was made, even if an undo elsewhere brings its wait back."""
    for item, _, cue in diff_by_id(before.cues, after.cues):
        connection.execute(delete(silences).where(_match_item(before.id, item)))
        if cue:
            row = {"item_id": item, "channel_id": cue.venue.channel, "since": int(ticket.at.timestamp())}
            connection.execute(insert(silences), {"campaign_id": before.id, **row})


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
    connection.execute(
        update(silences).where(_match_silence(campaign, silence)).values(reminded=int(now.timestamp()))
    )


def end(connection: Connection, campaign: int, silence: Silence) -> None:
    connection.execute(delete(silences).where(_match_silence(campaign, silence)))


def _match_silence(campaign: int, silence: Silence) -> ColumnElement[bool]:
    """Makes the SQL condition for a silence's row. It matches nothing if the item has moved since."""
    return _match_item(campaign, silence.item) & (silences.c.since == int(silence.since.timestamp()))


def _match_item(campaign: int, item: int) -> ColumnElement[bool]:
    return (silences.c.campaign_id == campaign) & (silences.c.item_id == item)

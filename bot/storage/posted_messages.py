"""Where the bot's lasting messages are: one for each thing that waits, and each campaign's board."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from bot.storage.channel_links import Place
from bot.storage.schema import campaigns, posted_messages, requests
from bot.storage.shards import Shard
from engine.campaign.state import Campaign, differing


@dataclass(frozen=True, slots=True)
class PostedMessage:
    """`message` is None until it has been posted. `result` and `closing` are a decided request's words."""

    guild: int
    campaign: int
    item: int
    channel: int
    message: int | None = None
    result: str | None = None
    closing: str | None = None

    @property
    def place(self) -> Place:
        return Place(self.guild, self.channel, campaign=self.campaign)


_POSTED = (
    select(campaigns.c.guild_id, posted_messages)
    .join_from(posted_messages, campaigns)
    .order_by(posted_messages.c.item_id)
)


def follow(
    connection: Connection,
    channel: int,
    before: Campaign,
    after: Campaign,
    results: Mapping[int, tuple[str, str]],
) -> None:
    """Keeps a row for each thing that waits, and a decided request's words until they have been sent."""
    was, now = before.waiting, after.waiting
    for item in now - was:
        connection.execute(
            insert(posted_messages).values(campaign_id=before.id, item_id=item, channel_id=channel)
        )
    for item, old, new in differing(before.contests, after.contests):
        if old and new and (old.turn, old.last.total) != (new.turn, new.last.total):
            # The last turn's message no longer stands for it, even if the new one is never posted.
            connection.execute(update(posted_messages).where(_one(before.id, item)).values(message_id=None))
    for item in was - now:
        if item in results:
            result, closing = results[item]
            connection.execute(
                update(posted_messages).where(_one(before.id, item)).values(result=result, closing=closing)
            )
        else:
            clear(connection, before.id, item)


def of_campaign(connection: Connection, campaign: int) -> dict[int, PostedMessage]:
    return {
        row.item_id: PostedMessage(*row)
        for row in connection.execute(_POSTED.where(posted_messages.c.campaign_id == campaign))
    }


def ballots(connection: Connection, shard: Shard) -> list[PostedMessage]:
    """A shard's open requests, and the decided ones that have not been announced."""
    is_open = select(requests).where(
        requests.c.campaign_id == posted_messages.c.campaign_id, requests.c.id == posted_messages.c.item_id
    )
    query = _POSTED.where(
        shard.owns(campaigns.c.guild_id), is_open.exists() | posted_messages.c.result.is_not(None)
    )
    return [PostedMessage(*row) for row in connection.execute(query)]


def move(connection: Connection, posted: PostedMessage) -> None:
    that_one = update(posted_messages).where(_one(posted.campaign, posted.item))
    connection.execute(that_one.values(channel_id=posted.channel, message_id=posted.message))


def clear(connection: Connection, campaign: int, item: int) -> None:
    connection.execute(delete(posted_messages).where(_one(campaign, item)))


def boards(connection: Connection, shard: Shard) -> list[PostedMessage]:
    table = campaigns.c
    query = select(campaigns).where(shard.owns(table.guild_id), table.board_message_id.is_not(None))
    rows = connection.execute(query)
    return [
        PostedMessage(row.guild_id, row.id, 0, row.board_channel_id, row.board_message_id) for row in rows
    ]


def move_board(connection: Connection, campaign: int, board: PostedMessage | None) -> None:
    where = {"board_channel_id": board and board.channel, "board_message_id": board and board.message}
    connection.execute(update(campaigns).where(campaigns.c.id == campaign).values(where))


def _one(campaign: int, item: int) -> ColumnElement[bool]:
    return (posted_messages.c.campaign_id == campaign) & (posted_messages.c.item_id == item)

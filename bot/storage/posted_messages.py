"""The stored locations of the messages that the bot keeps editing: live messages and pinned boards."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from bot.storage.channel_links import DiscordPlace
from bot.storage.schema import campaigns, posted_messages, requests
from bot.storage.shards import Shard
from engine.campaign.state import Campaign


@dataclass(frozen=True, slots=True)
class PostedMessage:
    """Where a live message is, and the text that its redraws must keep.

    `message` is None until it has been posted.
    `result` is the announcement of a decided request, kept until it has been sent.
    `closing` is the text that its ballot is to be left with.
    `above` is the message's heading. It is None if unknown, and a redraw then changes only the controls.
    `below` holds the additions made to the message since it was posted.
    `said` is the roller's speech, if it is shown as a quote and not as an embed.
    """

    guild: int
    campaign: int
    item: int
    channel: int
    message: int | None = None
    result: str | None = None
    closing: str | None = None
    above: str | None = None
    below: str | None = None
    said: str | None = None

    @property
    def key(self) -> tuple[int, int]:
        return self.campaign, self.item

    @property
    def link(self) -> str:
        return f"https://discord.com/channels/{self.guild}/{self.channel}/{self.message}"

    @property
    def place(self) -> DiscordPlace:
        return DiscordPlace(self.guild, self.channel, campaign=self.campaign)


_POSTED = (
    select(campaigns.c.guild_id, posted_messages)
    .join_from(posted_messages, campaigns)
    .order_by(posted_messages.c.item_id)
)
_ONE = (posted_messages.c.campaign_id == bindparam("owner")) & (
    posted_messages.c.item_id == bindparam("item")
)
_FIND, _INSERT = _POSTED.where(_ONE), insert(posted_messages)
_UPDATE, _DELETE = update(posted_messages).where(_ONE), delete(posted_messages).where(_ONE)
_LOCK_AND_FIND = (
    select(campaigns.c.guild_id, posted_messages)
    .outerjoin_from(campaigns, posted_messages, _ONE)
    .where(campaigns.c.id == bindparam("owner"))
    .with_for_update(of=campaigns)
)


def follow(
    connection: Connection,
    channel: int,
    before: Campaign,
    after: Campaign,
    results: Mapping[int, tuple[str, str]],
) -> None:
    """Adds a row for each request that a change opened, and stores the result of each that it ended."""
    was, now = ({request.id for request in each.requests} for each in (before, after))
    for item in now - was:
        connection.execute(_INSERT, {"campaign_id": before.id, "item_id": item, "channel_id": channel})
    for item in was - now:
        if item in results:
            result, closing = results[item]
            connection.execute(_UPDATE, _bind_item(before.id, item) | {"result": result, "closing": closing})
        else:
            clear(connection, before.id, item)


def find(connection: Connection, campaign: int, item: int) -> PostedMessage | None:
    row = connection.execute(_FIND, _bind_item(campaign, item)).first()
    return PostedMessage(*row) if row else None


def find_waiting(connection: Connection, campaign: Campaign) -> dict[int, PostedMessage]:
    """Finds the messages of all open items, and of decided requests whose result has not been sent."""
    items = campaign.waiting | {contest.turn for contest in campaign.contests}
    wanted = posted_messages.c.item_id.in_(items) | posted_messages.c.result.is_not(None)
    query = _POSTED.where(posted_messages.c.campaign_id == campaign.id, wanted)
    return {row.item_id: PostedMessage(*row) for row in connection.execute(query)}


def remember(connection: Connection, posted: PostedMessage) -> PostedMessage | None:
    """Records the message that shows a roll, Contest turn or offer, and returns the one it replaces."""
    if (found := connection.execute(_LOCK_AND_FIND, _bind_item(*posted.key)).first()) is None:
        return None
    old = None if found.item_id is None else PostedMessage(*found)
    if old:
        clear(connection, posted.campaign, posted.item)
    where = {"channel_id": posted.channel, "message_id": posted.message}
    row = {
        "campaign_id": posted.campaign,
        "item_id": posted.item,
        "above": posted.above,
        "below": posted.below,
        "said": posted.said,
    }
    connection.execute(_INSERT, row | where)
    return old


def list_ballots(connection: Connection, shard: Shard) -> list[PostedMessage]:
    """Lists a shard's open requests, and the decided ones that have not been announced."""
    is_open = select(requests).where(
        requests.c.campaign_id == posted_messages.c.campaign_id, requests.c.id == posted_messages.c.item_id
    )
    query = _POSTED.where(
        shard.owns(campaigns.c.guild_id), is_open.exists() | posted_messages.c.result.is_not(None)
    )
    return [PostedMessage(*row) for row in connection.execute(query)]


def move(connection: Connection, posted: PostedMessage) -> None:
    where = {"channel_id": posted.channel, "message_id": posted.message}
    connection.execute(_UPDATE, _bind_item(*posted.key) | where)


def reword(connection: Connection, posted: PostedMessage) -> None:
    connection.execute(_UPDATE, _bind_item(*posted.key) | {"below": posted.below})


def requote(connection: Connection, campaign: int, message: int, said: str) -> None:
    """Changes the speech that redraws keep at the top of a message."""
    table = posted_messages.c
    connection.execute(
        update(posted_messages)
        .where(table.campaign_id == campaign, table.message_id == message)
        .values(said=said)
    )


def clear(connection: Connection, campaign: int, item: int) -> None:
    connection.execute(_DELETE, _bind_item(campaign, item))


def list_boards(connection: Connection, shard: Shard) -> list[PostedMessage]:
    table = campaigns.c
    query = select(campaigns).where(shard.owns(table.guild_id), table.board_message_id.is_not(None))
    rows = connection.execute(query)
    return [
        PostedMessage(row.guild_id, row.id, 0, row.board_channel_id, row.board_message_id) for row in rows
    ]


def move_board(connection: Connection, campaign: int, board: PostedMessage | None) -> None:
    where = {"board_channel_id": board and board.channel, "board_message_id": board and board.message}
    connection.execute(update(campaigns).where(campaigns.c.id == campaign).values(where))


def _bind_item(campaign: int, item: int) -> dict[str, object]:
    return {"owner": campaign, "item": item}

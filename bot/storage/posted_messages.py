"""The messages that the bot keeps editing, and what it draws them from: live messages and pinned boards."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from sqlalchemy import Connection, Integer, bindparam, delete, insert, select, update

from bot.announcing import live
from bot.announcing.live import Caption, Update
from bot.storage.channel_links import DiscordPlace, Shard
from bot.storage.documents import REQUEST
from bot.storage.schema import campaigns, captions, ledger, posted_messages, requests
from engine.campaign.state import Campaign


@dataclass(frozen=True, slots=True)
class PostedMessage:
    """Where a live message is. `schema.py` says what the later fields hold."""

    guild: int
    campaign: int
    item: int
    channel: int
    message: int | None = None
    result: str | None = None
    said: str | None = None
    asker: str | None = None
    aside: int | None = None

    @property
    def key(self) -> tuple[int, int]:
        return self.campaign, self.item

    @property
    def link(self) -> str:
        return f"https://discord.com/channels/{self.guild}/{self.channel}/{self.message}"

    @property
    def place(self) -> DiscordPlace:
        return DiscordPlace(self.guild, self.channel, campaign=self.campaign)


_OWNER, _ITEMS = bindparam("owner", type_=Integer), bindparam("items", type_=Integer, expanding=True)
_ROWS = select(campaigns.c.guild_id, posted_messages)
_POSTED = _ROWS.join_from(posted_messages, campaigns).order_by(posted_messages.c.item_id)
_OURS = posted_messages.c.campaign_id == _OWNER
_ONE = _OURS & (posted_messages.c.item_id == bindparam("item"))
_FIND, _FIND_ALL = _POSTED.where(_ONE), _POSTED.where(_OURS, posted_messages.c.item_id.in_(_ITEMS))
_LOCK_AND_FIND = (
    _ROWS.outerjoin_from(campaigns, posted_messages, _ONE)
    .where(campaigns.c.id == _OWNER)
    .with_for_update(of=campaigns)
)
_INSERT, _ADD_CAPTION = insert(posted_messages), insert(captions)
_UPDATE, _DELETE = update(posted_messages).where(_ONE), delete(posted_messages).where(_ONE)
_ITS_ENTRY = (ledger.c.campaign_id == captions.c.campaign_id) & (ledger.c.number == captions.c.entry)
_CAPTIONS = (
    select(captions.c.item_id, captions.c.heading, captions.c.line, ledger.c.undone)
    .outerjoin(ledger, _ITS_ENTRY)
    .where(captions.c.campaign_id == _OWNER, captions.c.item_id.in_(_ITEMS))
    .order_by(captions.c.entry)
)


def add_captions(connection: Connection, campaign: int, entry: int, added: Iterable[Caption]) -> None:
    """Stores an entry's captions, and each result that someone waits for, so that a crash loses none."""
    for each in added:
        ids = {"campaign_id": campaign, "item_id": each.item, "entry": entry}
        connection.execute(_ADD_CAPTION, ids | {"heading": each.heading, "line": each.line})
        if each.asker:
            owed = {"result": each.words, "asker": each.asker}
            connection.execute(_UPDATE, _bind_item(campaign, each.item) | owed)


def list_captioned(connection: Connection, campaign: int, entry: int) -> list[int]:
    query = select(captions.c.item_id).where(captions.c.campaign_id == campaign, captions.c.entry == entry)
    return list(connection.scalars(query))


def draw(
    connection: Connection,
    whole: Campaign,
    items: Collection[int],
    aside: int | None,
    *,
    ending: bool = False,
) -> list[tuple[Update, PostedMessage | None]]:
    """Draws these items' messages, each with where it is. One that has none is drawn for the room `aside`."""
    if not items:
        return []
    wanted, told = {"owner": whole.id, "items": list(items)}, defaultdict(list)
    found = {row.item_id: PostedMessage(*row) for row in connection.execute(_FIND_ALL, wanted)}
    for item, heading, line, undone in connection.execute(_CAPTIONS, wanted):
        told[item].append(Caption(item, heading, line, bool(undone)))
    rooms = {item: found[item].aside if item in found else aside for item in items}
    return [
        (live.compose_for_room(whole, item, told[item], rooms[item], ending=ending), found.get(item))
        for item in items
    ]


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
    """Records the message that shows an item, and returns the one it replaces."""
    if (found := connection.execute(_LOCK_AND_FIND, _bind_item(*posted.key)).first()) is None:
        return None
    old = None if found.item_id is None else PostedMessage(*found)
    if old:
        connection.execute(_DELETE, _bind_item(*posted.key))
    ids = {"campaign_id": posted.campaign, "item_id": posted.item, "aside_id": posted.aside}
    connection.execute(
        _INSERT, ids | {"channel_id": posted.channel, "message_id": posted.message, "said": posted.said}
    )
    return old


def list_requests(connection: Connection, shard: Shard) -> list[PostedMessage]:
    """Lists a shard's open requests. One whose ballot was never posted has no message."""
    ballot, request = posted_messages.c, requests.c
    is_its_ballot = (ballot.campaign_id == request.campaign_id) & (ballot.item_id == request.id)
    query = select(campaigns.c.guild_id, requests, ballot.channel_id, ballot.message_id)
    query = query.join_from(requests, campaigns).outerjoin(posted_messages, is_its_ballot)
    rows = connection.execute(query.where(shard.owns(campaigns.c.guild_id)).order_by(request.id))
    return [
        PostedMessage(guild, campaign, item, channel or REQUEST.load(doc).venue.channel, message)
        for guild, campaign, item, doc, channel, message in rows
    ]


def list_untold(connection: Connection, shard: Shard) -> list[PostedMessage]:
    query = _POSTED.where(shard.owns(campaigns.c.guild_id), posted_messages.c.result.is_not(None))
    return [PostedMessage(*row) for row in connection.execute(query)]


def mark_told(connection: Connection, campaign: int, item: int) -> None:
    connection.execute(_UPDATE, _bind_item(campaign, item) | {"result": None, "asker": None})


def requote(connection: Connection, campaign: int, message: int, said: str) -> None:
    """Changes the speech that redraws keep at the top of a message."""
    quoting = update(posted_messages).where(_OURS, posted_messages.c.message_id == message)
    connection.execute(quoting, {"owner": campaign, "said": said})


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

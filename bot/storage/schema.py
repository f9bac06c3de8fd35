"""The tables. Times are seconds since 1970, since SQLite drops time zones; members' ids are text."""

from typing import Any

from sqlalchemy import CheckConstraint, Column, ForeignKey, Index, MetaData, Table, text
from sqlalchemy.schema import SchemaItem
from sqlalchemy.types import BigInteger, Boolean, Integer, LargeBinary, Text

metadata = MetaData()


def _make_campaign_column(**options: Any) -> Column[Any]:
    key = ForeignKey("campaigns.id", ondelete="CASCADE")
    return Column("campaign_id", Integer, key, nullable=False, **options)


def _campaign_table(name: str, *parts: SchemaItem) -> Table:
    """Makes a table whose rows belong to a campaign, and go with it. Its key begins with `campaign_id`."""
    return Table(name, metadata, _make_campaign_column(primary_key=True), *parts)


def _documents(name: str) -> Table:
    own_id = Column("id", Integer, primary_key=True, autoincrement=False)
    return _campaign_table(name, own_id, Column("doc", Text, nullable=False))


campaigns = Table(
    "campaigns",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger, nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("next_id", Integer, nullable=False),
    Column("pool_wild", Integer, nullable=False),
    Column("pool_heart", Integer, nullable=False),
    Column("doc", Text, nullable=False),
    Column("board_channel_id", BigInteger),
    Column("board_message_id", BigInteger),
    Column("removed_at", BigInteger),
    Column("story_size", Integer, nullable=False, server_default="0"),
    CheckConstraint("pool_wild >= 0 AND pool_heart >= 0", name="pool_not_negative"),
    sqlite_autoincrement=True,
)

# The servers that have the bot as a member, with the id of its account. Only such a server can remove it.
memberships = Table(
    "memberships",
    metadata,
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("bot_id", BigInteger, nullable=False),
)

links = Table(
    "links",
    metadata,
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("channel_id", BigInteger, primary_key=True, autoincrement=False),
    _make_campaign_column(index=True),
)

leads = _campaign_table(
    "leads",
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("doc", Text, nullable=False),
    Column("player", Text),
    Column("plot", Integer, nullable=False),
    Column("wild", Integer, nullable=False),
    Column("heart", Integer, nullable=False),
    CheckConstraint("plot >= 0 AND wild >= 0 AND heart >= 0", name="points_not_negative"),
)

# A character as it was before each deletion, rename, new player or new portrait, for /forgetme to find.
former_leads = _campaign_table(
    "former_leads",
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("id", Integer, nullable=False),
    Column("name", Text, nullable=False),
    Column("player", Text),
    Column("portrait", Text, nullable=False),
)

requests = _documents("requests")
contests = _documents("contests")
rolls = _documents("rolls")
gm_notes = _documents("gm_notes")

# A member has followed the story up to the id `passage`. `shown` lists the later ones that they have read.
bookmarks = _campaign_table(
    "bookmarks",
    Column("member", Text, primary_key=True),
    Column("passage", Integer, nullable=False),
    Column("shown", Text, nullable=False),
)

# The record of an ended episode. `id` is the id of the episode after it, and `episode_id` its own.
episodes = _campaign_table(
    "episodes",
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("episode_id", Integer, nullable=False),
    Column("number", Integer, nullable=False),
    Column("title", Text, nullable=False),
    Column("doc", Text, nullable=False),
    Column("season", Integer, nullable=False, server_default="1"),
)

# The story. A passage is out of it while its ledger `entry` is undone, or it is `left_out`. `size` counts
# toward the limit. `more_messages` lists the ids of the messages over which a long speech runs on.
# `ahead` is by how many episodes a passage has been moved back, since their start was undone.
passages = _campaign_table(
    "passages",
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("episode_id", Integer, nullable=False),
    Column("scene_id", Integer, nullable=False),
    Column("thread_id", BigInteger),
    Column("entry", Integer),
    Column("left_out", Boolean, nullable=False),
    Column("author", Text),
    Column("at", BigInteger, nullable=False),
    Column("interaction_id", BigInteger, unique=True),
    Column("message_id", BigInteger, index=True),
    Column("more_messages", Text),
    Column("size", Integer, nullable=False),
    Column("doc", Text, nullable=False),
    Column("ahead", Integer, nullable=False, server_default="0"),
    Index("ix_passages_episode", "campaign_id", "episode_id", "id"),
)

# `given` rises with each new portrait of a campaign, so that the oldest can be told.
portraits = _campaign_table(
    "portraits",
    Column("digest", Text, primary_key=True),
    Column("giver", Text),
    Column("given", Integer, nullable=False),
    Column("jpeg", Text, nullable=False),
)

# The live message of each item. `aside_id` is its room, if that is an aside. `result` is a result that
# `asker` waits for, until they have been told. `said` is a speech that is quoted at its top.
posted_messages = _campaign_table(
    "posted_messages",
    Column("item_id", Integer, primary_key=True, autoincrement=False),
    Column("channel_id", BigInteger, nullable=False),
    Column("message_id", BigInteger),
    Column("result", Text),
    Column("said", Text),
    Column("asker", Text),
    Column("aside_id", BigInteger),
)

# What each ledger `entry` puts on an item's live message. Entry 0 is older text that fits no entry.
captions = _campaign_table(
    "captions",
    Column("item_id", Integer, primary_key=True, autoincrement=False),
    Column("entry", Integer, primary_key=True, autoincrement=False),
    Column("heading", Text, nullable=False),
    Column("line", Text, nullable=False),
)

# When each request, Contest and Test last moved, and where. A row goes once the GMs have been told.
silences = _campaign_table(
    "silences",
    Column("item_id", Integer, primary_key=True, autoincrement=False),
    Column("channel_id", BigInteger, nullable=False),
    Column("since", BigInteger, nullable=False),
    Column("reminded", BigInteger),
)

# `about` lists Leads' ids as ",3,5,", and may end with the id of a roll or other thing, as ",i12,".
# `undo` is what the change replaced, while it can be taken back,
# and `footprint` what it touched. `undone_as` is the number of its undo, and `redo` what that replaced.
# `room_id`, `privacy` and `scene_id` are its aside, if it was made in one.
# `redoes` is the number of the entry that a redo brings back.
# `for_gms` is the entry with its hidden Features, where those make a difference; `summary` may then be empty.
ledger = _campaign_table(
    "ledger",
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("interaction_id", BigInteger, unique=True),
    Column("actor", Text),
    Column("at", BigInteger, nullable=False),
    Column("summary", Text, nullable=False),
    Column("about", Text, nullable=False),
    Column("faces", Text),
    Column("undone", Boolean, nullable=False),
    Column("undo", Text),
    Column("footprint", Text),
    Column("undone_as", Integer),
    Column("redo", Text),
    Column("for_gms", Text),
    Column("room_id", BigInteger),
    Column("privacy", Text),
    Column("scene_id", Integer),
    Column("redoes", Integer),
    Index(
        "ix_ledger_undoable",
        "campaign_id",
        "number",
        sqlite_where=text("undo IS NOT NULL"),
        postgresql_where=text("undo IS NOT NULL"),
    ),
)


# An uploaded file that waits for its Confirm button. Its id is the id of the interaction that brought it.
uploads = Table(
    "uploads",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("guild_id", BigInteger, nullable=False),
    Column("member", Text, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("data", LargeBinary, nullable=False),
    # Set on the words of a pool builder, whose controls carry it.
    Column("token", Text),
)

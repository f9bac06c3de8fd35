"""Fills a database with copies of its one campaign, each on a server of its own."""

import sqlite3
from contextlib import closing

from engine.core import limits

CAMPAIGNS, ENTRIES = 2000, 100

_COPIES = (
    """INSERT INTO campaigns (id, guild_id, name, next_id, pool_wild, pool_heart, doc)
       SELECT copy, guild, name, next_id, pool_wild, pool_heart, doc FROM copies, campaigns WHERE id = 1""",
    "INSERT INTO links (guild_id, channel_id, campaign_id) SELECT guild, 0, copy FROM copies",
    """INSERT INTO leads (campaign_id, id, doc, player, plot, wild, heart)
       SELECT copy, id, doc, player, plot, wild, heart FROM copies, leads WHERE campaign_id = 1""",
)
_ENTRY = """
    INSERT INTO ledger (campaign_id, number, interaction_id, actor, at, summary, about, undone, undo)
    SELECT copy, :number, :number * 1000000 + copy, :actor, :at, :summary, :about, 0, :undo FROM copies"""


def fill(bot, group):
    """The campaign's latest entry is the model for the ledger's rows. Returns the size, in words."""
    backend = group.standin.backend
    guilds = [backend.create_guild("Elsewhere", owner_id=group.gm).id for _ in range(CAMPAIGNS)]
    with closing(sqlite3.connect(bot.database)) as db, db:
        db.row_factory = sqlite3.Row
        db.execute("PRAGMA journal_mode=OFF")
        db.execute("PRAGMA cache_size=-200000")
        db.execute("CREATE TEMP TABLE copies (copy, guild)")
        db.executemany("INSERT INTO copies VALUES (?, ?)", enumerate(guilds, start=2))
        for statement in _COPIES:
            db.execute(statement)
        model = dict(db.execute("SELECT * FROM ledger ORDER BY number DESC").fetchone())
        for number in range(1, ENTRIES + 1):
            undo = model["undo"] if number > ENTRIES - limits.UNDO else None
            db.execute(_ENTRY, {**model, "number": number, "undo": undo})
    [(campaigns, entries)] = bot.query("SELECT (SELECT count(*) FROM campaigns), count(*) FROM ledger")
    return f"{campaigns:,} campaigns and {entries:,} ledger rows ({bot.database.stat().st_size / 1e9:.1f} GB)"

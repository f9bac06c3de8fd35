"""The counters that ids come from. Buttons in Discord outlive rows, so no id may be given out twice."""

from sqlalchemy import Connection, bindparam, inspect, select, text, update

from bot.storage.schema import campaigns

GAP = 10_000
"""How many ids a restore skips, since buttons posted after the backup may still carry them."""

_CAMPAIGN_IDS = "pg_get_serial_sequence('campaigns', 'id')"


def read_last_campaign(connection: Connection) -> int:
    if connection.dialect.name == "sqlite":
        query = "SELECT seq FROM sqlite_sequence WHERE name = 'campaigns'"
    else:
        query = f"SELECT pg_sequence_last_value({_CAMPAIGN_IDS})"
    return connection.scalar(text(query)) or 0


def set_last_campaign(connection: Connection, last: int) -> None:
    if connection.dialect.name == "sqlite":
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = 'campaigns'"))
        connection.execute(text("INSERT INTO sqlite_sequence VALUES ('campaigns', :last)"), {"last": last})
    elif last:
        connection.execute(text(f"SELECT setval({_CAMPAIGN_IDS}, :last)"), {"last": last})


def catch_up(restored: Connection, replaced: Connection) -> None:
    """Raises a restored database's counters to the replaced one's, if that has Tagscene's tables."""
    found = inspect(replaced)
    columns = found.get_columns(campaigns.name) if found.has_table(campaigns.name) else []
    if not {"id", "next_id"} <= {column["name"] for column in columns}:
        return
    set_last_campaign(restored, max(read_last_campaign(restored), read_last_campaign(replaced)))
    reached = bindparam("reached", type_=campaigns.c.next_id.type)
    behind = update(campaigns).where(campaigns.c.id == bindparam("owner"), campaigns.c.next_id < reached)
    for owner, next_id in replaced.execute(select(campaigns.c.id, campaigns.c.next_id)):
        restored.execute(behind.values(next_id=reached), {"owner": owner, "reached": next_id})


def leave_gap(restored: Connection) -> None:
    set_last_campaign(restored, read_last_campaign(restored) + GAP)
    restored.execute(update(campaigns).values(next_id=campaigns.c.next_id + GAP))

"""Whether a database, or a backup, is sound."""

from dataclasses import dataclass

from sqlalchemy import URL, Connection, func, inspect, select, update

from bot.storage import state
from bot.storage.address import describe_database, get_file, is_sqlite
from bot.storage.admin import revisions
from bot.storage.channel_links import DiscordPlace
from bot.storage.engines import open_transaction
from bot.storage.faults import Unusable, explain_faults
from bot.storage.schema import campaigns, metadata


@dataclass(frozen=True, slots=True)
class Health:
    """What a check of a database found. `revision` is None before the first start.

    Campaigns are counted only at the latest revision. `leaving` counts those whose server the bot has left.
    """

    revision: str | None
    campaigns: int | None = None
    leaving: int = 0


async def examine(url: URL) -> Health:
    """Checks a database, without creating anything or changing a row."""
    if is_sqlite(url) and not get_file(url).exists():
        return Health(None)
    subject = f"The database {describe_database(url)}"
    with explain_faults(subject):
        async with open_transaction(url, writing=False) as connection:
            health = await connection.run_sync(_examine, subject)
        if health.campaigns is not None:
            async with open_transaction(url, writing=True) as connection:
                await connection.execute(update(campaigns).where(campaigns.c.id == 0).values(next_id=0))
    return health


def require_intact(connection: Connection, subject: str) -> None:
    """Refuses a SQLite file with damaged pages or broken foreign keys. PostgreSQL checks itself."""
    if connection.dialect.name != "sqlite":
        return
    if (verdict := connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar_one()) != "ok":
        raise Unusable(f"{subject} is damaged ({verdict.splitlines()[-1]}).")
    if orphan := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise Unusable(f"{subject} is damaged (a row of {orphan[0]} has lost its campaign).")


def read_campaigns(connection: Connection, subject: str) -> int:
    """Loads every campaign as a command would, to check that it can be read, and returns their number."""
    if missing := metadata.tables.keys() - set(inspect(connection).get_table_names()):
        raise Unusable(f"{subject} is damaged (it lacks the table {min(missing)}).")
    rows = connection.execute(select(campaigns.c.guild_id, campaigns.c.id)).all()
    for guild, campaign in rows:
        try:
            state.load(connection, DiscordPlace(guild, 0, campaign=campaign), lock=False)
        except ValueError:
            where = f"campaign {campaign} of server {guild}"
            raise Unusable(f"{subject} is damaged ({where} cannot be read).") from None
    return len(rows)


def _examine(connection: Connection, subject: str) -> Health:
    require_intact(connection, subject)
    revision = revisions.read_current(connection, subject)
    if revision != revisions.get_latest():
        return Health(revision)
    count = read_campaigns(connection, subject)
    leaving = connection.execute(select(func.count(campaigns.c.removed_at))).scalar_one()
    return Health(revision, count, leaving)

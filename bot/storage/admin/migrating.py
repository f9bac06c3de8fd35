"""Bringing a database up to this version's schema, once, after a backup."""

import asyncio
import logging
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL, Connection, func, select

from bot.storage import faults
from bot.storage.address import describe_database, get_backup_folder, get_file, is_sqlite, parse_url
from bot.storage.admin import backups, revisions
from bot.storage.engines import make_private, open_transaction
from bot.storage.faults import WrongSchema

log = logging.getLogger(__name__)

# Advisory locks with two keys are apart from those with one, which stand for servers.
_SCHEMA_LOCK = select(func.pg_advisory_xact_lock(0x7A65, 1))
_TRIES = 12


@dataclass(frozen=True, slots=True)
class Migrated:
    """The revisions before and after, and the backup made first. An empty database has only `after`."""

    before: str | None
    after: str
    backup: Path | None = None


async def migrate(url: str | URL) -> Migrated:
    url = parse_url(url)
    if is_sqlite(url):
        make_private(get_file(url))
    with faults.explain_faults(f"The database {describe_database(url)}"):
        # Another process may hold SQLite's lock for a long migration of its own.
        for _ in range(_TRIES - 1):
            try:
                return await _migrate(url)
            except Exception as error:
                if faults.find_cause(error) != faults.BUSY:
                    raise
            await asyncio.sleep(0.1)
        return await _migrate(url)


def lock_schema(connection: Connection) -> None:
    """Lets one process at a time change the schema. SQLite's writing transaction does so already."""
    if connection.dialect.name == "postgresql":
        connection.execute(_SCHEMA_LOCK)


async def _migrate(url: URL) -> Migrated:
    latest = revisions.get_latest()
    async with open_transaction(url, writing=False) as connection:
        if await connection.run_sync(revisions.read_current) == latest:
            return Migrated(latest, latest)
    async with open_transaction(url, writing=True) as connection:
        migrated = await connection.run_sync(_upgrade, url, latest)
    if migrated.backup:
        log.info("Upgraded the database to schema %s. The backup from before is %s", latest, migrated.backup)
    return migrated


def _upgrade(connection: Connection, url: URL, latest: str) -> Migrated:
    lock_schema(connection)
    before, backup = revisions.read_current(connection), None
    if before == latest:
        return Migrated(latest, latest)
    if before is not None:
        if not is_sqlite(url):
            backups.hold_writers(connection)
        # No other upgrade is under way while this one holds the lock.
        backups.remove_partials(get_backup_folder(url), "tagscene-*-before-*.db")
        backup = backups.choose_name(get_backup_folder(url), f"before-{latest}")
    try:
        if backup:
            backups.write(connection, url, backup)
        revisions.upgrade(connection)
    except Exception as error:
        kept = _keep_failed_backup(backup, latest)
        if faults.find_cause(error) in (faults.BUSY, faults.UNREACHABLE):
            raise
        log.debug("The upgrade failed", exc_info=error)
        raise WrongSchema(
            f"The database {describe_database(url)} could not be upgraded to schema {latest}, "
            f"and was left as it was ({faults.get_detail(error).rstrip('.')}). "
            f"{f'Its backup is {kept}. ' if kept else ''}"
            "Mend that, or go back to the earlier version of Tagscene."
        ) from error
    return Migrated(before, latest, backup)


def _keep_failed_backup(backup: Path | None, latest: str) -> Path | None:
    """Gives a failed upgrade's backup a fixed name, so that a loop of restarts cannot fill the disk."""
    if backup is None or not backup.is_file():
        return None
    return backup.replace(backup.with_name(f"tagscene-failed-before-{latest}.db"))

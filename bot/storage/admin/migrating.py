"""Bringing a database up to this version's schema, once, after a backup."""

import asyncio
import logging
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL, Connection, func, select

from bot.storage import faults
from bot.storage.address import async_url, backups_of, is_sqlite, shown
from bot.storage.admin import backups, copying, revisions
from bot.storage.engines import one_transaction
from bot.storage.faults import WrongSchema

log = logging.getLogger(__name__)

# Advisory locks with two keys are apart from those with one, which stand for servers.
_SCHEMA_LOCK = select(func.pg_advisory_xact_lock(0x7A65, 1))
_TRIES = 12


@dataclass(frozen=True, slots=True)
class Migrated:
    """`before` is None for a database that was empty, which needs no backup."""

    before: str | None
    after: str
    backup: Path | None = None


async def migrate(url: str | URL) -> Migrated:
    url = async_url(url)
    with faults.explained(f"The database {shown(url)}"):
        # Another process may hold SQLite's lock for a long migration of its own.
        for _ in range(_TRIES - 1):
            try:
                return await _migrate(url)
            except Exception as error:
                if faults.cause_of(error) != faults.BUSY:
                    raise
            await asyncio.sleep(0.1)
        return await _migrate(url)


def lock_schema(connection: Connection) -> None:
    """Lets one process at a time change the schema. SQLite's writing transaction does so already."""
    if connection.dialect.name == "postgresql":
        connection.execute(_SCHEMA_LOCK)


async def _migrate(url: URL) -> Migrated:
    latest = revisions.latest()
    async with one_transaction(url, writing=False) as connection:
        if await connection.run_sync(revisions.current) == latest:
            return Migrated(latest, latest)
    async with one_transaction(url, writing=True) as connection:
        migrated = await connection.run_sync(_upgrade, url, latest)
    if migrated.backup:
        log.info("Upgraded the database to schema %s. The backup from before is %s", latest, migrated.backup)
    return migrated


def _upgrade(connection: Connection, url: URL, latest: str) -> Migrated:
    lock_schema(connection)
    before, backup = revisions.current(connection), None
    if before == latest:
        return Migrated(latest, latest)
    if before is not None:
        if not is_sqlite(url):
            copying.hold_writers(connection)
        # No other upgrade is under way while this one holds the lock.
        backups.remove_partials(backups_of(url), "tagscene-*-before-*.db")
        backup = backups.new_name(backups_of(url), f"before-{latest}")
    try:
        if backup:
            backups.write(connection, url, backup)
        revisions.upgrade(connection)
    except Exception as error:
        kept = _kept_once(backup, latest)
        if faults.cause_of(error) in (faults.BUSY, faults.UNREACHABLE):
            raise
        log.debug("The upgrade failed", exc_info=error)
        raise WrongSchema(
            f"The database {shown(url)} could not be upgraded to schema {latest}, and was left as it was "
            f"({faults.detail_of(error).rstrip('.')}). {f'Its backup is {kept}. ' if kept else ''}"
            "Mend that, or go back to the earlier version of Tagscene."
        ) from error
    return Migrated(before, latest, backup)


def _kept_once(backup: Path | None, latest: str) -> Path | None:
    """The backups of failed upgrades share one name, so that a loop of restarts cannot fill the disk."""
    if backup is None or not backup.is_file():
        return None
    return backup.replace(backup.with_name(f"tagscene-failed-before-{latest}.db"))

"""Putting a backup in a database's place. Restoring into PostgreSQL is also how a database moves there."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL, Connection, bindparam, inspect, select, text, update
from sqlalchemy.exc import DBAPIError

from bot.storage import faults
from bot.storage.address import describe_database, get_backup_folder, get_file, is_sqlite
from bot.storage.admin import backups, health, revisions
from bot.storage.admin.backups import read_last_campaign, set_last_campaign
from bot.storage.admin.migrating import lock_schema
from bot.storage.engines import make_private, open_copy, open_transaction
from bot.storage.faults import Unusable, WrongSchema
from bot.storage.schema import campaigns

_GAP = 10_000
"""How many ids a restore skips, since buttons posted after the backup may still carry them."""
_IN_USE = "The database is in use, so nothing was restored. Stop the bot, and anything else that has it open."
# PostgreSQL's own background workers have no user.
_OTHERS = text(
    "SELECT count(*) FROM pg_stat_activity "
    "WHERE datname = current_database() AND usesysid IS NOT NULL AND pid <> pg_backend_pid()"
)


@dataclass(frozen=True, slots=True)
class Restored:
    """The result of a restore. `kept` is the copy of what was there before, if anything was."""

    campaigns: int
    kept: Path | None


async def restore(url: URL, backup: Path) -> Restored:
    _require_backup(url, backup)
    keep_as = backups.choose_name(get_backup_folder(url), "before-restore")
    # Beside the backups, since the system's temporary folder may be small, or not encrypted.
    beside = get_backup_folder(url).parent
    if not os.access(beside, os.W_OK):
        raise Unusable(f"Nothing was restored: this user cannot write in {beside}.")
    with tempfile.TemporaryDirectory(prefix="restoring-", dir=beside) as folder:
        staged = Path(folder, "staged.db")
        campaigns = _stage(backup, staged)
        with faults.explain_faults(f"Nothing was restored: the database {describe_database(url)}"):
            if is_sqlite(url):
                return Restored(campaigns, _restore_into_sqlite(get_file(url), staged, keep_as))
            async with open_transaction(url, writing=True) as connection:
                kept = await connection.run_sync(_restore_into_postgres, url, staged, keep_as)
            return Restored(campaigns, kept)


def _require_backup(url: URL, backup: Path) -> None:
    if backup.is_dir():
        raise Unusable(f"Nothing was restored: {backup} is a folder. Name one of the backups in it.")
    if not backup.is_file():
        raise Unusable(f"Nothing was restored: there is no file {backup}.")
    if is_sqlite(url) and get_file(url).exists() and backup.samefile(get_file(url)):
        raise Unusable(f"Nothing was restored: {backup} is the database itself. Name a backup of it.")
    try:
        with backup.open("rb") as file:
            start = file.read(len(backups.SQLITE_HEADER))
    except OSError as error:
        raise Unusable(f"Nothing was restored: {backup} cannot be read ({error.strerror}).") from error
    # SQLite itself would call such a file damaged.
    if start != backups.SQLITE_HEADER:
        raise Unusable(
            f"Nothing was restored: {backup} is not a Tagscene backup. Unpack it first if it is compressed. "
            "A file from /campaign export goes to /campaign import, in Discord."
        )


def _stage(backup: Path, staged: Path) -> int:
    """Copies a backup to `staged`, checks and upgrades the copy, and returns its number of campaigns."""
    subject = f"Nothing was restored: {backup}"
    with faults.explain_faults(subject), _report_full_disk(staged):
        source = sqlite3.connect(f"{backup.absolute().as_uri()}?mode=ro", uri=True)
        with closing(source), closing(sqlite3.connect(staged)) as target:
            source.backup(target)
        with open_copy(staged) as copy:
            health.require_intact(copy, subject)
            if revisions.read_current(copy, subject) is None:
                raise Unusable(f"{subject} is not a Tagscene backup.")
            try:
                revisions.upgrade(copy)
            except (DBAPIError, ValueError, WrongSchema) as error:
                if faults.find_cause(error):
                    raise
                raise Unusable(f"{subject} cannot be upgraded ({faults.get_detail(error)}).") from error
            return health.read_campaigns(copy, subject)


@contextmanager
def _report_full_disk(staged: Path) -> Iterator[None]:
    """Reports a full disk as a full disk, and not as a damaged backup."""
    try:
        yield
    except (sqlite3.Error, DBAPIError) as error:
        if (cause := faults.find_cause(error)) in (faults.FULL, faults.FULL_OR_FAILING):
            raise Unusable(f"Nothing was restored: the folder {staged.parents[1]} {cause}.") from error
        raise


def _skip_used_ids(staged: Path, kept: Path | None) -> None:
    """Moves the restored id counters past every id used since the backup, so no old button is reused."""
    with open_copy(staged) as copy:
        if kept:
            with open_copy(kept) as replaced:
                _catch_up(copy, replaced)
        set_last_campaign(copy, read_last_campaign(copy) + _GAP)
        copy.execute(update(campaigns).values(next_id=campaigns.c.next_id + _GAP))


def _catch_up(restored: Connection, replaced: Connection) -> None:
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


def _restore_into_sqlite(file: Path, staged: Path, keep_as: Path) -> Path | None:
    kept = keep_as if file.exists() else None
    try:
        _overwrite(file, staged, kept)
    except sqlite3.DatabaseError as error:
        if faults.find_cause(error) == faults.BUSY:
            raise Unusable(_IN_USE) from error
        if faults.find_cause(error) != faults.DAMAGED:
            raise
        _set_aside(file, keep_as)
        _overwrite(file, staged, None)
    return kept


def _overwrite(file: Path, staged: Path, keep_as: Path | None) -> None:
    make_private(file)
    with closing(sqlite3.connect(file, timeout=0)) as live, closing(sqlite3.connect(staged)) as source:
        # This lock is refused while anyone has the file open, even idly, and is held until the close.
        live.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        if keep_as:
            backups.vacuum_into(live, keep_as)
        _skip_used_ids(staged, keep_as)
        source.backup(live)


def _set_aside(file: Path, keep_as: Path) -> None:
    """Moves a database that SQLite cannot read, with its log files, so that nothing is lost."""
    keep_as.parent.mkdir(exist_ok=True)
    for ending in ("", "-wal", "-shm"):
        if (part := Path(f"{file}{ending}")).exists():
            shutil.move(part, f"{keep_as}{ending}")


def _restore_into_postgres(connection: Connection, url: URL, staged: Path, keep_as: Path) -> Path | None:
    lock_schema(connection)
    if connection.scalar(_OTHERS):
        raise Unusable(_IN_USE)
    kept = None
    if revisions.read_current(connection) is not None:
        backups.hold_writers(connection)
        kept = backups.write(connection, url, keep_as)
    revisions.upgrade(connection)
    _skip_used_ids(staged, kept)
    with open_copy(staged) as source:
        backups.copy_all(source, connection)
    return kept

"""Backing up the database, by command and every day."""

import os
import re
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from glob import escape
from itertools import count
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, MetaData, Table, delete, insert, inspect, select, text, tuple_

from bot.storage.address import describe_database, get_backup_folder, get_file, is_sqlite, list_files
from bot.storage.admin import revisions
from bot.storage.admin.health import require_intact
from bot.storage.engines import open_copy, open_transaction
from bot.storage.faults import Unusable, explain_faults

_BATCH = 500
_CAMPAIGN_IDS = "pg_get_serial_sequence('campaigns', 'id')"


def copy_all(source: Connection, target: Connection) -> None:
    """Copies every row of the source database, in place of what the target holds."""
    # The tables are read from the databases, since a backup before a migration predates schema.py.
    file = source if source.dialect.name == "sqlite" else target
    found = MetaData()
    tables = [name for name in inspect(file).get_table_names() if name != "alembic_version"]
    found.reflect(target, only=tables)
    for table in reversed(found.sorted_tables):
        target.execute(delete(table))
    for table in found.sorted_tables:
        for rows in _read_batches(source, table):
            target.execute(insert(table), rows)
    set_last_campaign(target, read_last_campaign(source))


def read_last_campaign(connection: Connection) -> int:
    """Reads the counter that campaigns' ids come from."""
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


def hold_writers(postgres: Connection) -> None:
    """Blocks every other writer until the transaction ends, so that a copy made in it is consistent."""
    postgres.execute(text("LOCK TABLE campaigns IN EXCLUSIVE MODE"))


def _read_batches(source: Connection, table: Table) -> Iterator[list[dict[str, Any]]]:
    # By key and not by cursor: PostgreSQL will not alter a table on which a cursor is open.
    key = list(table.primary_key)
    query = first = select(table).order_by(*key).limit(_BATCH)
    while rows := [dict(row) for row in source.execute(query).mappings()]:
        yield rows
        query = first.where(tuple_(*key) > tuple(rows[-1][column.name] for column in key))


# Making backups. Each is one SQLite file, whichever database it is of, and the bot may be running.

SQLITE_HEADER = b"SQLite format 3\0"
ABANDONED_AFTER = 3600
"""Seconds without a write, after which a half-written backup is taken to be abandoned."""


async def back_up(url: URL, to: Path | None = None) -> Path:
    """Backs the database up, and returns the file. `to` is a new file, or a folder to make one in."""
    path = _choose_destination(to or choose_name(get_backup_folder(url)))
    if is_sqlite(url) and not get_file(url).exists():
        raise _make_empty_error(url)
    with explain_faults(f"No backup was made: the database {describe_database(url)}, or the backup's disk,"):
        async with open_transaction(url, writing=False) as connection:
            return await connection.run_sync(write, url, path)


def choose_name(folder: Path, occasion: str = "") -> Path:
    stem = "-".join(filter(None, ["tagscene", f"{datetime.now(UTC):%Y%m%d-%H%M%S}", occasion]))
    names = (folder / (f"{stem}.db" if n == 1 else f"{stem}-{n}.db") for n in count(1))
    return next(name for name in names if not name.exists())


def write(connection: Connection, url: URL, path: Path) -> Path:
    if (revision := revisions.read_current(connection)) is None:
        raise _make_empty_error(url)
    if is_sqlite(url):
        # On a second connection, since VACUUM cannot run in a transaction.
        with closing(sqlite3.connect(get_file(url))) as live:
            return vacuum_into(live, path)
    with write_atomically(path) as partial, open_copy(partial) as copy:
        revisions.upgrade(copy, revision)
        copy_all(connection, copy)
    return path


def vacuum_into(live: sqlite3.Connection, path: Path) -> Path:
    """Copies a live SQLite database. A plain file copy would miss what is still in the write-ahead log."""
    with write_atomically(path) as partial:
        live.execute("VACUUM INTO ?", [str(partial)])
    return path


def remove_partials(folder: Path, pattern: str, idle: float = 0) -> None:
    """Deletes the partial files of interrupted backups that match `pattern` and are `idle` seconds old."""
    for partial in folder.glob(f"{pattern}.*.partial*"):
        # Another process may be clearing up too, and a leftover is no reason to go without a backup.
        with suppress(OSError):
            if not idle or time.time() - partial.stat().st_mtime > idle:
                partial.unlink()


def _choose_destination(to: Path) -> Path:
    if to.is_dir():
        return choose_name(to)
    if to.exists():
        raise Unusable(f"{to} exists already, and a backup never overwrites. Give a new name, or a folder.")
    return to


def _make_empty_error(url: URL) -> Unusable:
    return Unusable(
        f"There is no Tagscene database at {describe_database(url)} to back up. Check DATABASE_URL."
    )


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    """Gives a temporary file that only its owner can read, and renames it once it is all on disk."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        for pattern in ("tagscene-*.db", escape(path.name)):
            remove_partials(path.parent, pattern, ABANDONED_AFTER)
        handle, name = tempfile.mkstemp(".partial", f"{path.name}.", path.parent)
    except OSError as error:
        raise Unusable(f"No backup can be written in {path.parent} ({error.strerror}).") from error
    partial = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            yield partial
            os.fsync(file)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


# The backups that the bot makes of a SQLite database unasked: when one is due, and which are kept.

EVERY = timedelta(days=1)
DAILY, WEEKLY = 7, 4
_LEFT_FREE = 200_000_000
"""The bytes that a backup leaves free on the disk, for play and for everything else there."""
_STAMP, _ENDING = "%Y%m%d-%H%M%S", "-auto.db"


def back_up_if_due(url: URL, now: datetime) -> Path | None:
    """Makes and checks a backup if the last is a day old, and only then deletes the old ones. It blocks."""
    if any(now - made < EVERY for made in _list_own(url, now)):
        return None
    file, folder = get_file(url), get_backup_folder(url)
    path = folder / f"{file.stem}-{now:{_STAMP}}{_ENDING}"
    remove_partials(folder, f"{escape(file.stem)}-*{_ENDING}", ABANDONED_AFTER)
    require_room(url)
    with explain_faults(f"The database {file}, or its disk,"), write_atomically(path) as partial:
        # Not the default mode, which would make an empty database if the file had been moved away.
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=rw", uri=True)) as live:
            live.execute("VACUUM INTO ?", [str(partial)])
        with open_copy(partial) as copy:
            require_intact(copy, f"The copy of {file}")
    _prune(_list_own(url, now))
    return path


def require_room(url: URL) -> None:
    file, folder = get_file(url), get_backup_folder(url)
    needed = _LEFT_FREE + sum(each.stat().st_size for each in list_files(file))
    if (free := shutil.disk_usage(folder if folder.exists() else folder.parent).free) < needed:
        raise Unusable(
            f"The disk of {folder} has {free // 10**6:,} MB free, and a backup waits for "
            f"{needed // 10**6:,} MB, so as not to fill it."
        )


def find_latest(url: URL, now: datetime) -> datetime | None:
    """Finds the time of the database's latest backup, whoever asked for it."""
    asked_for = (each for each in get_backup_folder(url).glob("*.db") if not each.name.endswith(_ENDING))
    times = [datetime.fromtimestamp(each.stat().st_mtime, UTC) for each in asked_for]
    return max([*times, *_list_own(url, now)], default=None)


def _list_own(url: URL, now: datetime) -> dict[datetime, Path]:
    """Lists this database's daily backups by the time in their names, which copying the folder keeps."""
    name, found = rf"{re.escape(get_file(url).stem)}-(\d{{8}}-\d{{6}}){re.escape(_ENDING)}", {}
    for path in get_backup_folder(url).glob("*.db"):
        if match := re.fullmatch(name, path.name):
            with suppress(ValueError):
                found[datetime.strptime(match[1], _STAMP).replace(tzinfo=UTC)] = path
    # One from a clock that ran ahead must not put off the next, nor push out a good one.
    return {made: path for made, path in found.items() if made <= now}


def _prune(own: dict[datetime, Path]) -> None:
    """Keeps the latest few and, of those before them, the first of each of the last few weeks."""
    older = sorted(own, reverse=True)[DAILY:]
    first_of_week = {made.isocalendar()[:2]: made for made in older}
    for made in set(older) - set(list(first_of_week.values())[:WEEKLY]):
        own[made].unlink(missing_ok=True)

"""Making backups. Each is one SQLite file, whichever database it is of, and the bot may be running."""

import os
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from glob import escape
from itertools import count
from pathlib import Path

from sqlalchemy import URL, Connection

from bot.storage.address import describe_database, get_backup_folder, get_file, is_sqlite
from bot.storage.admin import copying, revisions
from bot.storage.engines import open_copy, open_transaction
from bot.storage.faults import Unusable, explain_faults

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
        copying.copy_all(connection, copy)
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

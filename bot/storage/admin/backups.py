"""A backup is one SQLite file, whichever database it was made from. The bot may be running."""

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

from bot.storage.address import backups_of, file_of, is_sqlite, shown
from bot.storage.admin import copying, revisions
from bot.storage.engines import one_transaction, opened_copy
from bot.storage.faults import Unusable, explained

SQLITE_HEADER = b"SQLite format 3\0"
_ABANDONED_AFTER = 3600
"""Seconds without a write, after which a half-written backup is nobody's work in hand."""


async def back_up(url: URL, to: Path | None = None) -> Path:
    """`to` is a new file, or a folder to make one in."""
    path = _destination(to or new_name(backups_of(url)))
    if is_sqlite(url) and not file_of(url).exists():
        raise _nothing_in(url)
    with explained(f"No backup was made: the database {shown(url)}, or the backup's disk,"):
        async with one_transaction(url, writing=False) as connection:
            return await connection.run_sync(write, url, path)


def new_name(folder: Path, occasion: str = "") -> Path:
    stem = "-".join(filter(None, ["tagscene", f"{datetime.now(UTC):%Y%m%d-%H%M%S}", occasion]))
    names = (folder / (f"{stem}.db" if n == 1 else f"{stem}-{n}.db") for n in count(1))
    return next(name for name in names if not name.exists())


def write(connection: Connection, url: URL, path: Path) -> Path:
    if (revision := revisions.current(connection)) is None:
        raise _nothing_in(url)
    if is_sqlite(url):
        # On a second connection, since VACUUM cannot run in a transaction.
        with closing(sqlite3.connect(file_of(url))) as live:
            return vacuum_into(live, path)
    with _whole_or_absent(path) as partial, opened_copy(partial) as copy:
        revisions.upgrade(copy, revision)
        copying.copy_all(connection, copy)
    return path


def vacuum_into(live: sqlite3.Connection, path: Path) -> Path:
    """Copying the file instead would miss what is committed but still in the write-ahead log."""
    with _whole_or_absent(path) as partial:
        live.execute("VACUUM INTO ?", [str(partial)])
    return path


def remove_partials(folder: Path, pattern: str, idle: float = 0) -> None:
    """Deletes what killed backups left, of names that fit the pattern and not written for `idle` seconds."""
    for partial in folder.glob(f"{pattern}.*.partial*"):
        # Another process may be clearing up too, and a leftover is no reason to go without a backup.
        with suppress(OSError):
            if not idle or time.time() - partial.stat().st_mtime > idle:
                partial.unlink()


def _destination(to: Path) -> Path:
    if to.is_dir():
        return new_name(to)
    if to.exists():
        raise Unusable(f"{to} exists already, and a backup never overwrites. Give a new name, or a folder.")
    return to


def _nothing_in(url: URL) -> Unusable:
    return Unusable(f"There is no Tagscene database at {shown(url)} to back up. Check DATABASE_URL.")


@contextmanager
def _whole_or_absent(path: Path) -> Iterator[Path]:
    """A file that only its owner can read, and that gets its name once it is all on disk."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        for pattern in ("tagscene-*.db", escape(path.name)):
            remove_partials(path.parent, pattern, _ABANDONED_AFTER)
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

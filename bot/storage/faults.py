"""Telling a database that is in trouble from a mistake in the code, and saying what the trouble is."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import exc

BUSY = "is busy"
FULL = "is full"
FULL_OR_FAILING = "is full, or its disk is failing"
READ_ONLY = "is read-only"
DAMAGED = "is damaged"
UNREACHABLE = "cannot be reached"
DISK_FAULT = "has a disk fault"

_SQLITE = {
    sqlite3.SQLITE_BUSY: BUSY,
    sqlite3.SQLITE_LOCKED: BUSY,
    sqlite3.SQLITE_PROTOCOL: BUSY,
    sqlite3.SQLITE_FULL: FULL,
    # A quota or a limit on file size is reported this way.
    sqlite3.SQLITE_IOERR_WRITE: FULL_OR_FAILING,
    sqlite3.SQLITE_IOERR: DISK_FAULT,
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: "cannot be opened",
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
}
# By SQLSTATE, or by the class that its first two characters name.
_POSTGRES = {
    "08": UNREACHABLE,
    "25006": READ_ONLY,
    "28": "refuses the bot's login",
    "3D000": "does not exist",
    "40": BUSY,
    "42501": "refuses the bot access",
    "53": BUSY,
    "53100": FULL,
    "55P03": BUSY,
    "57": UNREACHABLE,
    "57014": BUSY,
    "58": DISK_FAULT,
    "XX001": DAMAGED,
    "XX002": DAMAGED,
}


class Unusable(Exception):
    """A database or a backup cannot be used as asked. The text is one line, for whoever hosts the bot."""


class WrongSchema(Unusable):
    """The database is newer than this version, or cannot be upgraded to it. Starting again will not help."""


def find_cause(error: BaseException) -> str | None:
    """Gives the words that complete "the database …" for an error, or None if it is not the database's."""
    original = _unwrap(error)
    if code := getattr(original, "sqlite_errorcode", None):
        return _SQLITE.get(code) or _SQLITE.get(code & 0xFF)
    state = getattr(original, "sqlstate", None) or ""
    if cause := _POSTGRES.get(state) or _POSTGRES.get(state[:2]):
        return cause
    if isinstance(original, exc.TimeoutError):
        return BUSY
    lost = isinstance(original, OSError) or getattr(error, "connection_invalidated", False)
    return UNREACHABLE if lost else None


@contextmanager
def explain_faults(subject: str) -> Iterator[None]:
    """Turns a database's trouble into one line that keeps the driver's own words."""
    try:
        yield
    except Exception as error:
        # An error about a named file is about a backup, and says so better itself.
        if (cause := find_cause(error)) is None or getattr(error, "filename", None):
            raise
        raise Unusable(f"{subject} {cause} ({get_detail(error)}).") from error


def get_detail(error: BaseException) -> str:
    original = _unwrap(error)
    return str(original).partition("\n")[0] or type(original).__name__


def _unwrap(error: BaseException) -> BaseException:
    return error.orig if isinstance(error, exc.DBAPIError) and error.orig else error

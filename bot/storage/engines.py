"""How each kind of database is connected to."""

import logging
import sqlite3
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import aclosing, asynccontextmanager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

import aiosqlite
from sqlalchemy import URL, Connection, NullPool, create_engine, event
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.storage.address import get_file, is_sqlite, list_files
from bot.storage.faults import Unusable, find_cause, get_detail

log = logging.getLogger(__name__)

# With secure_delete, what /forgetme deletes does not linger in free pages.
_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "secure_delete=ON")
_READERS = 3


def make_private(file: Path) -> None:
    """Creates a SQLite file if need be, and closes it to other users. SQLite gives new logs the same mode."""
    # It must not open a file that exists: closing that would drop this process's locks on it.
    with suppress(OSError):
        file.resolve().touch(mode=0o600, exist_ok=False)
    for part in list_files(file):
        try:
            if (mode := part.stat().st_mode) & 0o077:
                part.chmod(mode & 0o700)
        except FileNotFoundError:
            continue  # Another process has just closed the database, and its log with it.
        except OSError as error:
            log.warning("Other users of this computer may be able to read %s (%s).", part, error.strerror)


def make_engine(url: URL, *, writing: bool, for_host: bool = False) -> AsyncEngine:
    """Makes an engine whose transactions write, or only read. The host's commands set `for_host`."""
    return (_make_sqlite_engine if is_sqlite(url) else _make_postgres_engine)(url, writing, for_host)


def _make_sqlite_engine(url: URL, writing: bool, for_host: bool) -> AsyncEngine:
    begin, connections = ("BEGIN IMMEDIATE", 1) if writing else ("BEGIN", _READERS)
    engine = create_async_engine(
        url, pool_size=connections, max_overflow=0, pool_reset_on_return=None, hide_parameters=True
    )

    @event.listens_for(engine.sync_engine, "connect")
    def prepare(connection: Any, _record: object) -> None:
        # The driver would begin only at the first write, after the read that it depends on.
        connection.isolation_level = None
        connection.driver_connection.cursor = partial(_Cursor, connection.driver_connection)
        # With foreign keys on, SQLite's way of altering a table would delete its child rows.
        for pragma in (*_PRAGMAS, f"foreign_keys={int(not for_host)}"):
            connection.cursor().execute(f"PRAGMA {pragma}")

    event.listen(engine.sync_engine, "begin", lambda connection: connection.exec_driver_sql(begin))
    return engine


class _Cursor:
    """Stands in for aiosqlite's cursor, which hops to its thread and back just to be opened or closed."""

    def __init__(self, driver: aiosqlite.Connection) -> None:
        self._driver, self._has_unread_rows = driver, False

    async def __aenter__(self) -> Self:
        return self

    async def execute(self, statement: str, parameters: Iterable[Any] = ()) -> None:
        self._note_result(await self._driver.execute(statement, parameters))

    async def executemany(self, statement: str, parameters: Iterable[Any]) -> None:
        self._note_result(await self._driver.executemany(statement, parameters))

    def _note_result(self, cursor: aiosqlite.Cursor) -> None:
        self.description, self.rowcount = cursor.description, cursor.rowcount
        self._cursor, self.lastrowid = cursor, cursor.lastrowid
        self._has_unread_rows = bool(cursor.description)

    async def fetchall(self) -> Iterable[sqlite3.Row]:
        rows = await self._cursor.fetchall()
        self._has_unread_rows = False
        return rows

    async def close(self) -> None:
        # Only a query that was interrupted still holds anything.
        if self._has_unread_rows:
            await self._cursor.close()


def _make_postgres_engine(url: URL, writing: bool, for_host: bool) -> AsyncEngine:
    """Makes an engine on asyncpg. Locks and statements time out within seconds, except the host's."""
    limits = {} if for_host else {"lock_timeout": "5s"}
    # asyncpg reads the address itself, so that options such as sslmode mean what they do to psql.
    dsn = url.set(drivername="postgresql", query={**limits, **url.query}).render_as_string(False)
    return create_async_engine(
        "postgresql+asyncpg://",
        connect_args={"dsn": dsn, "timeout": 10, "command_timeout": None if for_host else 30},
        isolation_level="READ COMMITTED" if writing else "REPEATABLE READ",
        pool_size=5,
        max_overflow=0,
        hide_parameters=True,
    )


@asynccontextmanager
async def open_transaction(url: URL, *, writing: bool) -> AsyncIterator[AsyncConnection]:
    """Opens a transaction on a connection of its own, for the host's commands."""
    if is_sqlite(url):
        # When aiosqlite cannot open a file, its thread may outlive the loop and print a traceback.
        sqlite3.connect(get_file(url)).close()
    engine = make_engine(url, writing=writing, for_host=True)
    try:
        async with aclosing(await _connect(engine)) as connection, connection.begin():
            yield connection
    finally:
        await engine.dispose()


async def _connect(engine: AsyncEngine) -> AsyncConnection:
    try:
        return await engine.connect()
    except DBAPIError as error:
        if find_cause(error):
            raise
        raise Unusable(f"DATABASE_URL was not accepted: {get_detail(error)}.") from error


@contextmanager
def open_copy(path: Path) -> Iterator[Connection]:
    """Opens a SQLite file that nothing else has open: a backup being written, or one about to be restored."""
    engine = create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool, hide_parameters=True)
    with engine.begin() as connection:
        yield connection

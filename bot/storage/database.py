"""Transactions. Work is a synchronous function, so no transaction can wait on Discord."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from sqlalchemy import URL, Connection
from sqlalchemy.ext.asyncio import AsyncEngine

from bot.storage import faults
from bot.storage.address import async_url, is_sqlite
from bot.storage.engines import postgres_engine, threaded_sqlite_engine

T = TypeVar("T")
Work = Callable[[Connection], T]

_READERS = 3
_SHARING_A_COMMIT = 25


class Unavailable(Exception):
    """The database could not do the work. The text follows “the database”, for a player: “is full”.

    Nothing was changed, unless `maybe_saved`: then the fault came during the commit, which may have landed.
    """

    maybe_saved = False


class Database(ABC):
    url: URL
    long_queue: ClassVar[int]
    """About as many writes as it gets through in a second, or a little more."""

    @abstractmethod
    async def read(self, work: Work[T]) -> T:
        """Sees one moment's state, and never waits for the writer."""

    @abstractmethod
    async def write(self, work: Work[T]) -> T:
        """Returns once the work is committed."""

    @abstractmethod
    async def close(self) -> None:
        """Releases the connections. Later work opens new ones."""


def open_database(url: str) -> Database:
    address = async_url(url)
    return _Sqlite(address) if is_sqlite(address) else _Postgres(address)


@dataclass(slots=True)
class _Write:
    work: Work[Any]
    done: asyncio.Future[Any]
    result: Any = None
    error: Exception | None = None

    def finish(self) -> None:
        if self.error:
            self.done.set_exception(self.error)
        else:
            self.done.set_result(self.result)


class _Sqlite(Database):
    """Each transaction runs whole in one thread, since a hop between threads costs more than a statement.

    There is one writer. Writes that wait together share a commit, and a savepoint lets each fail alone.
    """

    long_queue = 500

    def __init__(self, url: URL) -> None:
        self.url = url
        self._writer = threaded_sqlite_engine(url, "BEGIN IMMEDIATE", connections=1)
        self._reader = threaded_sqlite_engine(url, "BEGIN", connections=_READERS)
        # Reads wait here and not in threads, so that the writer always finds one free.
        self._readers = asyncio.Semaphore(_READERS)
        self._waiting: list[_Write] = []
        self._writing: asyncio.Task[None] | None = None

    async def read(self, work: Work[T]) -> T:
        async with self._readers:
            return await asyncio.get_running_loop().run_in_executor(None, self._read, work)

    async def write(self, work: Work[T]) -> T:
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Write(work, done))
        self._writing = self._writing or asyncio.create_task(self._write_all())
        return await done

    async def close(self) -> None:
        if self._writing:
            await self._writing
        await asyncio.to_thread(self._disconnect)

    async def _write_all(self) -> None:
        try:
            while self._waiting:
                batch, self._waiting = self._waiting[:_SHARING_A_COMMIT], self._waiting[_SHARING_A_COMMIT:]
                try:
                    await asyncio.get_running_loop().run_in_executor(None, self._commit, batch)
                except Exception as error:
                    # Behind a locked file, the rest would each wait as long again, so they fail now.
                    if isinstance(error, Unavailable) and str(error) == faults.BUSY:
                        batch, self._waiting = batch + self._waiting, []
                    for write in batch:
                        write.error = error
                for write in (each for each in batch if not each.done.cancelled()):
                    write.finish()
        finally:
            self._writing = None

    def _read(self, work: Work[T]) -> T:
        try:
            with self._reader.begin() as connection:
                return _run(work, connection)
        except Exception as error:
            self._recover(error, committing=False)
            raise

    def _commit(self, batch: list[_Write]) -> None:
        committing = False
        try:
            with self._writer.begin() as connection:
                if len(batch) == 1:
                    batch[0].result = _run(batch[0].work, connection)
                else:
                    for write in batch:
                        _in_a_savepoint(connection, write)
                committing = True
        except Exception as error:
            self._recover(error, committing=committing)
            raise

    def _recover(self, error: Exception, *, committing: bool) -> None:
        """Raises Unavailable if the fault is the database's."""
        if (cause := faults.cause_of(error)) is None:
            return
        # A connection that was opened read-only stays so, and a failed commit may leave its transaction open.
        if cause != faults.BUSY:
            self._disconnect()
        raise _unavailable(cause, committing=committing) from error

    def _disconnect(self) -> None:
        self._reader.dispose()
        self._writer.dispose()


def _run(work: Work[T], connection: Connection) -> T:
    """A future cannot carry StopIteration, so a stray one would leave every later write waiting for ever."""
    try:
        return work(connection)
    except StopIteration as error:
        raise RuntimeError("work raised StopIteration") from error


def _in_a_savepoint(connection: Connection, write: _Write) -> None:
    """A fault of the database itself may have ended the whole transaction, so it fails every write."""
    connection.exec_driver_sql("SAVEPOINT one_write")
    try:
        write.result = _run(write.work, connection)
    except Exception as error:
        if faults.cause_of(error):
            raise
        write.error = error
        connection.exec_driver_sql("ROLLBACK TO one_write")
    connection.exec_driver_sql("RELEASE one_write")


class _Postgres(Database):
    """Writes run side by side, and each locks its campaign's row."""

    long_queue = 100

    def __init__(self, url: URL) -> None:
        self.url = url
        self._writer = postgres_engine(url, "READ COMMITTED")
        self._reader = postgres_engine(url, "REPEATABLE READ")

    async def read(self, work: Work[T]) -> T:
        return await self._transact(self._reader, work)

    async def write(self, work: Work[T]) -> T:
        return await self._transact(self._writer, work)

    async def close(self) -> None:
        await self._reader.dispose()
        await self._writer.dispose()

    async def _transact(self, engine: AsyncEngine, work: Work[T]) -> T:
        committing = False
        try:
            async with engine.begin() as connection:
                result = await connection.run_sync(work)
                committing = engine is self._writer
        except Exception as error:
            if (cause := faults.cause_of(error)) is None:
                raise
            # If one connection is lost or read-only, the rest are too.
            if cause != faults.BUSY:
                await self.close()
            raise _unavailable(cause, committing=committing) from error
        return result


def _unavailable(cause: str, *, committing: bool) -> Unavailable:
    unavailable = Unavailable(cause)
    unavailable.maybe_saved = committing and cause in (faults.UNREACHABLE, faults.DISK_FAULT)
    return unavailable

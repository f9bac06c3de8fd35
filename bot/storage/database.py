"""Transactions on SQLAlchemy's async engine. Work is a synchronous function, so it cannot wait on Discord."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import URL
from sqlalchemy import Connection as Connection
from sqlalchemy.ext.asyncio import AsyncEngine
from sqlalchemy.util import await_only, greenlet_spawn

from bot.storage import faults
from bot.storage.address import is_sqlite, parse_url
from bot.storage.engines import make_engine

T = TypeVar("T")
Work = Callable[[Connection], T]

_SHARING_A_COMMIT = 25


class Unavailable(Exception):
    """Raised when the database cannot do the work. The text completes "the database …", as in "is full".

    Nothing was changed, unless `maybe_saved` is set: then the fault came during a commit, which may have
    worked.
    """

    maybe_saved = False


def open_database(url: str) -> "Database":
    address = parse_url(url)
    return _SingleWriterDatabase(address) if is_sqlite(address) else Database(address)


class Database:
    """Runs work in transactions. Readers have connections of their own, and writes run side by side."""

    long_queue = 100
    """About as many writes as the database commits in a second. A longer queue makes replies defer."""

    def __init__(self, url: URL) -> None:
        self.url = url
        self._reader, self._writer = make_engine(url, writing=False), make_engine(url, writing=True)

    async def read(self, work: Work[T]) -> T:
        """Runs the work on a consistent snapshot, without waiting for any write."""
        return await self._transact(self._reader, work)

    async def write(self, work: Work[T]) -> T:
        """Runs the work, and returns once it is committed."""
        return await self._transact(self._writer, work)

    async def close(self) -> None:
        """Releases the connections. Later work opens new ones."""
        await self._disconnect()

    async def _disconnect(self) -> None:
        await self._reader.dispose()
        await self._writer.dispose()

    async def _transact(self, engine: AsyncEngine, work: Work[T]) -> T:
        committing = False

        def transact() -> T:
            nonlocal committing
            with engine.sync_engine.begin() as connection:
                result = work(connection)
                committing = engine is self._writer
            return result

        try:
            # This is what `run_sync` does, but once for the whole transaction and not for each of its steps.
            return await greenlet_spawn(transact)
        except Exception as error:
            if (cause := faults.find_cause(error)) is None:
                raise
            # A lost or read-only connection stays so, and a failed commit may leave its transaction open.
            if cause != faults.BUSY:
                await self._disconnect()
            unavailable = Unavailable(cause)
            unavailable.maybe_saved = committing and cause in (faults.UNREACHABLE, faults.DISK_FAULT)
            raise unavailable from error


@dataclass(slots=True)
class _QueuedWrite:
    work: Work[Any]
    done: asyncio.Future[Any]
    result: Any = None
    error: Exception | None = None


class _SingleWriterDatabase(Database):
    """SQLite takes one write at a time, so writes that wait together share one commit."""

    long_queue = 250

    def __init__(self, url: URL) -> None:
        super().__init__(url)
        self._queue: list[_QueuedWrite] = []
        self._writing: asyncio.Task[None] | None = None

    async def write(self, work: Work[T]) -> T:
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._queue.append(_QueuedWrite(work, done))
        self._writing = self._writing or asyncio.create_task(self._empty_queue())
        return await done

    async def close(self) -> None:
        if self._writing:
            await self._writing
        await super().close()

    async def _empty_queue(self) -> None:
        try:
            while self._queue:
                batch, self._queue = self._queue[:_SHARING_A_COMMIT], self._queue[_SHARING_A_COMMIT:]
                await self._commit(batch)
        finally:
            self._writing = None

    async def _commit(self, batch: list[_QueuedWrite]) -> None:
        try:
            await super().write(lambda connection: _run_batch(connection, batch))
        except Exception as error:
            # Behind a locked file, the rest would each wait as long again, so they fail now.
            if isinstance(error, Unavailable) and str(error) == faults.BUSY:
                batch, self._queue = batch + self._queue, []
            for write in batch:
                write.error = error
        for write in (each for each in batch if not each.done.cancelled()):
            if write.error:
                write.done.set_exception(write.error)
            else:
                write.done.set_result(write.result)


def _run_batch(connection: Connection, batch: list[_QueuedWrite]) -> None:
    """Runs each write in a savepoint, so that it can fail alone. A fault of the database fails them all."""
    if len(batch) == 1:
        batch[0].result = batch[0].work(connection)
        return
    for write in batch:
        # The commit releases the savepoints, which spares each write a statement.
        connection.exec_driver_sql("SAVEPOINT one_write")
        try:
            write.result = write.work(connection)
        except Exception as error:
            if faults.find_cause(error):
                raise
            write.error = RuntimeError(error) if isinstance(error, StopIteration) else error
            connection.exec_driver_sql("ROLLBACK TO one_write")


# A large campaign's pure steps run in a thread, so that the event loop stays free for other servers.
HEAVY = 100_000
"""The characters of stored JSON from which a step takes longer than the hop to a thread and back."""

# As many threads as there are connections, so that a transaction never waits for one.
_THREADS = ThreadPoolExecutor(10, thread_name_prefix="transaction")


def compute(step: Callable[[], T], size: int = HEAVY) -> T:
    """Runs a step that uses no connection: in a thread if `size` is at least `HEAVY`, or else directly.

    `size` is the characters of JSON that it works on. Call this only from within a transaction's work.
    """
    if size < HEAVY:
        return step()

    def run() -> T:
        try:
            return step()
        except StopIteration as error:
            # A future cannot carry this one, and would leave the transaction waiting for ever.
            raise RuntimeError("the step raised StopIteration") from error

    return await_only(asyncio.get_running_loop().run_in_executor(_THREADS, run))

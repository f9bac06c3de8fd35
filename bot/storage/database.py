"""Transactions. Work is a synchronous function, so no transaction can wait on Discord."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from sqlalchemy import Connection
from sqlalchemy.ext.asyncio import AsyncEngine

from bot.storage import faults
from bot.storage.address import async_url, is_sqlite
from bot.storage.engines import postgres_engine, sqlite_engine

T = TypeVar("T")


class Unavailable(Exception):
    """The database could not do the work. The text follows “the database”, for a player: “is full”.

    Nothing was changed, unless `maybe_saved`: then the fault came during the commit, which may have landed.
    """

    maybe_saved = False


class Database:
    def __init__(self, url: str) -> None:
        self.url = async_url(url)
        self._turn = asyncio.Lock() if is_sqlite(self.url) else None
        self._lockouts = 0
        if is_sqlite(self.url):
            self._writer = sqlite_engine(self.url, "BEGIN IMMEDIATE")
            self._reader = sqlite_engine(self.url, "BEGIN", connections=2)
        else:
            self._writer = postgres_engine(self.url, "READ COMMITTED")
            self._reader = postgres_engine(self.url, "REPEATABLE READ")

    async def read(self, work: Callable[[Connection], T]) -> T:
        """Sees one moment's state, and never waits for the writer."""
        return await self._transact(self._reader, work)

    async def write(self, work: Callable[[Connection], T]) -> T:
        if self._turn is None:
            return await self._transact(self._writer, work)
        lockouts = self._lockouts
        async with self._turn:
            # A write ahead of this one timed out on a locked file, so fail now and do not wait as long again.
            if self._lockouts != lockouts:
                raise Unavailable(faults.BUSY)
            return await self._transact(self._writer, work)

    async def close(self) -> None:
        await self._reader.dispose()
        await self._writer.dispose()

    async def _transact(self, engine: AsyncEngine, work: Callable[[Connection], T]) -> T:
        committing = False
        try:
            async with engine.begin() as connection:
                result = await connection.run_sync(work)
                committing = engine is self._writer
        except Exception as error:
            if (cause := faults.cause_of(error)) is None:
                raise
            await self._recover(engine, cause)
            unavailable = Unavailable(cause)
            unavailable.maybe_saved = committing and cause in (faults.UNREACHABLE, faults.DISK_FAULT)
            raise unavailable from error
        return result

    async def _recover(self, engine: AsyncEngine, cause: str) -> None:
        if cause == faults.BUSY:
            if engine is self._writer:
                self._lockouts += 1
        elif cause in (faults.READ_ONLY, faults.UNREACHABLE):
            # Reopen every connection: one opened read-only stays so, and if one is lost the rest are too.
            await self.close()
        else:
            # A failed commit may have left its transaction open.
            await engine.dispose()

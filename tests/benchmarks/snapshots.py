"""Putting a running bot's database back as it was, so that a walk can try each button of one message."""

from contextlib import asynccontextmanager

from sqlalchemy import func, select, tuple_

from bot.storage import schema

_TABLES = schema.metadata.sorted_tables
_COUNTED = (schema.ledger, schema.passages, schema.posted_messages, schema.links)


class Snapshots:
    def __init__(self, database):
        self.database, self._known = database, (None, None)

    async def read_mark(self):
        """A value that is cheap to read, and that differs after any change to a campaign."""

        def read(db):
            counts = [db.scalar(select(func.count()).select_from(table)) for table in _COUNTED]
            return counts, db.scalars(select(schema.uploads.c.id)).all()

        return await self.database.read(read)

    @asynccontextmanager
    async def rewinding(self):
        """Undoes whatever the bot writes meanwhile."""
        mark = await self.read_mark()
        rows = self._known[1] if self._known[0] == mark else await self.database.read(_read_rows)
        self._known = mark, rows
        yield
        if await self.read_mark() != mark:
            await self.database.write(lambda db: _restore(db, rows))
        self._known = mark, rows


def _read_rows(db):
    return {
        table: {
            tuple(row._mapping[column] for column in table.primary_key): row
            for row in db.execute(table.select())
        }
        for table in _TABLES
    }


def _restore(db, wanted):
    for table, rows in _read_rows(db).items():
        for key in rows.keys() - wanted[table].keys():
            db.execute(table.delete().where(tuple_(*table.primary_key) == key))
        for key, row in wanted[table].items():
            if key not in rows:
                db.execute(table.insert(), row._asdict())
            elif rows[key] != row:
                db.execute(table.update().where(tuple_(*table.primary_key) == key), row._asdict())

"""Copying every row between a SQLite file and PostgreSQL, either way, at the same revision."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, MetaData, Table, delete, insert, inspect, select, text, tuple_

from bot.storage import counters

_BATCH = 500


def copy_all(source: Connection, target: Connection) -> None:
    """Copies every row of the source database, in place of what the target holds."""
    # The tables are read from the databases, since a backup before a migration predates schema.py.
    file = source if source.dialect.name == "sqlite" else target
    found = MetaData()
    found.reflect(
        target, only=[name for name in inspect(file).get_table_names() if name != "alembic_version"]
    )
    for table in reversed(found.sorted_tables):
        target.execute(delete(table))
    for table in found.sorted_tables:
        for rows in _read_batches(source, table):
            target.execute(insert(table), rows)
    counters.set_last_campaign(target, counters.read_last_campaign(source))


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

"""An empty database for each test: a SQLite file, or one on the server that TEST_POSTGRES_URL names."""

import asyncio
import os
import shutil
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import asyncpg
import pytest
from sqlalchemy import make_url

POSTGRES_URL = os.environ.get("TEST_POSTGRES_URL")

sqlite_only, postgres_only = pytest.mark.sqlite_only, pytest.mark.postgres_only


def pytest_collection_modifyitems(config, items):
    """Each database's own tests belong to its own run: `make test` or `make test-postgres`."""
    other = (sqlite_only if POSTGRES_URL else postgres_only).name
    config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker(other)])
    items[:] = [item for item in items if not item.get_closest_marker(other)]


def on_server(statement):
    async def execute():
        connection = await asyncpg.connect(POSTGRES_URL)
        try:
            await connection.execute(statement)
        finally:
            await connection.close()

    # In a thread of its own, so that it works whether or not a test's loop is running.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, execute()).result()


@contextmanager
def fresh_database(folder):
    if not POSTGRES_URL:
        yield f"sqlite:///{folder / 'tagscene.db'}"
        return
    name = f"test_{uuid.uuid4().hex}"
    on_server(f"CREATE DATABASE {name}")
    try:
        yield make_url(POSTGRES_URL).set(database=name).render_as_string(hide_password=False)
    finally:
        on_server(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def database_url(tmp_path):
    with fresh_database(tmp_path) as url:
        yield url


async def copy_migrated(url, folder):
    """Puts an empty, migrated SQLite database at the address, since migrating one for each test is slow."""
    from bot.storage.admin.migrating import migrate

    if not POSTGRES_URL:
        template = folder / "migrated.db"
        if not template.exists():
            await migrate(f"sqlite:///{template}")
        shutil.copy(template, make_url(url).database)

import gc

import pytest

from tests.support.databases import copy_migrated, database_url, pytest_collection_modifyitems  # noqa: F401

# The tests make little lasting garbage, so Python need not search for it as often as it does by default.
gc.set_threshold(50_000, 20, 50)


@pytest.fixture
async def table(database_url, tmp_path_factory):  # noqa: F811
    """The real bot on a server with no campaign yet. `tests.support.table` is the manual."""
    # Imported here, so that a run of the engine's tests alone never loads Discord.
    from tests.support.table import open_table

    await copy_migrated(database_url, tmp_path_factory.getbasetemp())
    async with open_table(database_url) as opened:
        yield opened


@pytest.fixture
async def playing(table):
    """The same table after `begin()`: a campaign, and a Lead for each of the four players."""
    await table.begin()
    return table

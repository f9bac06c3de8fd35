import gc

import pytest

from tests.support.databases import copy_migrated, database_url, pytest_collection_modifyitems  # noqa: F401

# The tests make little lasting garbage, so Python need not search for it as often as it does by default.
gc.set_threshold(50_000, 20, 50)


@pytest.fixture(autouse=True, scope="session")
def _no_user_folder(tmp_path_factory):
    """Keeps every test, and what it starts, from the settings that the developer saved with setup."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            patch.setenv(name, str(tmp_path_factory.getbasetemp() / "home"))
        yield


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

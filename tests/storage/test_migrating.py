import os
import shutil
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect

import migrations
from bot.storage import schema
from bot.storage.address import parse_url
from bot.storage.admin import revisions
from bot.storage.admin.backups import back_up
from bot.storage.admin.health import Health, examine
from bot.storage.admin.migrating import Migrated, migrate
from bot.storage.admin.restoring import restore
from bot.storage.faults import Unusable, WrongSchema
from tests.storage.play import opened, outsider, sqlite_url
from tests.support.databases import sqlite_only

# On SQLite this rebuilds the table that all the others hang from.
ADD_A_COLUMN = """
    how = "always" if op.get_bind().dialect.name == "sqlite" else "auto"
    with op.batch_alter_table("campaigns", recreate=how, table_kwargs={"sqlite_autoincrement": True}) as t:
        t.add_column(sa.Column("motto", sa.Text))
"""


@pytest.fixture
def next_version(tmp_path, monkeypatch):
    """Call it with an upgrade's body, and the code has one more revision."""

    def release(body=ADD_A_COLUMN):
        scripts = shutil.copytree(Path(migrations.__file__).parent, tmp_path / "scripts")
        (scripts / "versions" / "next.py").write_text(
            "import sqlalchemy as sa\nfrom alembic import op\n"
            f"revision, down_revision = 'next', {revisions.get_latest()!r}\ndef upgrade():{body}"
        )
        monkeypatch.setattr(revisions, "SCRIPTS", str(scripts))

    return release


def described(db):
    """All that the database says of its tables, with the checks and partial indexes that Alembic skips."""
    inspector = inspect(db)
    parts = ["columns", "pk_constraint", "foreign_keys", "check_constraints", "unique_constraints", "indexes"]
    found = {
        (table, part): getattr(inspector, f"get_{part}")(table)
        for table in inspector.get_table_names()
        for part in parts
    }
    for (table, part), items in found.items():
        if part == "indexes":
            found[table, part] = [
                {**index, "dialect_options": {k: str(v) for k, v in index.get("dialect_options", {}).items()}}
                for index in items
            ]
    return {key: repr(value) for key, value in found.items()}


async def test_the_migrations_give_exactly_the_schema(empty):
    def compare(db):
        assert compare_metadata(MigrationContext.configure(db), schema.metadata) == []
        migrated = described(db)
        schema.metadata.drop_all(db)
        schema.metadata.create_all(db)
        assert migrated == described(db)

    await empty.database.write(compare)


async def test_a_new_or_current_database_needs_no_backup(database_url, tmp_path):
    latest = revisions.get_latest()
    assert await migrate(database_url) == Migrated(None, latest)
    assert await migrate(database_url) == Migrated(latest, latest)
    assert not (tmp_path / "backups").exists()


async def test_an_upgrade_keeps_every_row_and_backs_up_first(play, database_url, next_version, monkeypatch):
    await play.ask_for_a_draw()
    rows, today = await play.rows(), revisions.get_latest()
    await play.database.close()
    next_version()
    assert await examine(parse_url(database_url)) == Health(today)
    migrated = await migrate(database_url)
    assert (migrated.before, migrated.after) == (today, "next")
    assert await play.rows() == rows
    await play.sql("UPDATE campaigns SET motto = 'Up and away'")
    monkeypatch.setattr(revisions, "SCRIPTS", "migrations:.")
    async with opened(sqlite_url(migrated.backup)) as earlier:
        assert await earlier.rows() == rows


async def test_an_upgrade_that_fails_changes_nothing_and_leaves_one_backup(
    play, database_url, next_version, tmp_path
):
    before = await play.rows(), await play.read(described)
    next_version(f"{ADD_A_COLUMN}    op.execute('DELETE FROM leads')\n    1 / 0")
    for _ in range(3):
        with pytest.raises(WrongSchema, match=r"left as it was \(division by zero\)"):
            await migrate(database_url)
    [backup] = (tmp_path / "backups").iterdir()
    assert backup.name == "tagscene-failed-before-next.db"
    assert (await play.rows(), await play.read(described)) == before


@sqlite_only
async def test_an_upgrade_that_would_orphan_rows_is_rolled_back(play, database_url, next_version):
    next_version(" op.execute('DELETE FROM campaigns')")
    with pytest.raises(Unusable, match="rolled back"):
        await migrate(database_url)
    assert await play.plot() == 3


async def test_no_upgrade_runs_without_its_backup(play, database_url, next_version, tmp_path):
    today = revisions.get_latest()
    next_version()
    (tmp_path / "backups").write_text("A file, where the folder should go.")
    with pytest.raises(Unusable, match="No backup can be written"):
        await migrate(database_url)
    assert await play.read(revisions.read_current) == today


async def test_an_older_backup_is_upgraded_as_it_is_restored(play, database_url, next_version):
    url = parse_url(database_url)
    backup = await back_up(url)
    await play.give()
    await play.database.close()
    next_version()
    await restore(url, backup)
    assert (await play.plot(), await play.read(revisions.read_current)) == (3, "next")


async def test_a_database_from_a_newer_version_is_refused_and_left_alone(play, database_url):
    await play.sql("UPDATE alembic_version SET version_num = '9999'")
    rows = await play.rows()
    with pytest.raises(Unusable, match=r"newer version of Tagscene \(schema 9999"):
        await migrate(database_url)
    assert await play.rows() == rows


@sqlite_only
async def test_a_current_database_starts_while_someone_else_is_writing(play, database_url):
    with outsider(database_url) as other:
        other.execute("BEGIN IMMEDIATE")
        assert (await migrate(f"{database_url}?timeout=0")).before == revisions.get_latest()


async def test_an_upgrade_clears_what_killed_backups_left(play, database_url, next_version, tmp_path):
    await play.database.close()
    folder = tmp_path / "backups"
    folder.mkdir()
    killed, in_hand = "tagscene-1-before-next.db.abc.partial", "tagscene-3.db.abc.partial"
    old = ("tagscene-2.db.abc.partial", "tagscene-2.db", "film.mp4.abc.partial")
    for name in (killed, f"{killed}-journal", in_hand, *old):
        (folder / name).write_text("half")
    for name in old:
        os.utime(folder / name, (0, 0))
    next_version()
    migrated = await migrate(database_url)
    assert {each.name for each in folder.iterdir()} == {migrated.backup.name, in_hand, *old[1:]}

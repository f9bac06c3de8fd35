import asyncio
import sqlite3

import pytest
from sqlalchemy import event, make_url
from sqlalchemy.exc import DBAPIError
from sqlalchemy.util import await_only

from bot.storage import schema, uploads
from bot.storage.admin.migrating import migrate
from bot.storage.database import Unavailable, open_database
from bot.storage.faults import Unusable
from tests.storage.play import Play, opened, outsider
from tests.support.databases import on_server, postgres_only, sqlite_only


async def refused(step, cause, *, maybe_saved=False):
    with pytest.raises(Unavailable) as raised:
        await step
    assert (str(raised.value), raised.value.maybe_saved) == (cause, maybe_saved)
    return raised.value


def cut_connections(url):
    name = make_url(url).database
    on_server(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'")


async def test_a_mistake_in_the_code_is_not_blamed_on_the_database(empty):
    with pytest.raises(DBAPIError, match="nowhere"):
        await empty.sql("SELECT * FROM nowhere")


@sqlite_only
async def test_writers_queued_behind_a_locked_file_share_one_wait(play, database_url):
    async with opened(f"{database_url}?timeout=0.05") as hasty:
        with outsider(database_url) as other:
            other.execute("BEGIN IMMEDIATE")
            errors = await asyncio.gather(*(refused(hasty.give(), "is busy") for _ in range(30)))
            assert await hasty.plot() == 3
        assert len({error.__cause__ for error in errors}) == 1
        await hasty.give()
    assert await play.plot() == 4


@sqlite_only
async def test_a_full_database_says_so_and_recovers(play):
    before = await play.rows()
    await play.sql("PRAGMA max_page_count = 1")
    await refused(play.write(uploads.keep, play.ticket(), bytes(100_000)), "is full")
    assert await play.rows() == before
    await play.give()
    assert await play.plot() == 4


@sqlite_only
async def test_a_connection_that_has_turned_read_only_is_replaced(play):
    await play.sql("PRAGMA query_only = ON")
    await refused(play.give(), "is read-only")
    await play.give()
    assert await play.plot() == 4


@sqlite_only
@pytest.mark.parametrize(
    ("code", "cause", "maybe_saved"),
    [(sqlite3.SQLITE_IOERR_FSYNC, "has a disk fault", True), (sqlite3.SQLITE_FULL, "is full", False)],
)
async def test_a_failed_commit_says_whether_it_may_have_landed(play, code, cause, maybe_saved):
    def fail(_db):
        error = sqlite3.OperationalError("the disk failed")
        error.sqlite_errorcode = code
        raise error

    def work(db):
        db.execute(schema.leads.update().values(plot=9))
        event.listen(db, "commit", fail)

    await refused(play.database.write(work), cause, maybe_saved=maybe_saved)
    await play.give()
    assert await play.plot() == 4


@sqlite_only
async def test_a_file_that_is_no_database_is_called_damaged(database_url, tmp_path):
    (tmp_path / "tagscene.db").write_text("Dear diary, " * 100)
    await refused(Play(open_database(database_url)).campaign(), "is damaged")
    with pytest.raises(Unusable, match=r"tagscene\.db is damaged"):
        await migrate(database_url)


@postgres_only
async def test_a_campaign_locked_by_someone_else_is_busy(play, database_url):
    async with opened(f"{database_url}?lock_timeout=50") as hasty:

        def hold(db):
            db.execute(schema.campaigns.select().with_for_update())
            await_only(refused(hasty.give(), "is busy"))

        await play.database.write(hold)
        await hasty.give()
    assert await play.plot() == 4


@postgres_only
async def test_a_lost_connection_costs_one_command(play, database_url):
    await asyncio.gather(play.give(), play.give(), play.plot(), play.plot())
    cut_connections(database_url)
    await refused(play.give(), "cannot be reached")
    await asyncio.gather(play.give(), play.give(), play.plot(), play.plot())
    assert await play.plot() == 7


@postgres_only
async def test_a_connection_lost_at_the_commit_may_have_saved(play, database_url):
    def work(db):
        db.execute(schema.leads.update().values(plot=9))
        cut_connections(database_url)

    await refused(play.database.write(work), "cannot be reached", maybe_saved=True)


@postgres_only
async def test_a_read_only_server_says_so_and_recovers(play, database_url):
    setting = f"ALTER DATABASE {make_url(database_url).database} SET default_transaction_read_only"
    on_server(f"{setting} = on")
    await play.database.close()
    await refused(play.give(), "is read-only")
    on_server(f"{setting} = off")
    await play.give()
    assert await play.plot() == 4


@postgres_only
@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"password": "not-the-password"}, "refuses the bot's login"),
        ({"database": "nowhere"}, "does not exist"),
        ({"query": {"sslmode": "require"}}, "cannot be reached"),
        ({"query": {"sslmode": "please"}}, "sslmode"),
        ({"query": {"colour": "blue"}}, "colour"),
    ],
)
async def test_a_wrong_address_is_one_line_without_the_password(database_url, wrong, cause):
    url = make_url(database_url).set(**wrong)
    with pytest.raises(Unusable, match=cause) as raised:
        await migrate(url)
    assert url.password not in str(raised.value) and "\n" not in str(raised.value)

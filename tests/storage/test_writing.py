import asyncio
from dataclasses import replace

import pytest
from sqlalchemy import event
from sqlalchemy.exc import IntegrityError
from sqlalchemy.util import await_only

from bot.storage import ledger, schema, state
from bot.storage.channel_links import DiscordPlace, NoCampaign
from bot.storage.ledger import Repeated
from bot.storage.store import create_campaign
from engine.actions.campaign import campaigns
from engine.actions.play import plot
from engine.actions.sheets import leads
from engine.core.refusal import Refusal
from tests.storage.play import ANN, CHANNEL, GM, GUILD, HERE, opened, worded
from tests.support.databases import sqlite_only


async def outcomes(*steps):
    """The names of what each step raised, or NoneType, sorted."""
    return sorted(type(each).__name__ for each in await asyncio.gather(*steps, return_exceptions=True))


async def test_what_a_rule_returns_is_what_is_loaded_after_a_restart(play, database_url):
    await play.ask_for_a_draw()
    written = await play.store.write(play.ticket(), lambda c: plot.give_plot(c, GM, "Mara", 2), worded())
    async with opened(database_url) as later:
        assert await later.campaign() == written.outcome.campaign


async def test_a_hundred_writes_at_once_all_land(play):
    await asyncio.gather(*(play.give() for _ in range(100)))
    assert await play.plot() == 103
    assert [entry.number for entry in await play.entries()] == list(range(1, 104))


async def test_points_raced_for_are_spent_once(play):
    spending = (play.do(plot.spend_plot, "Mara", 1) for _ in range(10))
    assert await outcomes(*spending) == ["PlotMoved"] * 3 + ["Refusal"] * 7
    assert await play.plot() == 0


async def test_a_failure_after_saving_rolls_everything_back(play, monkeypatch):
    before = await play.rows()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(ledger, "append", lambda *_: 1 / 0)
        await play.give()
    assert await play.rows() == before
    await play.give()
    assert await play.plot() == 4


async def test_a_cancelled_write_leaves_the_database_free(play):
    cancelled = asyncio.create_task(play.write(lambda db: db.execute(schema.leads.update().values(wild=9))))
    await asyncio.sleep(0)
    cancelled.cancel()
    await play.give()
    # On PostgreSQL writes run side by side, so the cancelled one may still be giving up its connection.
    await asyncio.wait([cancelled], timeout=20)
    assert cancelled.cancelled() and await play.plot() == 4


async def test_writes_that_wait_together_each_fail_alone(play):
    def fail_after_writing(db):
        db.execute(schema.leads.update().values(plot=99))
        raise ZeroDivisionError

    steps = [play.give(), play.write(fail_after_writing), play.give(), play.do(plot.spend_plot, "Mara", 50)]
    assert await outcomes(*steps) == ["NoneType", "NoneType", "Refusal", "ZeroDivisionError"]
    assert await play.plot() == 5


@pytest.mark.parametrize("others", [0, 2])
async def test_work_that_runs_off_an_iterator_fails_alone_and_stops_nothing(play, others):
    def run_off(_db):
        return next(iter(()))

    steps = [play.write(run_off), play.store.read(run_off), *(play.give() for _ in range(others))]
    assert await asyncio.wait_for(outcomes(*steps), 20) == ["NoneType"] * others + ["RuntimeError"] * 2
    await play.give()
    assert await play.plot() == 4 + others


async def test_an_interaction_delivered_five_times_at_once_is_applied_once(play):
    assert await outcomes(*(play.give(interaction=7) for _ in range(5))) == ["NoneType"] + ["Repeated"] * 4
    assert await play.plot() == 4


async def test_a_repeated_start_makes_no_second_campaign(empty):
    ticket = empty.ticket()
    await empty.store.run(
        create_campaign, ticket, lambda server: campaigns.start_campaign(server, GM, "One"), worded()
    )
    with pytest.raises(Repeated):
        await empty.store.run(
            create_campaign, ticket, lambda server: campaigns.start_campaign(server, GM, "Two"), worded()
        )


async def test_two_starts_of_one_name_at_once_make_one_campaign(empty):
    assert await outcomes(empty.start(), empty.start()) == ["Campaign", "Refusal"]


async def test_a_deleted_campaign_leaves_no_row_and_its_id_is_never_reused(play):
    await play.roll()
    await play.ask_for_a_draw()
    old = (await play.campaign()).id
    await play.delete()
    assert not any((await play.rows()).values())
    assert (await play.start()).id > old
    with pytest.raises(NoCampaign, match="deleted"):
        await play.at(replace(HERE, campaign=old)).campaign()


async def test_the_id_of_an_undone_lead_is_never_reused(play):
    first = await play.do(leads.create, "Iris")
    await play.undo()
    assert (await play.do(leads.create, "Iris")).id > first.id


async def test_exactly_the_last_fifty_changes_can_be_undone(play):
    for _ in range(53):
        await play.give()
    for _ in range(50):
        await play.undo()
    with pytest.raises(Refusal, match="nothing to undo"):
        await play.undo()
    assert await play.plot() == 3 + 53 - 50
    assert sum(entry.undone for entry in await play.entries()) == 50


async def test_undo_data_does_not_pile_up(play):
    await asyncio.gather(*(play.give() for _ in range(77)))
    assert sum(row.undo is not None for row in (await play.rows())["ledger"]) == 50


@pytest.mark.parametrize(
    ("table", "column"),
    [
        ("leads", "plot"),
        ("leads", "wild"),
        ("leads", "heart"),
        ("campaigns", "pool_wild"),
        ("campaigns", "pool_heart"),
    ],
)
async def test_the_database_itself_refuses_negative_points(play, table, column):
    with pytest.raises(IntegrityError, match="not_negative"):
        await play.sql(f"UPDATE {table} SET {column} = -1")


async def test_a_field_that_this_version_does_not_know_is_never_dropped_quietly(play):
    await play.sql("""UPDATE leads SET doc = '{"destiny":1,' || substr(doc, 2)""")
    with pytest.raises(ValueError, match="destiny"):
        await play.give()


async def test_a_roll_is_loaded_only_when_asked_for(play):
    roll = await play.roll()
    assert (await play.campaign()).rolls == ()
    assert (await play.campaign(roll.id)).rolls == (roll,)
    assert await play.read(ledger.count_faces, (await play.campaign()).id, ANN.id) == {(4, 3): 2}


async def test_a_thread_follows_its_parent_and_a_parent_its_server(play):
    await play.at(DiscordPlace(GUILD, CHANNEL + 1)).start("Side Story")
    places = [
        DiscordPlace(GUILD, 5, CHANNEL + 1),
        DiscordPlace(GUILD, CHANNEL + 1),
        DiscordPlace(GUILD, 5, CHANNEL),
    ]
    names = [(await play.at(place).campaign()).name for place in places]
    assert names == ["Side Story", "Side Story", "Harvest Moon"]


async def test_another_server_cannot_reach_a_campaign_even_by_its_id(play):
    with pytest.raises(NoCampaign):
        await play.at(DiscordPlace(GUILD + 1, CHANNEL, campaign=(await play.campaign()).id)).give()


async def test_a_reader_neither_waits_for_a_writer_nor_sees_half_its_work(play):
    def read_midway(db):
        db.execute(schema.leads.update().values(plot=9))
        return await_only(play.plot())

    assert await play.database.write(read_midway) == 3
    assert await play.plot() == 9


async def test_a_change_to_one_lead_saves_that_row_alone(play):
    statements = []

    def work(db):
        before = state.load(db, HERE, lock=True).campaign
        event.listen(db, "before_cursor_execute", lambda _db, _cursor, sql, *_: statements.append(sql))
        state.save(db, before, plot.give_plot(before, GM, "Mara", 1).campaign)

    await play.database.write(work)
    assert [sql.split()[:2] for sql in statements] == [["UPDATE", "leads"]]


@sqlite_only
async def test_sqlite_waits_for_the_disk_at_each_commit(empty):
    def settings(db):
        return [db.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("journal_mode", "synchronous")]

    assert await empty.database.write(settings) == ["wal", 2]

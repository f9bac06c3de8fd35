import asyncio

import pytest

from bot.storage import uploads
from bot.storage.address import parse_url
from bot.storage.admin import backups
from bot.storage.admin.backups import back_up
from bot.storage.admin.restoring import Restored, restore
from bot.storage.channel_links import DiscordPlace
from bot.storage.faults import Unusable
from tests.storage.play import CHANNEL, GUILD, opened, outsider, sqlite_url
from tests.support.databases import sqlite_only


@pytest.fixture
def url(database_url):
    return parse_url(database_url)


async def fill(play):
    """Puts a row in most tables, and returns the id of a later campaign that has been deleted."""
    await play.roll()
    await play.ask_for_a_draw()
    await play.write(uploads.keep, play.ticket(), bytes(range(256)))
    elsewhere = play.at(DiscordPlace(GUILD + 1, CHANNEL))
    deleted = await elsewhere.start()
    await elsewhere.delete()
    return deleted.id


def but_for_counters(rows):
    return {**rows, "campaigns": [{**row._mapping, "next_id": None} for row in rows["campaigns"]]}


async def rows_in(backup):
    async with opened(sqlite_url(backup)) as copy:
        return await copy.rows()


async def test_restore_gives_back_what_was_backed_up_and_keeps_what_it_replaced(play, url, monkeypatch):
    monkeypatch.setattr(backups, "_BATCH", 2)
    await fill(play)
    then, backup = await play.rows(), await back_up(url)
    await play.give()
    now, as_written = await play.rows(), backup.read_bytes()
    await play.database.close()
    restored = await restore(url, backup)
    assert (but_for_counters(await play.rows()), restored.campaigns) == (but_for_counters(then), 1)
    assert await rows_in(restored.kept) == now
    assert backup.read_bytes() == as_written


async def test_a_sqlite_database_moves_to_an_empty_one_and_plays_on(url, database_url, tmp_path):
    old = sqlite_url(tmp_path / "old.db")
    async with opened(old) as play:
        deleted = await fill(await play.begin())
        await play.give()
        rows = await play.rows()
    assert await restore(url, await back_up(parse_url(old))) == Restored(1, None)
    async with opened(database_url) as moved:
        assert but_for_counters(await moved.rows()) == but_for_counters(rows)
        await moved.undo()
        assert await moved.plot() == 3
        assert (await moved.at(DiscordPlace(GUILD + 2, CHANNEL)).start()).id > deleted


async def ids_given_out(play, guild):
    """The id of the next thing in the campaign, and of the next campaign."""
    item = (await play.campaign()).next_id
    await play.roll()
    return item, (await play.at(DiscordPlace(guild, CHANNEL)).start()).id


async def test_no_id_is_given_out_twice_however_often_a_backup_is_restored(play, url):
    backup, given = await back_up(url), [await ids_given_out(play, GUILD + 1)]
    for _ in range(2):
        await play.database.close()
        await restore(url, backup)
        given.append(await ids_given_out(play, GUILD + 1))
    assert [len(set(ids)) for ids in zip(*given, strict=True)] == [3, 3]


async def test_ids_from_a_database_that_was_lost_are_not_given_out_again(url, database_url, tmp_path):
    lost = sqlite_url(tmp_path / "lost.db")
    async with opened(lost) as play:
        await play.begin()
        backup = await back_up(parse_url(lost))
        item, campaign = await ids_given_out(play, GUILD + 1)
    await restore(url, backup)
    async with opened(database_url) as play:
        later_item, later_campaign = await ids_given_out(play, GUILD + 1)
    assert later_item > item and later_campaign > campaign


async def test_a_backup_remembers_the_ids_of_deleted_campaigns(play, url):
    deleted = await fill(play)
    async with opened(sqlite_url(await back_up(url))) as copy:
        assert (await copy.at(DiscordPlace(GUILD + 2, CHANNEL)).start()).id > deleted


async def test_a_backup_made_during_play_is_of_one_moment(play, url):
    # One gift comes first, since the backup may take its moment before any that runs beside it.
    await play.give()
    backing_up, given = asyncio.create_task(back_up(url)), 1
    while not backing_up.done():
        await play.give()
        given += 1
    async with opened(sqlite_url(backing_up.result())) as copy:
        assert 3 < await copy.plot() == len(await copy.entries()) <= 3 + given


async def test_a_backup_is_one_private_file_and_never_overwrites(play, url, tmp_path):
    made = [await back_up(url), await back_up(url, tmp_path / "backups")]
    assert sorted((tmp_path / "backups").iterdir()) == sorted(made)
    assert {file.stat().st_mode & 0o777 for file in made} == {0o600}
    with pytest.raises(Unusable, match="never overwrites"):
        await back_up(url, made[0])


async def test_backing_up_nothing_is_refused_and_creates_nothing(url, tmp_path):
    with pytest.raises(Unusable, match="no Tagscene database"):
        await back_up(url)
    assert list(tmp_path.iterdir()) == []


async def test_restore_refuses_a_database_in_use(play, url):
    backup = await back_up(url)
    await play.give()
    with pytest.raises(Unusable, match="in use"):
        await restore(url, backup)
    await play.give()
    assert await play.plot() == 5


def edited(statement):
    def edit(backup):
        with outsider(sqlite_url(backup)) as other:
            other.execute(statement)

    return edit


def rewritten(change):
    return lambda backup: backup.write_bytes(change(backup.read_bytes()))


HARMS = [
    (lambda backup: backup.unlink(), "there is no file"),
    (rewritten(lambda data: b""), "not a Tagscene backup"),
    (rewritten(lambda data: b'{"format": "tagscene-campaign"}' * 9), "not a Tagscene backup"),
    (rewritten(lambda data: data[: len(data) // 2]), "is damaged"),
    (rewritten(lambda data: data[:12288] + bytes(4096) + data[16384:]), "is damaged"),
    (rewritten(lambda data: data.replace(b'"traits":', b'"traits"?')), "cannot be read"),
    (edited("DELETE FROM campaigns"), "has lost its campaign"),
    (edited("DROP TABLE posted_messages"), "lacks the table posted_messages"),
    (edited("UPDATE alembic_version SET version_num = '9999'"), "newer version"),
]


@pytest.mark.parametrize(("harm", "cause"), HARMS)
async def test_restore_refuses_a_file_that_is_not_a_sound_backup(play, url, harm, cause):
    backup = await back_up(url)
    await play.give()
    await play.database.close()
    harm(backup)
    with pytest.raises(Unusable, match=f"Nothing was restored.*{cause}"):
        await restore(url, backup)
    assert await play.plot() == 4


@sqlite_only
@pytest.mark.parametrize("spared", [0, 8192], ids=["header", "pages"])
async def test_a_damaged_database_is_restored_and_kept_byte_for_byte(play, url, tmp_path, spared):
    backup, file = await back_up(url), tmp_path / "tagscene.db"
    await play.database.close()
    damaged = file.read_bytes()[:spared].ljust(file.stat().st_size, b"?")
    file.write_bytes(damaged)
    assert (await restore(url, backup)).kept.read_bytes() == damaged
    assert await play.plot() == 3


@sqlite_only
async def test_a_backup_goes_back_over_a_database_from_a_newer_version(play, url):
    backup = await back_up(url)
    await play.sql("UPDATE alembic_version SET version_num = '9999'")
    await play.database.close()
    with outsider(sqlite_url((await restore(url, backup)).kept)) as kept:
        assert kept.execute("SELECT * FROM alembic_version").fetchall() == [("9999",)]
    await back_up(url)

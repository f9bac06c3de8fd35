"""What `tagscene run` does for its host, unasked."""

import sqlite3
import stat
from contextlib import closing

import pytest

from tests.support.standin_group import Group


def list_backups(bot):
    return sorted((bot.folder / "backups").glob("*.db"))


def list_modes(bot):
    return [stat.S_IMODE(each.stat().st_mode) for each in bot.folder.glob("tagscene.db*")]


async def test_it_backs_up_at_start_and_again_when_that_is_a_day_old(bot, group):
    await bot.logs("Backed up")
    [first] = list_backups(bot)
    (bot.folder / "bot.log").write_text("")
    old = first.rename(first.with_name("tagscene-20200101-000000-auto.db"))
    await bot.logs("Backed up")
    kept, second = list_backups(bot)
    with closing(sqlite3.connect(second)) as copy:
        assert kept == old and copy.execute("SELECT count(*) FROM leads").fetchone() == (4,)


async def test_backups_can_be_turned_off(standin, bot):
    bot.environment["BACKUPS"] = "off"
    await bot.start()
    await bot.logs("is ready")
    await Group(standin).begin()
    assert not (bot.folder / "backups").exists()


async def test_a_failed_backup_is_logged_and_tried_again_and_play_goes_on(standin, bot):
    (in_the_way := bot.folder / "backups").touch()
    group = Group(standin)
    await bot.start()
    await bot.logs("No backup was made")
    await group.begin()
    in_the_way.unlink()
    await bot.logs("Backed up")


async def test_only_the_owner_can_read_the_database_new_or_old(standin, bot, group):
    assert list_modes(bot) == [0o600] * 3
    await bot.kill()
    for file in bot.folder.glob("tagscene.db*"):
        file.chmod(0o664)
    await bot.start()
    await group.gift().send().answer()
    assert list_modes(bot) == [0o600] * 3 and bot.plot_points() == 13


async def test_with_no_network_it_waits_and_then_plays(standin, bot):
    group = Group(standin)
    await standin.site.stop()
    bot.launch()
    await bot.logs("Discord cannot be reached")
    await standin.listen()
    await bot.logs("is ready")
    await group.begin()
    assert "Traceback" not in bot.log and "Unclosed" not in bot.log


@pytest.mark.parametrize("path", ["/users/@me", "/applications/*/commands", "/gateway/bot"])
async def test_an_outage_at_any_step_of_the_start_is_waited_out(standin, bot, path):
    outage = standin.fail("GET", path, 503, times=4)
    await bot.start()
    assert outage.hits == 4 and "Trying again" in bot.log and "Unclosed" not in bot.log


async def test_it_can_be_stopped_while_it_waits(standin, bot):
    await standin.site.stop()
    bot.launch()
    await bot.logs("Trying again")
    bot.terminate()
    assert await bot.exit_code() == 0 and "Traceback" not in bot.log


@pytest.mark.parametrize("shards", ["1", "auto"])
async def test_with_few_logins_left_it_waits_for_more(standin, bot, shards):
    bot.environment["SHARD_COUNT"] = shards
    standin.logins.update(remaining=20, reset_after=3_590_000)
    bot.launch()
    await bot.logs("Only 20 of the day's 1000 logins to Discord are left, so the bot waits 60 minutes")
    await standin.until(lambda: bot.log.count("Only 20") > 2)
    assert standin.gateway.greetings == []
    standin.logins.update(remaining=21)
    await bot.logs("is ready")

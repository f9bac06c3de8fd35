"""Starting, stopping and being killed."""

import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.support.standin import TOKEN
from tests.support.standin_group import Group
from tests.support.standin_kills import kill_during_writes


async def test_a_bad_token_gets_one_clear_line_and_a_failing_exit(standin, bot):
    bot.environment["DISCORD_TOKEN"] = TOKEN.replace("standin", "mistake")
    bot.launch()
    assert await bot.exit_code() > 0
    assert "token" in bot.log.splitlines()[-1].lower()
    assert "Traceback" not in bot.log
    assert bot.environment["DISCORD_TOKEN"] not in bot.log
    assert standin.gateway.greetings == []


async def test_starting_on_the_first_releases_database_is_the_whole_upgrade(standin, bot):
    group = Group(standin)
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "format-1" / "database.sqlite", bot.database)
    with closing(sqlite3.connect(bot.database)) as old, old:
        old.execute("UPDATE campaigns SET guild_id = ?", (group.guild,))
        old.execute("UPDATE links SET guild_id = ?", (group.guild,))
    await bot.start()
    await bot.logs("is ready")
    assert "Mara Voss" in (await group.do(group.gm, "table")).text
    assert standin.backend.find_command("play", group.guild)
    [backup] = (bot.database.parent / "backups").glob("*-before-*.db")
    with closing(sqlite3.connect(backup)) as kept:
        assert kept.execute("SELECT version_num FROM alembic_version").fetchall() == [("0001",)]


async def test_the_fullest_log_holds_no_token(standin, bot):
    bot.environment["LOG_LEVEL"] = "DEBUG"
    group = Group(standin)
    await bot.start()
    started = await group.do(group.gm, "campaign start", name="Harvest")
    await bot.logs("/callback")
    assert TOKEN not in bot.log
    assert started.record.token not in bot.log


async def test_sigterm_finishes_the_commands_in_hand_and_takes_no_more(standin, bot, group):
    with bot.writes_held():
        gifts = [group.gift().send() for _ in range(20)]
        await standin.until(lambda: all(gift.acknowledged for gift in gifts))
        bot.terminate()
        await bot.logs("Stopping")
        assert "shutting down" in (await group.gift().send().answer()).text
    assert await bot.exit_code() == 0
    assert all(gift.announced for gift in gifts)
    assert bot.plot_points() == 32
    assert "Traceback" not in bot.log


async def test_kills_during_writes_lose_nothing_and_leave_nothing_half_done(bot, group):
    chance = random.Random(1)
    for _ in range(4):
        faults, _ = await kill_during_writes(group, bot, chance)
        assert faults == []


async def test_a_vote_that_passed_just_before_a_kill_is_still_announced(standin, bot, group):
    ballot = await group.draw(2)
    announcing = standin.hang("POST", "/channels/*/messages")
    group.agree(ballot, group.players[1:])
    await standin.until(lambda: announcing.hits)
    await bot.kill()
    announcing.released.set()
    assert (bot.wild_pool(), group.posts_after(ballot)) == (38, [])

    await bot.start()
    assert "Everyone agreed" in (await group.result(ballot)).content
    assert bot.wild_pool() == 38


async def test_a_draw_whose_ballot_a_kill_cut_off_can_still_be_voted_on(standin, bot, group):
    asking = standin.hang("POST", "/interactions/*/callback")
    group.command(group.players[0], "wildpool draw", points=2).send()
    await standin.until(lambda: asking.hits)
    await bot.kill()
    asking.released.set()

    await bot.start()
    await group.command(group.gm, "pending").send().answer()
    messages = standin.backend.messages[group.channel].values()
    [ballot] = await standin.until(lambda: [each for each in messages if len(each.reactions) == 2])
    group.agree(ballot, group.players[1:])
    await group.result(ballot)
    assert bot.wild_pool() == 38

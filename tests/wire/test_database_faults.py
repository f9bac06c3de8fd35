"""The database refuses to write."""

import sys
from contextlib import contextmanager

import pytest

from tests.support.standin_launcher import PRAGMA_FILE


@contextmanager
def pragma(bot, during, after):
    (bot.folder / PRAGMA_FILE).write_text(f"PRAGMA {during}")
    yield
    (bot.folder / PRAGMA_FILE).write_text(f"PRAGMA {after}")


@contextmanager
def locked(bot):
    with bot.writes_held(), pragma(bot, "busy_timeout=50", "busy_timeout=5000"):
        yield


def read_only(bot):
    return pragma(bot, "query_only=ON", "query_only=OFF")


@contextmanager
def full(bot):
    """The system refuses to let the write-ahead log grow, so the commit itself fails."""
    if sys.platform != "linux":
        pytest.skip("Only Linux can limit the file sizes of a running process")
    import resource

    size = bot.database.with_name(bot.database.name + "-wal").stat().st_size
    before = resource.prlimit(bot.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, (size, before[1]))
    yield
    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("trouble", [locked, read_only, full])
async def test_a_database_that_cannot_write_gets_an_honest_reply_and_recovers(standin, bot, group, trouble):
    with trouble(bot):
        refused = await group.gift().send().answer()
        await standin.until(lambda: refused.messages and all(each.is_ephemeral for each in refused.messages))
        assert "database" in refused.text
        assert "nothing was changed" in refused.text.lower()
        assert "holds 40 Wild" in (await group.command(group.gm, "wildpool status").send().answer()).text
    assert bot.plot_points() == 12
    assert (await group.gift().send().answer()).announced
    assert bot.plot_points() == 13


async def test_votes_that_could_not_be_stored_count_once_the_database_is_back(bot, group):
    ballot = await group.draw(2)
    with read_only(bot):
        group.agree(ballot, group.players[1:])
        await bot.logs("is read-only")
    await group.result(ballot)
    assert bot.wild_pool() == 38


async def test_autocomplete_does_not_wait_for_the_writer(bot, group):
    with bot.writes_held():
        gift = group.gift().send()
        typed = await group.command(group.gm, "sheet", lead="ma", typing="lead").send().answer()
        assert [choice["value"] for choice in typed.record.autocomplete_choices] == ["Mara"]
        assert gift.answered is None
    assert (await gift.answer()).announced

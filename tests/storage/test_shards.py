"""Two bots share a database and split two shards. They take turns here, so that each one's work is plain."""

import pytest

from bot.client import create_bot
from bot.storage import erasing
from bot.storage.channel_links import DiscordPlace
from tests.storage.play import CHANNEL, GUILD, NOW, Play
from tests.support.table import open_table


@pytest.fixture
async def split(database_url):
    """A table whose next bot runs `split.shard_ids`, with a server on each shard in `split.channels`."""
    shard_ids = [0, 1]

    def create(url, roll):
        return create_bot(url, roll=roll, shard_count=2, shard_ids=shard_ids)

    async with open_table(database_url, create) as table:
        # A server's shard follows from the millisecond in which it was made.
        await table.wait(milliseconds=1.5)
        channels = [table.channel, await table.new_server()]
        table.channels = {(channel.guild.id >> 22) % 2: channel for channel in channels}
        table.shard_ids = shard_ids
        yield table


async def ask_and_pin(table, channel):
    gm, ann, ben = (member.at(channel) for member in (table.gm, table.ann, table.ben))
    await gm.slash("campaign start", name="Harvest Moon")
    await ann.slash("lead create", name="Mara")
    await ben.slash("lead create", name="Theo")
    await gm.slash("wildpool open")
    board = await gm.slash("table", pin=True)
    return await ann.slash("wildpool draw", points=2), board


async def pools(table):
    return [(await table.campaign(table.channels[shard])).pool.wild for shard in (0, 1)]


async def test_each_bot_counts_ballots_and_redraws_boards_for_its_own_servers(split):
    ballots, boards = zip(*[await ask_and_pin(split, split.channels[shard]) for shard in (0, 1)], strict=True)
    async with split.offline():
        for ballot in ballots:
            await split.ben.react(ballot)
        split.shard_ids[:] = [1]
    waiting = boards[0].text
    await split.wait(minutes=1)
    assert await pools(split) == [20, 18]
    assert boards[0].text == waiting and "Wild Pool holds 18 Wild" in boards[1]

    split.shard_ids[:] = [0]
    await split.restart()
    await split.wait(minutes=1)
    assert await pools(split) == [18, 18]
    assert "Wild Pool holds 18 Wild" in boards[0]


async def test_each_bot_purges_its_own_servers_and_takes_no_other_for_gone(split):
    play, left = Play(split.store.database), [GUILD, GUILD + (1 << 22)]
    for channel in split.channels.values():
        await split.gm.at(channel).slash("campaign start", name="Harvest Moon")
    for guild in left:
        await play.at(DiscordPlace(guild, CHANNEL)).start()
        await play.write(erasing.mark_removed, guild, NOW)
    split.shard_ids[:] = [(left[0] >> 22) % 2]
    await split.restart()
    await split.wait(days=31)
    kept = {row.guild_id: row.removed_at for row in (await split.rows())["campaigns"]}
    assert kept == {**dict.fromkeys(split.servers), left[1]: NOW.timestamp()}

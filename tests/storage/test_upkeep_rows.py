"""What the bot's background work reads and deletes: messages, uploads, and traces of members and servers."""

from dataclasses import replace
from datetime import timedelta

import pytest

from bot.features.signature.views import ballots
from bot.storage import erasing, posted_messages, uploads
from bot.storage.channel_links import DiscordPlace, Shard
from bot.storage.store import forget_member
from engine.actions.play import contests, plot, rolling
from engine.actions.signature import requests
from engine.core.refusal import Refusal
from tests.storage.play import ANN, BEN, CHANNEL, GUILD, NOW, worded

ALL = Shard(0, 1)
BOT = 7


async def forget(play, member, *, erase_leads=False):
    tell = worded(f"<@{member.id}> left.")
    await play.store.run(forget_member, play.ticket(member), member.id, erase_leads, tell)


async def test_a_decided_request_keeps_its_result_until_that_is_told(play):
    draw = await play.ask_for_a_draw()
    [posted] = await play.read(posted_messages.list_requests, ALL)
    assert (posted.guild, posted.item, posted.message) == (GUILD, draw.id, None)
    await play.write(posted_messages.remember, replace(posted, message=CHANNEL + 9))
    await play.do(requests.withdraw, draw.id, by=ANN, word=ballots.render_count)
    [decided] = await play.read(posted_messages.list_untold, ALL)
    assert "withdrawn" in decided.result and (decided.asker, decided.message) == (ANN.id, CHANNEL + 9)
    await play.write(posted_messages.mark_told, *posted.key)
    assert await play.read(posted_messages.list_untold, ALL) == []


async def test_each_server_belongs_to_the_one_shard_that_discord_gives_it(empty):
    guilds = [GUILD + (n << 22) + n for n in range(4)]
    for guild in guilds:
        play = await empty.at(DiscordPlace(guild, CHANNEL)).begin()
        await play.ask_for_a_draw()
        campaign = (await play.campaign()).id
        await play.write(
            posted_messages.move_board,
            campaign,
            posted_messages.PostedMessage(guild, campaign, 0, CHANNEL, CHANNEL + 1),
        )
    for shard in range(3):
        ours = [guild for guild in guilds if (guild >> 22) % 3 == shard]
        for listing in (posted_messages.list_requests, posted_messages.list_boards):
            assert sorted(posted.guild for posted in await empty.read(listing, Shard(shard, 3))) == ours


async def test_a_server_is_purged_thirty_days_after_removing_the_bot(play, caplog):
    caplog.set_level("INFO", "bot")
    await play.write(erasing.take_attendance, ALL, BOT, {GUILD}, NOW)
    await play.write(erasing.take_attendance, ALL, BOT, set(), NOW)
    await play.write(erasing.take_attendance, ALL, BOT, set(), NOW + timedelta(days=20))
    due = NOW + timedelta(days=30)
    assert await play.write(erasing.purge, ALL, due - timedelta(seconds=1)) == due
    assert await play.plot() == 3
    assert await play.write(erasing.purge, ALL, due) is None
    assert not any((await play.rows()).values())
    assert caplog.messages == [
        f"The bot is not in server {GUILD}, whose campaigns will be deleted on {due.date()}",
        f"Deleting the expired campaigns of server {GUILD}",
    ]


async def test_only_the_account_that_was_in_a_server_can_have_left_it(play):
    async def start_as(bot, *present):
        await play.write(erasing.take_attendance, ALL, bot, present, NOW)
        return await play.write(erasing.purge, ALL, NOW)

    assert await start_as(BOT) is None
    await start_as(BOT, GUILD)
    assert await start_as(BOT + 1) is None
    await start_as(BOT + 1, GUILD)
    assert await start_as(BOT) is None
    assert await start_as(BOT + 1) == NOW + timedelta(days=30)


async def test_a_server_that_takes_the_bot_back_keeps_everything(play):
    await play.write(erasing.mark_removed, GUILD, NOW)
    await play.write(erasing.take_attendance, ALL, BOT, {GUILD}, NOW + timedelta(days=40))
    assert await play.write(erasing.purge, ALL, NOW + timedelta(days=4000)) is None
    assert await play.plot() == 3


async def test_a_shard_neither_marks_nor_purges_the_servers_of_another(play):
    other = Shard(((GUILD >> 22) + 1) % 2, 2)
    await play.write(erasing.mark_joined, BOT, GUILD)
    await play.write(erasing.take_attendance, other, BOT, set(), NOW)
    assert (await play.rows())["campaigns"][0].removed_at is None
    await play.write(erasing.mark_removed, GUILD, NOW)
    assert await play.write(erasing.purge, other, NOW + timedelta(days=40)) is None
    assert await play.plot() == 3


@pytest.mark.parametrize("erase_leads", [False, True])
async def test_a_forgotten_member_is_in_no_row(play, erase_leads):
    await play.roll()
    await play.do(
        contests.roll_in_contest,
        None,
        "Theo",
        rolling.RollRequest("love, duty"),
        None,
        lambda sides: 3,
        by=ANN,
    )
    await play.ask_for_a_draw()
    await play.give(word=worded(f"A point for <@{ANN.id}>."))
    assert len(await play.read(erasing.find_campaigns_with, ANN.id, None)) == 1
    await forget(play, ANN, erase_leads=erase_leads)
    cells = [str(cell) for rows in (await play.rows()).values() for row in rows for cell in row]
    assert not [cell for cell in cells if cell == ANN.id or f'"{ANN.id}"' in cell or f"@{ANN.id}" in cell]
    assert await play.read(erasing.find_campaigns_with, ANN.id, None) == []
    assert len(await play.read(erasing.find_campaigns_with, BEN.id, GUILD)) == 1
    assert await play.read(erasing.find_campaigns_with, BEN.id, GUILD + 1) == []


async def test_erasing_a_lead_erases_its_history_and_no_other(play):
    mara, _ = (lead.id for lead in (await play.campaign()).leads)
    await play.give(word=worded("About Mara.", mara))
    await play.do(plot.give_plot, "Theo", 1, word=worded("About Theo.", mara * 10 + 1))
    await forget(play, ANN, erase_leads=True)
    assert [entry.summary for entry in await play.entries()][3:5] == [erasing.ERASED, "About Theo."]


async def test_an_upload_is_its_senders_alone_and_is_used_once(play):
    ticket = play.ticket(ANN)
    await play.write(uploads.keep, ticket, b"\x00\xff sheet")
    with pytest.raises(Refusal):
        await play.read(uploads.fetch, play.ticket(BEN), ticket.interaction)
    with pytest.raises(Refusal, match="Giving 0"):
        await play.give(0, upload=ticket.interaction)
    assert await play.read(uploads.fetch, ticket, ticket.interaction) == b"\x00\xff sheet"
    await play.give(upload=ticket.interaction)
    with pytest.raises(Refusal, match="no longer have that file"):
        await play.give(upload=ticket.interaction)


async def test_a_member_has_one_upload_waiting_for_at_most_a_week(play):
    for data in (b"first", b"second"):
        await play.write(uploads.keep, play.ticket(ANN), data)
    assert await play.write(erasing.purge, ALL, NOW) == NOW + timedelta(days=7)
    assert [row.data for row in (await play.rows())["uploads"]] == [b"second"]
    await play.write(erasing.purge, ALL, NOW + timedelta(days=7))
    assert (await play.rows())["uploads"] == []

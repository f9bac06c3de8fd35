import asyncio

import discord

from bot.features.table.upkeep import DEBOUNCE
from bot.upkeep.scheduler import RETRY

PINS = "/channels/*/messages/pins/*"


def edits(reply):
    return [request for request in reply.requests if request.method == "PATCH"]


def boards(table, channel=None):
    return [message for message in table.said(channel) if "This board updates as you play" in message]


async def pinned(table, channel=None):
    await table.begin(leads=1)
    return (await table.gm.at(channel or table.channel).slash("table", pin=True)).message


async def a_moment(table):
    return await table.wait(seconds=DEBOUNCE + 1)


async def test_the_table_shows_growth_stress_points_pools_and_what_is_pending(table):
    await table.ann.refused("table", "/campaign start")
    await table.begin(leads=2)
    await table.gm.slash("wildpool open")
    await table.ann.slash("drive challenge", drive="Duty")
    await table.ann.slash("wildpool draw", points=2)
    shown = await table.outsider.slash("table")
    for phrase in (
        "Growth Pool: d10 d8 d8",
        "Angry d8",
        "Plot Points: 3",
        "Trouble: d6 d6",
        "Wild Pool holds 20 Wild",
    ):
        assert phrase in shown
    assert "Challenged: Duty" in shown and f"waiting for {table.ben.mention}" in shown
    assert shown.public and not shown.pings and not shown.message.pinned
    await table.outsider.refused("table", "Only a Player or a GM", pin=True)


async def test_a_burst_of_play_costs_the_board_one_edit_after_the_replies(table):
    board = await pinned(table)
    assert board.pinned and not edits(await a_moment(table))
    for _ in range(3):
        assert len((await table.ann.slash("plot spend", points=1)).requests) == 1
    assert "Plot Points: 3" in board
    assert len(edits(await a_moment(table))) == 1 and "Plot Points: 0" in board

    await table.ann.slash("roll", dice="d6")
    assert not edits(await a_moment(table))
    await table.ann.undo()
    await a_moment(table)
    assert "Plot Points: 1" in board


async def test_a_slow_edit_delays_no_reply_and_is_not_overtaken(table, monkeypatch):
    board = await pinned(table)
    await table.ann.slash("plot spend", points=1)
    edit, held = discord.PartialMessage.edit, []

    async def slow_once(message, **changes):
        if not held:
            held.append(message)
            await asyncio.sleep(60)
        return await edit(message, **changes)

    monkeypatch.setattr(discord.PartialMessage, "edit", slow_once)
    await a_moment(table)
    assert held and "has 1 left" in await table.ann.slash("plot spend", points=1)
    await a_moment(table)
    await table.wait(seconds=70)
    assert "Plot Points: 1" in board


async def test_the_board_follows_a_vote_that_reactions_decide(table):
    await table.begin(leads=2)
    await table.gm.slash("wildpool open")
    ballot = await table.ann.slash("wildpool draw", points=2)
    board = await table.ann.slash("table", pin=True)
    await a_moment(table)
    assert "Pending" in board
    await table.ben.react(ballot)
    await a_moment(table)
    assert "Wild Pool holds 18 Wild" in board and "Bonus ready: +2" in board and "Pending" not in board


async def test_the_board_outlives_restarts_outages_and_being_deleted(table):
    board = await pinned(table)
    await table.ann.slash("plot spend", points=1)
    await table.restart()
    await a_moment(table)
    assert "Plot Points: 2" in board

    table.fail("PATCH", "/channels/*/messages/*", status=500)
    await table.ann.slash("plot spend", points=1)
    await a_moment(table)
    assert "Plot Points: 2" in board
    await table.wait(seconds=RETRY)
    assert "Plot Points: 1" in board

    await table.delete(board)
    await a_moment(table)
    (second,) = boards(table)
    assert second.pinned and "Plot Points: 1" in second

    async with table.offline():
        await table.delete(second)
    await a_moment(table)
    await table.ann.slash("plot spend", points=1)
    await a_moment(table)
    (third,) = boards(table)
    assert third.pinned and "Plot Points: 0" in third


async def test_a_campaign_has_one_board_and_one_taken_down_stays_down(table):
    first = await pinned(table)
    side = await table.new_channel()
    await table.together(
        table.ann.at(side).slash("table", pin=True), table.gm.at(side).slash("table", pin=True)
    )
    await a_moment(table)
    (second,) = boards(table, side)
    assert second.pinned and not first.exists and not boards(table)

    await table.outsider.refused("table", "Only a Player or a GM", pin=False)
    assert "takes down the pinned summary" in await table.ann.slash("table", pin=False)
    await table.restart()
    await table.ann.slash("plot spend", points=1)
    assert not (await a_moment(table)).requests and not second.exists
    assert "Plot Points: 2" in await table.ann.slash("table", pin=False)


async def test_a_board_whose_channel_is_gone_is_given_up(table):
    side = await table.new_channel()
    await pinned(table, side)
    await table.delete(side)
    await table.ann.slash("plot spend", points=1)
    await a_moment(table)
    await table.ann.slash("plot spend", points=1)
    assert not (await a_moment(table)).requests
    assert (await table.rows())["campaigns"][0].board_message_id is None


async def test_a_board_that_cannot_be_pinned_says_why_and_still_follows_play(table):
    await table.begin(leads=1)
    await table.deny("pin_messages")
    board, warning = (await table.gm.slash("table", pin=True)).messages
    assert warning.private and "Pin Messages" in warning and not board.pinned
    await table.ann.slash("plot spend", points=1)
    await a_moment(table)
    assert "Plot Points: 2" in board and "Pin Messages" in board

    await table.deny()
    table.fail("PUT", PINS, status=400, code=30003)
    assert "pins are full" in await table.gm.slash("table", pin=True)
    table.fail("PUT", PINS, status=500)
    failed = await table.gm.slash("table", pin=True)
    assert "Discord did not answer" in failed and "permission" not in failed

    await table.gm.slash("table", pin=True)
    await a_moment(table)
    (board,) = boards(table)
    assert board.pinned and "could not pin" not in board


async def test_play_wakes_the_archived_thread_of_a_board_but_a_restart_does_not(table):
    thread = await table.new_thread()
    board = await pinned(table, thread)
    await table.archive(thread)
    await table.restart()
    await a_moment(table)
    assert table.strictness.is_archived(thread.id)

    await table.ann.slash("plot spend", points=1)
    await a_moment(table)
    (new,) = boards(table, thread)
    assert new.pinned and "Plot Points: 2" in new and not board.exists

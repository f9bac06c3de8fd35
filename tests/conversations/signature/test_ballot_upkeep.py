"""A ballot through outages, lapses, missing permissions and archived threads."""

import asyncio

import pytest

from bot.messaging.responder import Responder
from bot.storage import posted_messages
from bot.storage.database import Unavailable
from tests.support.asking import POSTING, draw, line, number, open_pool, pool, results
from tests.support.members import NO


async def test_votes_cast_and_taken_back_while_the_bot_was_down_count_when_it_returns(table):
    await open_pool(table)
    ann, ben, cal = table.players[:3]
    passing, vetoed, waiting = await draw(ann), await draw(ben), await draw(cal)
    await ann.react(waiting)
    async with table.offline() as back:
        await ben.react(passing)
        await cal.react(passing, burst=True)
        await ann.react(vetoed, NO)
        await ann.unreact(waiting)
        await ben.react(waiting)

    assert [each.pings for each in back.posts] == [{ann}, {ben}]
    assert results(table) + results(table, "voted down") == [passing, vetoed]
    assert await pool(table) == 28
    assert line(waiting, "Waiting for") == f"Waiting for {ann.mention} to vote."
    assert "draws" in await ann.react(waiting) and (await table.campaign()).pool.wild == 26


async def test_votes_missed_while_disconnected_count_on_reconnecting(table):
    await open_pool(table, leads=2)
    ballot = await draw(table.ann)
    async with table.disconnected() as back:
        await table.ben.react(ballot)
    assert "draws" in back and (await table.campaign()).pool.wild == 18


async def test_a_draw_lapses_on_time_with_or_without_a_restart(table):
    await open_pool(table, leads=2, vote_hours=2)
    first = await draw(table.ann)
    await table.wait(hours=1)
    second = await draw(table.ben)
    assert not (await table.wait(minutes=59)).posts
    assert "Mara Voss's request to draw" in await table.wait(minutes=1)
    assert "lapsed" in first and "asked to" not in second

    assert not (await table.restart()).posts
    assert "Theo Park's request to draw" in await table.wait(hours=1)
    await table.ann.react(second)
    assert (len(results(table, "lapsed")), await pool(table)) == (2, 20)


async def test_where_the_bot_may_not_react_the_ballot_says_how_to_vote(table):
    await open_pool(table)
    await table.deny("add_reactions", "read_message_history")
    ballot, how = (await table.ann.slash("wildpool draw", points=2)).posts
    assert not ballot.reactions and f"/wildpool vote request:{number(ballot)}" in how
    assert "Read Message History and Add Reactions permissions" in how
    assert "React" not in ballot and f"or with /wildpool vote request:{number(ballot)}" in ballot

    await table.ben.slash("wildpool vote", request=number(ballot), agree=True)
    assert line(ballot, "Waiting for") == f"Waiting for {table.cal.mention} to vote."

    await table.deny("add_reactions")
    assert "draws" in await table.cal.react(ballot) and (await table.campaign()).pool.wild == 28


async def test_in_a_private_thread_without_the_bot_the_ballot_says_how_to_vote_and_can_be_finished(table):
    await open_pool(table)
    thread = await table.new_thread(private=True)
    ballot, how = (await table.ann.at(thread).slash("wildpool draw", points=2)).posts
    assert f"vote with /wildpool vote request:{number(ballot)}" in how and "private thread" in how
    assert not ballot.reactions
    vote = {"request": number(ballot), "agree": True}
    assert "waiting for Cal" in await table.ben.at(thread).slash("wildpool vote", **vote)
    assert (
        "draws" in await table.cal.at(thread).slash("wildpool vote", **vote)
        and (await table.campaign()).pool.wild == 28
    )


async def test_a_ballot_in_an_archived_thread_is_still_counted_and_still_lapses(table):
    await open_pool(table)
    thread = await table.new_thread()
    passing, lapsing = await draw(table.ann.at(thread)), await draw(table.ben.at(thread))
    await table.ben.react(passing)
    await table.archive(thread)
    await table.restart()

    listed = await table.cal.slash("pending")
    assert len(listed.posts) == 1 and f"/{thread.id}/{passing.id}" in listed
    assert (
        "draws" in await table.cal.at(thread).slash("wildpool vote", request=number(passing), agree=True)
        and (await table.campaign()).pool.wild == 28
    )

    [reminder] = (await table.wait(hours=24)).posts
    assert reminder in table.said(thread) and reminder.pings == {table.ann, table.cal}
    await table.archive(thread)
    assert (await table.wait(hours=48)).pings == {table.ben}
    assert "lapsed" in lapsing
    assert "Withdraw" not in passing.buttons


async def test_a_count_that_discord_fails_is_made_again(table):
    await open_pool(table, leads=2)
    ballot = await draw(table.ann)
    table.fail("GET", f"/channels/*/messages/{ballot.id}", times=2)
    assert not (await table.ben.react(ballot)).posts
    await table.ben.refused("wildpool vote", "try again", request=number(ballot), agree=True)
    assert "draws" in await table.wait(minutes=1) and (await table.campaign()).pool.wild == 18


async def test_a_result_that_discord_fails_to_take_is_announced_later_and_once(table):
    await open_pool(table, leads=2)
    ballot = await draw(table.ann)
    await table.ben.slash("say", text="Hmm.")
    table.fail(*POSTING, times=2)
    assert not (await table.ben.react(ballot)).posts
    assert await pool(table) == 18
    await table.wait(minutes=5)
    [result] = results(table)
    assert result.buttons == ["Mark used"] and len(lines_about(table, ballot)) == 1

    ballot = await draw(table.ben)
    await table.ben.slash("say", text="Hmm.")
    table.fail(*POSTING)
    assert not (await table.ann.react(ballot)).posts
    assert "draws" in await table.restart() and (await table.campaign()).pool.wild == 16
    await table.wait(minutes=5)
    await table.restart()
    assert len(lines_about(table, ballot)) == 1


async def test_a_result_is_not_repeated_when_the_database_fails_just_after_it(table, monkeypatch):
    def unavailable(*_):
        raise Unavailable("is busy")

    await open_pool(table, leads=2)
    ballot = await draw(table.ann)
    await table.ben.slash("say", text="Hmm.")
    with monkeypatch.context() as patch:
        patch.setattr(posted_messages, "mark_told", unavailable)
        await table.ben.react(ballot)
        await table.wait(minutes=4)
    await table.wait(minutes=1)
    await table.restart()
    assert len(lines_about(table, ballot)) == 1


async def test_where_the_bot_may_not_post_the_ballot_shows_the_result(table):
    await open_pool(table, leads=2)
    ballot = await draw(table.ann)
    await table.wait(minutes=11)
    await table.deny("send_messages")
    assert not (await table.ben.react(ballot)).posts
    assert "draws" in ballot and (await table.campaign()).pool.wild == 18
    assert ballot.buttons == ["Mark used"]


async def test_a_result_that_its_channel_refuses_outright_is_kept_until_it_can_be_told(table):
    await open_pool(table, leads=2)
    hidden, doomed = await table.new_channel("hidden"), await table.new_channel("doomed")
    await draw(table.ann.at(hidden))
    await table.deny("view_channel", channel=hidden)
    assert not (await table.wait(hours=72)).posts
    await table.deny(channel=hidden)
    assert (await table.restart()).messages == results(table, "lapsed", hidden) != []

    await draw(table.ben.at(doomed))
    await table.delete(doomed)
    assert not (await table.wait(hours=72)).posts
    await table.together(table.ann.slash("pending"), table.ben.slash("pending"))
    await table.ann.slash("pending")
    [told] = [each for each in table.said() if "lapsed" in each]
    assert "Theo Park's request to draw" in told


async def test_a_ballot_that_discord_fails_to_take_is_posted_later(table):
    await open_pool(table, leads=2)
    table.fail("POST", "/interactions/*/*/callback")
    table.fail(*POSTING, times=2)
    assert "was saved" in await table.ann.slash("wildpool draw", points=2)
    [ballot] = (await table.wait(minutes=1)).posts
    assert (ballot.reactions, ballot.pings) == (["✅", "❌"], {table.ben})
    assert "draws" in await table.ben.react(ballot) and (await table.campaign()).pool.wild == 18


async def test_a_ballot_overtaken_while_it_is_being_posted_does_not_stay_open(table, monkeypatch):
    await open_pool(table, leads=2)
    is_posting, has_closed = asyncio.Event(), asyncio.Event()
    send, write = Responder.send, table.bot.store.write

    async def send_late(responder, post):
        if "asks to draw" in post.text:
            is_posting.set()
            await has_closed.wait()
        return await send(responder, post)

    async def close_meanwhile(ticket, *arguments, **options):
        if ticket.actor == table.gm.id:
            await is_posting.wait()
        written = await write(ticket, *arguments, **options)
        if ticket.actor == table.gm.id:
            has_closed.set()
        return written

    monkeypatch.setattr(Responder, "send", send_late)
    monkeypatch.setattr(table.bot.store, "write", close_meanwhile)
    await table.together(table.ann.slash("wildpool draw", points=2), table.gm.slash("wildpool close"))
    assert results(table, "off") and not any("Withdraw" in each.buttons for each in table.said())


@pytest.mark.parametrize("is_last", [True, False])
async def test_a_result_gets_one_line_that_pings_its_asker_unless_its_ballot_is_last(table, is_last):
    await open_pool(table, leads=2)
    ballot = await draw(table.ann)
    if not is_last:
        await table.ben.slash("say", text="Hmm.")
    posts = (await table.ben.react(ballot)).posts
    assert "draws" in ballot and posts == lines_about(table, ballot)
    assert [(each.pings, each.text.count("\n")) for each in posts] == [({table.ann}, 0)] * (not is_last)


def lines_about(table, ballot):
    return [each for each in table.said() if f"/{ballot.id}>" in each.text]


async def test_undoing_a_deletion_does_not_say_that_the_vote_it_ended_was_undone(table):
    await open_pool(table)
    ballot = await draw(table.ann)
    await table.gm.slash("lead delete", lead="Mara Voss")
    await table.gm.undo()
    assert (await table.lead()).name == "Mara Voss" and not (await table.campaign()).requests
    assert "is off" in ballot and "undone" not in ballot and not ballot.buttons

"""Discord answers with an error."""

import pytest

from tests.support.standin_group import is_decided

REPLY, POST = ("POST", "/interactions/*/callback"), ("POST", "/channels/*/messages")
EDIT, READ_VOTES = ("PATCH", "/channels/*/messages/*"), ("GET", "/channels/*/messages/*")


@pytest.mark.parametrize("status", [429, 500, 503])
async def test_a_passing_error_delays_replies_and_votes_but_loses_none(standin, bot, group, status):
    faults = [standin.fail(*REPLY, status, times=2)]
    gift = await group.gift().send().answer()
    assert gift.announced
    assert bot.plot_points() == 13

    ballot = await group.draw(2)
    faults += [standin.fail(*request, status) for request in (READ_VOTES, POST, EDIT)]
    group.agree(ballot, group.players[1:])
    await group.result(ballot)
    await standin.until(lambda: all(fault.hits == fault.times for fault in faults) and is_decided(ballot))
    assert bot.wild_pool() == 38
    assert len(group.posts_after(ballot)) == 1


async def test_a_result_that_was_posted_despite_an_error_is_not_posted_twice(standin, group):
    ballot = await group.draw()
    fault = standin.fail(*POST, 500, times=2, applied=True)
    group.agree(ballot, group.players[1:])
    await standin.until(lambda: fault.hits == 2)
    assert len(group.posts_after(ballot)) == 1


async def test_a_reply_that_arrived_despite_an_error_is_not_taken_for_a_failure(standin, bot, group):
    standin.fail(*REPLY, 500, applied=True)
    ballot = await group.draw(2)
    group.agree(ballot, group.players[1:])
    await group.result(ballot)
    assert bot.wild_pool() == 38 and is_decided(ballot)
    assert len(group.posts_after(ballot)) == 1


async def test_a_change_stands_when_its_reply_cannot_be_sent(standin, bot, group):
    gift = group.gift()
    fault = standin.fail("POST", f"/interactions/{gift.id}/*", 503, times=100)
    gift.send()
    await standin.until(lambda: fault.hits >= 5)
    assert bot.plot_points() == 13
    assert "from 3 Plot Points to 4" in (await group.command(group.gm, "history").send().answer()).text

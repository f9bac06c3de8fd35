"""A reply that carries a ballot or a result is slow to arrive, and the table does not wait for it."""

from contextlib import asynccontextmanager

from tests.support.standin_group import is_decided


@asynccontextmanager
async def held(standin, command, path=None):
    """The command is committed, and its reply gets through when the block ends."""
    replying = standin.hang("POST", path or f"/interactions/{command.id}/*")
    command.send()
    await standin.until(lambda: replying.hits)
    yield
    replying.released.set()
    await command.answer()


async def posted_on_catching_up(standin, group):
    """Fails a RESUME. Requests are caught up on in order, so a new one's result marks the end."""
    marker = await group.draw(1)
    await standin.gateway.cut(resumable=False)
    group.agree(marker, group.players[1:])
    standin.gateway.mend()
    await standin.until(lambda: is_decided(marker))
    await group.result(marker)
    return [post.content for post in group.posts_after(marker)[:-1]]


async def ballot_in(standin, command):
    [ballot] = await standin.until(lambda: [each for each in command.messages if len(each.reactions) == 2])
    return ballot


def a_draw(group):
    return group.command(group.players[1], "wildpool draw", points=2)


def a_veto(group):
    return group.command(group.players[2], "wildpool vote", request="Ivo", agree=False)


async def test_catching_up_does_not_repeat_a_ballot(standin, bot, group):
    draw = a_draw(group)
    async with held(standin, draw):
        assert await posted_on_catching_up(standin, group) == []
    ballot = await ballot_in(standin, draw)
    group.agree(ballot, group.players)
    await group.result(ballot)
    assert bot.wild_pool() == 37


async def test_catching_up_does_not_repeat_a_result(standin, group):
    ballot, veto = await ballot_in(standin, a_draw(group).send()), a_veto(group)
    async with held(standin, veto):
        assert await posted_on_catching_up(standin, group) == []
    await standin.until(lambda: is_decided(ballot))
    assert "voted down" in veto.text


async def test_catching_up_does_not_repeat_a_result_that_its_own_ballot_overtook(standin, group):
    draw, veto = a_draw(group), a_veto(group)
    asking = standin.hang("POST", f"/interactions/{draw.id}/*")
    draw.send()
    await standin.until(lambda: asking.hits)
    async with held(standin, veto):
        asking.released.set()
        await draw.answer()
        assert await posted_on_catching_up(standin, group) == []


async def test_catching_up_does_not_repeat_a_ballot_that_pending_is_posting(standin, group):
    draw = a_draw(group)
    standin.fail("POST", f"/interactions/{draw.id}/*", 400)
    refused = standin.fail("POST", "/channels/*/messages", 403, times=2)
    draw.send()
    await standin.until(lambda: refused.hits == 2)
    pending = group.command(group.gm, "pending")
    async with held(standin, pending, "/webhooks/*"):
        assert await posted_on_catching_up(standin, group) == []
    assert "asks to draw 2" in (await ballot_in(standin, pending)).content


async def test_votes_count_on_the_ballot_that_pending_posts_meanwhile(standin, bot, group):
    async with held(standin, a_draw(group)):
        pending = await group.do(group.gm, "pending")
    ballot = await ballot_in(standin, pending)
    group.agree(ballot, group.players)
    await group.result(ballot)
    assert bot.wild_pool() == 38

"""No interaction goes unanswered: not after a bug, and not when the bot is slow."""

import asyncio
import re

from bot.messaging import responder
from engine.actions.signature import points, requests
from tests.support.asking import complicate, open_pool


def broken(*_):
    raise RuntimeError("a secret of the host's")


def reference(reply):
    return re.search(r"reference `(\w+)`", reply.text)[1]


def slow_down(table, monkeypatch):
    """Every command now runs out of time before its first transaction begins."""

    def delayed(transaction):
        async def slowly(work):
            await asyncio.sleep(0.05)
            return await transaction(work)

        return slowly

    database = table.bot.store.database
    monkeypatch.setattr(responder, "PATIENCE", 0.001)
    monkeypatch.setattr(database, "read", delayed(database.read))
    monkeypatch.setattr(database, "write", delayed(database.write))


async def test_an_unexpected_error_gives_a_reference_that_is_in_the_log(table, monkeypatch):
    await table.begin(leads=1)
    asked = await complicate(table.ann)
    monkeypatch.setattr(points, "spend_points", broken)
    monkeypatch.setattr(requests, "approve", broken)

    with table.expect_error("a secret of the host's") as errors:
        replies = [
            await table.ann.refused("wild spend", "Nothing was changed", points=1),
            await table.refused(table.gm.click(asked, "Approve"), "Nothing was changed"),
        ]
    for reply, error in zip(replies, errors, strict=True):
        assert reference(reply) in error and "Traceback" in error and "secret" not in reply
    assert reference(replies[0]) != reference(replies[1])

    monkeypatch.undo()
    assert "becomes a Complication" in await table.gm.click(asked, "Approve")


async def test_an_error_after_the_commit_says_that_the_change_stands(table, monkeypatch):
    await table.begin(leads=1)
    monkeypatch.setattr(table.bot.services, "follow", broken)
    with table.expect_error("Reference"):
        announced, apology = (await table.ann.slash("wild spend", points=1)).messages
    assert announced.public and apology.private and "was saved" in apology
    assert (await table.lead()).bonus == 1


async def test_a_slow_command_is_deferred_before_discord_gives_up(table, monkeypatch):
    await table.begin(leads=1)
    write = table.bot.store.write

    async def slow_write(*arguments, **options):
        await asyncio.sleep(2.5)
        return await write(*arguments, **options)

    monkeypatch.setattr(table.bot.store, "write", slow_write)
    with table.real_time():
        spent = await table.ann.slash("wild spend", points=1)
    assert spent.deferred and spent.public and (await table.lead()).purse.wild == 9
    assert spent.buttons == ["Mark used"]


async def test_after_a_public_defer_a_refusal_and_an_apology_are_still_private(table, monkeypatch):
    await table.begin(leads=1)
    said = table.said()
    slow_down(table, monkeypatch)
    assert (await table.ann.refused("wild spend", "+3 at most", points=4)).deferred
    monkeypatch.setattr(points, "spend_points", broken)
    with table.expect_error("Reference"):
        assert (await table.ann.refused("wild spend", "reference", points=1)).deferred
    assert table.said() == said


async def test_a_deferred_ballot_still_pings_and_counts(table, monkeypatch):
    await open_pool(table, leads=2)
    slow_down(table, monkeypatch)
    asked = await table.ann.slash("wildpool draw", points=1)
    assert asked.deferred and len(asked.posts) == 1 and asked.pings == {table.ben}
    assert "draws" in await table.ben.react(asked.posts[0]) and (await table.campaign()).pool.wild == 19


async def test_a_deferred_click_leaves_its_message_alone_until_it_succeeds(table, monkeypatch):
    await table.begin(leads=1)
    asked = await complicate(table.ann)
    text = asked.text
    slow_down(table, monkeypatch)
    for member, label, why in ((table.ann, "Approve", "Only a GM"), (table.gm, "Reject", "try again")):
        [refusal] = (await member.click(asked, label)).posts
        assert refusal.private and why in refusal and asked.text == text

    approved = await table.gm.click(asked, "Approve")
    assert approved.deferred and "becomes a Complication" in asked and (await table.lead()).purse.wild == 9

"""/pending: finding what waits, and posting it again."""

from tests.support.asking import complicate, draw, line, open_pool, pool, results
from tests.support.members import NO


async def test_a_deleted_ballot_is_posted_again_with_its_votes(table):
    await open_pool(table)
    assert "Nothing is pending" in await table.ann.slash("pending")
    lost, kept = await draw(table.ann), await complicate(table.ann)
    await table.ben.react(lost)
    await table.delete(lost)
    await table.restart()

    listed, ballot = (await table.ann.slash("pending")).posts
    assert "posted it again below" in listed and f"/{table.channel.id}/{kept.id}" in listed
    assert not listed.pings and ballot.pings == {table.cal}
    assert ballot.reactions == ["✅", "❌"] and table.ben.mention in line(ballot, "Agreed")
    assert len((await table.ann.slash("pending")).posts) == 1
    assert "draws" in await table.cal.react(ballot) and (await table.campaign()).pool.wild == 28


async def test_a_moved_ballot_that_cannot_be_deleted_says_so_and_only_the_new_one_counts(table):
    await open_pool(table)
    old, elsewhere = await draw(table.ann), await table.new_channel()
    await table.ben.react(old)
    await table.outsider.refused("pending", "Only a Player or a GM", repost=True)

    table.fail("DELETE", "/channels/*/messages/*", status=403, code=50013)
    _, new = (await table.gm.at(elsewhere).slash("pending", repost=True)).posts
    assert "has moved" in old and f"/{elsewhere.id}/{new.id}" in old and not old.buttons
    assert not (await table.cal.react(old, NO)).requests
    await table.cal.react(new)
    assert (len(results(table, channel=elsewhere)), await pool(table)) == (1, 28)


async def test_a_moved_ballot_leaves_no_stub_and_says_how_a_carried_agreement_is_taken_back(table):
    await open_pool(table)
    old = await draw(table.ann)
    await table.ben.react(old)
    _, new = (await table.gm.slash("pending", repost=True)).posts
    assert not old.exists and f"take back a yes, vote {NO}" in new
    assert "voted down" in await table.ben.react(new, NO) and await pool(table) == 30


async def test_two_people_mending_one_ballot_leave_one_that_counts(table):
    await open_pool(table, leads=2)
    await table.delete(await draw(table.ann))
    await table.together(table.ann.slash("pending"), table.ben.slash("pending"))
    [ballot] = [message for message in table.said() if "Withdraw" in message.buttons]
    assert "draws" in await table.ben.react(ballot) and (await table.campaign()).pool.wild == 18


async def test_moving_more_than_ten_takes_a_second_go(table):
    await open_pool(table, leads=2)
    ballots = await table.together(*(table.ann.slash("wildpool draw", points=1) for _ in range(11)))
    await table.gm.slash("pending", repost=True)
    assert sum(not ballot.messages for ballot in ballots) == 10
    await table.gm.slash("pending", repost=True)
    assert not any(ballot.messages for ballot in ballots)


async def test_a_deleted_offer_and_a_deleted_contest_come_back_with_working_buttons(table):
    await table.begin(leads=2)
    table.script(8, 10)
    offer = await table.ben.slash("stepup", trait="Athletic")
    table.script(5, 5)
    contest = await table.ann.slash("contest", opponent="Theo Park", dice="d8, d6")
    for message in (*offer.messages, *contest.messages):
        await table.delete(message)

    again = await table.gm.slash("pending")
    assert "Theo Park's failed attempt at Athletic" in again and "to beat 10" in again
    assert (await table.ben.click(again, "Decline")).public
    assert (await table.ben.click(again, "Give in")).public
    assert "Nothing is pending" in await table.gm.slash("pending")

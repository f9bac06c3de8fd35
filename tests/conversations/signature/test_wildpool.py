"""Opening the Wild Pool, drawing on it by agreement, and closing it."""

from tests.support.asking import draw, line, number, open_pool, pool, results
from tests.support.members import NO


async def test_a_draw_is_paid_once_every_player_has_agreed(playing):
    ann, ben, cal, dee = playing.players
    await ann.refused("wildpool draw", "not open", points=1)
    await ann.refused("wildpool open", "Only a GM")
    assert (await playing.gm.slash("wildpool open")).public and (await playing.campaign()).pool.wild == 40
    assert "Wild Pool holds 40 Wild" in await playing.outsider.slash("wildpool status")
    await ann.refused("wild spend", "/wildpool draw", points=1)

    ballot = await draw(ann, reason="Catch the bus")
    assert "Catch the bus" in ballot
    assert (ballot.reactions, ballot.buttons, ballot.pings) == (["✅", "❌"], ["Withdraw"], {ben, cal, dee})
    await ben.react(ballot)
    assert not (await cal.react(ballot)).posts
    assert line(ballot, "Agreed") == f"Agreed: {ann.mention}, {ben.mention} and {cal.mention}"
    assert line(ballot, "Waiting for") == f"Waiting for {dee.mention} to vote."
    assert f"waiting for {dee.mention}" in await ann.slash("wildpool status")
    assert await pool(playing) == 40

    result = await dee.react(ballot)
    assert result.pings == {ann} and "draws" in result
    assert (await playing.campaign()).pool.wild == 38 and "for a +2 bonus" in ballot
    assert ballot.buttons == ["Mark used"]
    assert "Mara Voss has a +2 bonus" in await ann.slash("wildpool status")

    assert not (await dee.unreact(ballot)).requests
    assert not (await dee.react(ballot)).requests
    await ann.click(ballot, "Mark used")
    assert ((await playing.lead()).bonus, await pool(playing)) == (0, 38)


async def test_one_refusal_ends_a_draw_even_among_the_last_agreements(table):
    await open_pool(table)
    ballot = await draw(table.ann)
    await table.together(table.ben.react(ballot), table.cal.react(ballot), table.cal.react(ballot, NO))
    [result] = results(table, "voted down")
    assert f"voted down by {table.cal.mention}" in result and "No points were spent" in result
    assert not result.buttons and await pool(table) == 30


async def test_a_vote_taken_back_no_longer_counts(table):
    await open_pool(table)
    ballot = await draw(table.ann)
    await table.ben.react(ballot)
    await table.ben.unreact(ballot)
    await table.cal.react(ballot)
    assert line(ballot, "Waiting for") == f"Waiting for {table.ben.mention} to vote."

    await table.clear_reactions(ballot)
    assert table.cal.mention in line(ballot, "Waiting for")
    assert ballot.reactions == ["✅", "❌"]
    assert await pool(table) == 30


async def test_only_a_players_tick_or_cross_counts_and_a_super_reaction_is_one(table):
    await open_pool(table)
    ballot = await draw(table.ann)
    before = ballot.text
    for member in (table.outsider, table.gm):
        await member.react(ballot)
        await member.react(ballot, NO)
    await table.ben.react(ballot, "👍")
    assert ballot.text == before

    await table.ben.react(ballot, burst=True)
    assert "draws" in await table.cal.react(ballot, "✅\ufe0f") and (await table.campaign()).pool.wild == 28
    assert "voted down" in await table.cal.react(await draw(table.ben), NO, burst=True)


async def test_a_player_can_vote_by_command(table):
    await open_pool(table)
    ann, ben, cal = table.players[:3]
    ballot, other = await draw(ann), await draw(ben, 1)
    first, second = number(ballot), number(other)
    assert await cal.autocomplete("wildpool vote", "request") == {
        f"#{first} Mara Voss's request to draw 2 Wild Points": first,
        f"#{second} Theo Park's request to draw 1 Wild Point": second,
    }
    await table.outsider.refused("wildpool vote", "Only Players", request=first, agree=False)
    await ben.refused("wildpool vote", "type its number", request="the bus one", agree=True)

    assert f"Still waiting for {cal.mention}" in await ben.slash("wildpool vote", request=first, agree=True)
    assert ben.mention in line(ballot, "Agreed")
    await ben.refused("wildpool vote", "already agreed", request=first, agree=True)
    assert "draws" in await cal.react(ballot) and (await table.campaign()).pool.wild == 28
    await cal.refused("wildpool vote", "already been decided", request=first, agree=True)

    refusal = await cal.slash("wildpool vote", request=second, agree=False)
    assert results(table, "voted down") == [other] and refusal.pings == {ben}
    assert "voted down" in other


async def test_a_player_marked_away_is_not_waited_for(table):
    await open_pool(table)
    ballot = await draw(table.ann)
    await table.ben.react(ballot)
    await table.gm.slash("campaign away", member=table.cal, away=True)
    assert "draws" in ballot and (await table.campaign()).pool.wild == 28

    ballot = await draw(table.ben)
    assert ballot.pings == {table.ann}
    await table.cal.slash("campaign away", member=table.cal, away=False)
    await table.ann.react(ballot)
    assert line(ballot, "Waiting for") == f"Waiting for {table.cal.mention} to vote."


async def test_with_nobody_else_to_ask_a_draw_passes_in_one_request(table):
    await open_pool(table, leads=1)
    result = await table.ann.slash("wildpool draw", points=3)
    assert "agreed" not in result and "draws" in result and (await table.campaign()).pool.wild == 7
    assert (result.buttons, result.reactions, len(result.requests)) == (["Mark used"], [], 1)
    await table.ann.refused("wildpool draw", "+3 at most", points=1)


async def test_only_the_asker_or_a_gm_withdraws_a_draw(table):
    await open_pool(table)
    ballot = await draw(table.ann)
    withdraw = ballot.button("Withdraw")
    await table.refused(table.ben.click(withdraw), "not your Lead")
    assert f"withdrawn by {table.ann.mention}" in await table.ann.click(withdraw)
    await table.refused(table.ann.click(withdraw), "already been decided")
    await table.together(table.ben.react(ballot), table.cal.react(ballot))
    assert await pool(table) == 30

    assert "withdrawn" in await table.gm.click(await draw(table.ben), "Withdraw")


async def test_closing_ends_open_draws_and_loses_no_point(table):
    await open_pool(table, leads=2)
    await table.ben.react(await draw(table.ann, 1))
    ballot = await draw(table.ben)
    await table.ann.refused("wildpool close", "Only a GM")

    closed = await table.gm.slash("wildpool close")
    assert len(closed.posts) == 1 and "is off. The Wild Pool was closed" in closed
    assert "is off" in ballot and not ballot.buttons
    assert [lead.purse.wild for lead in (await table.campaign()).leads] == [10, 9]
    assert "The Wild Pool is closed." in await table.ann.slash("wildpool status")


async def test_a_ballot_follows_its_lead_and_ends_with_it(table):
    await open_pool(table)
    ballot = await draw(table.gm, lead="Theo Park", reason="@everyone **run**")
    assert "**run**" not in ballot.text and table.ben in ballot.pings
    await table.ben.slash("lead edit", name="Theodore")
    assert "Theodore asks" in ballot

    await table.gm.slash("lead delete", lead="Theodore")
    assert results(table, "off") == [ballot, table.said()[-1]]

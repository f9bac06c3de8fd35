"""Votes that arrive at the same moment."""

from tests.support.asking import draw, number, open_pool, pool, results


async def test_last_votes_that_arrive_together_pay_once(playing):
    await playing.gm.slash("wildpool open")
    ballot = await draw(playing.ann, 1)
    await playing.together(
        playing.ben.react(ballot),
        playing.cal.react(ballot),
        playing.dee.react(ballot),
        playing.dee.slash("wildpool vote", request=number(ballot), agree=True),
    )
    assert len(results(playing)) == 1
    assert (await pool(playing), (await playing.lead()).bonus) == (39, 1)


async def test_of_two_draws_racing_for_the_last_points_one_is_paid_and_the_other_told_why(table):
    await open_pool(table, leads=2, wild_points=2)
    anns, bens = await draw(table.ann, 3), await draw(table.ben, 3)
    await table.together(table.ben.react(anns), table.ann.react(bens))

    [paid], [unpaid] = results(table), results(table, "but cannot go ahead")
    assert "draws" in paid and (await table.campaign()).pool.wild == 1
    assert "The Wild Pool has only 1 Wild Point, and that takes 3" in unpaid
    assert sorted(lead.bonus for lead in (await table.campaign()).leads) == [0, 3]


async def test_a_withdrawal_racing_the_last_vote_gives_one_result(table):
    await open_pool(table, leads=2)
    ballot = await draw(table.ann)
    await table.together(table.ben.react(ballot), table.ann.click(ballot, "Withdraw"))
    passed, withdrawn = len(results(table)), len(results(table, "withdrawn"))
    assert (passed, withdrawn, await pool(table)) in [(1, 0, 18), (0, 1, 20)]
    assert "Waiting" not in ballot and "Withdraw" not in ballot.buttons


async def test_twenty_draws_of_three_on_a_pool_of_forty_pay_thirteen(table):
    await table.begin(leads=0, wild_points=2)
    owners = {f"Hero {at}": table.players[at % 2] for at in range(20)}
    await table.together(*(owner.slash("lead create", name=name) for name, owner in owners.items()))
    assert (await table.gm.slash("wildpool open")).public and (await table.campaign()).pool.wild == 40
    ballots = await table.together(
        *(owner.slash("wildpool draw", points=3, lead=name) for name, owner in owners.items())
    )

    await table.together(*(player.react(ballot) for ballot in ballots for player in (table.ann, table.ben)))

    campaign = await table.campaign()
    assert sorted(lead.bonus for lead in campaign.leads) == [0] * 7 + [3] * 13
    assert (campaign.pool.wild, campaign.requests) == (1, ())
    assert (len(results(table)), len(results(table, "but cannot go ahead"))) == (13, 7)

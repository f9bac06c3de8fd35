"""Asking for a Complication, and a GM's answer."""

import pytest

from tests.support.asking import CURSE, complicate, line, open_pool, pool, results
from tests.support.members import NO


@pytest.mark.parametrize("restart", [False, True])
async def test_a_gms_approval_turns_the_trait_and_is_paid_once(table, restart):
    await table.begin(leads=2)
    await table.gm.slash("campaign gm", member=table.dee)
    asked = await table.ann.slash("complication", **CURSE)
    assert len(asked.requests) == 1 and asked.pings == {table.gm, table.dee}
    assert (asked.buttons, asked.reactions) == (["Approve", "Reject", "Withdraw"], [])
    assert CURSE["problems"] in asked and CURSE["opportunities"] in asked
    [only_post] = (await table.wait(days=30)).posts
    assert "Reminder" in only_post
    assert (await table.lead()).purse.wild == 10
    if restart:
        await table.restart()

    approve = asked.button("Approve")
    await table.refused(table.ann.click(approve), "Only a GM")
    answers = await table.together(table.gm.click(approve), table.dee.click(approve))
    [result] = results(table)
    assert sorted(answer.private for answer in answers) == [False, True]
    assert "Stargazer becomes a Complication, Star Cursed" in result and (await table.lead()).purse.wild == 9
    assert "becomes a Complication" in asked and "Problems:" in asked and not asked.buttons
    await table.refused(table.gm.click(approve), "already been decided")
    assert CURSE["problems"] in await table.ann.slash("sheet")


async def test_a_rejection_needs_a_reason_and_its_form_outlives_a_restart(table):
    await table.begin(leads=1)
    asked = await complicate(table.ann)
    await table.refused(table.ann.click(asked, "Reject"), "Only a GM")
    form = await table.gm.click(asked, "Reject")
    await table.restart()
    await table.refused(table.gm.submit(form, " "), "reason")

    result = await table.gm.submit(form, "No real problem, @everyone.")
    assert result.public and "No real problem" in result and "No points were spent" in result
    assert "rejected" in asked and not asked.buttons
    await table.refused(table.gm.submit(form, "Again"), "already been decided")
    lead = await table.lead()
    assert lead.purse.wild == 10 and lead.find("Stargazer")


async def test_the_point_is_checked_again_at_approval(table):
    await table.begin(leads=1)
    asked = await complicate(table.ann)
    await table.gm.slash("wild give", points=-10, lead="Mara Voss")
    result = await table.gm.click(asked, "Approve")
    assert "cannot go ahead" in result and "has no Wild Points" in result
    assert (await table.lead()).find("Stargazer")


async def test_only_traits_that_can_be_turned_are_offered_or_taken(table):
    await table.begin(leads=2)
    ann = table.ann
    offered = set((await ann.autocomplete("complication", "trait")).values())
    assert {"Genius", "Plasma Rifle"} <= offered and not {"Love", "Werewolf"} & offered
    await ann.refused("complication", "Value", **CURSE | {"trait": "Love"})
    await ann.refused("complication", "Stargazer", **CURSE | {"trait": "Stargaser"})
    await ann.refused("complication", "Genius", **CURSE | {"becomes": "genius"})
    await table.ben.refused("complication", "not your Lead", **CURSE, lead="Mara Voss")

    asked = await complicate(ann)
    await ann.refused("complication", "already asked", **CURSE)
    await table.ben.refused(
        "wildpool vote",
        "GM taps Approve",
        request=str((await table.campaign()).requests[0].id),
        agree=False,
    )
    assert not (await table.ben.react(asked, NO)).posts
    assert "withdrawn" in await ann.click(asked, "Withdraw")


async def test_the_gm_sees_the_trait_as_it_now_stands(table):
    await table.begin(leads=1)
    asked = await complicate(table.ann)
    await table.ann.slash("trait edit", trait="Stargazer", rating="9")
    assert "Stargazer 9 into a Complication, Star Cursed" in asked


async def test_with_the_pool_open_the_gm_and_the_players_agree_in_either_order(table):
    await open_pool(table, leads=2)
    asked = await complicate(table.ann)
    assert (asked.pings, asked.reactions) == ({table.gm, table.ben}, ["✅", "❌"])
    approve = asked.button("Approve")
    assert f"Waiting for {table.ben.mention} to vote." in await table.gm.click(approve)
    assert f"Approved by {table.gm.mention}" in asked and asked.buttons == ["Reject", "Withdraw"]
    await table.refused(table.gm.click(approve), "approved that Complication already")
    await table.restart()
    assert (
        "becomes a Complication" in await table.ben.react(asked) and (await table.campaign()).pool.wild == 19
    )

    asked = await complicate(table.ann, trait="Genius", becomes="Obsessed")
    assert not (await table.ben.react(asked)).posts
    [only_post] = (await table.wait(days=30)).posts
    assert "Reminder" in only_post
    assert "Genius becomes a Complication, Obsessed" in await table.gm.click(asked, "Approve")

    asked = await complicate(table.ben, trait="Athletic", becomes="Reckless")
    await table.together(table.gm.click(asked, "Approve"), table.ann.react(asked))
    assert (len(results(table)), await pool(table)) == (3, 17)


async def test_a_waiting_complication_follows_the_pool_as_it_opens_and_closes(table):
    await table.begin(leads=2)
    asked = await complicate(table.ann)
    assert (await table.gm.slash("wildpool open")).pings == {table.ben}
    assert asked.reactions == ["✅", "❌"] and f"Waiting for {table.ben.mention} to vote" in asked
    await table.gm.click(asked, "Approve")
    assert (await table.gm.slash("wildpool close")).public and (await table.lead()).purse.wild == 9
    assert len(results(table)) == 1


@pytest.mark.parametrize("how", ["pool opens", "player returns", "player joins"])
async def test_a_complication_that_has_long_waited_for_the_gm_gives_a_new_voter_the_full_time(table, how):
    await table.begin(leads=2, vote_hours=2)
    if how != "pool opens":
        await table.gm.slash("wildpool open")
        await table.ben.slash("campaign away", member=table.ben, away=True)
    asked = await complicate(table.ann)
    await table.wait(days=30)
    if how == "pool opens":
        await table.gm.slash("wildpool open")
    elif how == "player returns":
        await table.ben.slash("campaign away", member=table.ben, away=False)
    else:
        await table.gm.slash("lead create", name="Newcomer", player=table.dee)
    await table.wait(hours=1)
    assert "Waiting for" in asked and not results(table, "lapsed")
    await table.wait(hours=2)
    assert len(results(table, "lapsed")) == 1


async def test_agreement_taken_back_while_the_pool_was_closed_is_asked_for_afresh(table):
    await open_pool(table, leads=2)
    asked = await complicate(table.ann)
    await table.ben.react(asked)
    await table.gm.slash("wildpool close")
    await table.ben.unreact(asked)
    await table.wait(days=30)
    await table.gm.slash("wildpool open")
    assert f"Waiting for {table.ben.mention} to vote" in asked


async def test_agreement_taken_back_after_the_deadline_lapses_the_request(table):
    await open_pool(table, leads=2)
    asked = await complicate(table.ann)
    await table.ben.react(asked)
    await table.wait(days=30)
    assert "lapsed" in await table.ben.unreact(asked)


async def test_the_longest_complication_is_shown_whole_and_can_be_voted_on(table):
    await open_pool(table, leads=2)
    asked = await table.ann.slash(
        "complication", **CURSE | {"problems": "*" * 500, "opportunities": "|" * 500}
    )
    assert (asked.text.count("\\*"), asked.text.count("\\|")) == (500, 500)
    assert table.ben.mention in line(asked.message, "Waiting for")
    await table.ben.react(asked)
    assert "Waiting for" not in asked.message
    assert (
        "becomes a Complication" in await table.gm.click(asked, "Approve")
        and (await table.campaign()).pool.wild == 19
    )


async def test_undoing_a_complication_calls_the_trait_by_the_name_that_it_has_again(table):
    await table.begin(leads=1)
    await table.gm.click(await complicate(table.ann), "Approve")
    undone = await table.gm.undo()
    assert "Star Cursed is called Stargazer again" in undone
    assert "Stargazer no longer counts as a Complication" in undone

"""For someone outside an aside, what waits there does not exist, and nothing that they do spoils it."""

import pytest

COMPLICATION = {"trait": "Plasma Rifle", "becomes": "Scorched", "problems": "Hot", "opportunities": "Warm"}


@pytest.fixture(params=["channel", "private thread"])
async def room(table, request):
    """An aside of Ann, Ben and the GM. Cal, a second GM, is outside."""
    await table.begin(leads=2)
    await table.gm.slash("campaign gm", member=table.cal)
    members = table.ann, table.ben, table.gm
    if request.param == "channel":
        return await table.new_private_channel(*members)
    return await table.new_thread(private=True, members=members)


async def fail_an_advance(table, room):
    await table.ann.slash("growth add", die="d4")
    table.script(6, 6, 1)
    return await table.ann.at(room).slash("stepup", trait="Genius")


async def test_a_lead_is_retired_from_outside_and_can_still_finish_what_waits(table, room):
    ann = table.ann.at(room)
    contest = await table.ben.at(room).slash("contest", opponent="Mara", dice="d6")
    ballot = await ann.slash("complication", **COMPLICATION)
    await fail_an_advance(table, room)
    await table.ann.refused("lead edit", "in the middle of something", retired=True)
    waiting = (await table.campaign()).waiting
    assert (await table.cal.slash("lead edit", lead="Mara", retired=True)).public
    assert (await table.campaign()).waiting == waiting and len(waiting) == 3
    await ann.click(contest, "Give in")
    await table.gm.at(room).click(ballot, "Approve")
    await ann.slash("stepback", decline=True)
    assert not (await table.campaign()).waiting and (await table.lead()).find("Scorched")


async def test_a_feature_is_hidden_again_from_outside_and_keeps_its_name_in_its_contest(table, room):
    gm = table.cal
    await gm.slash("lead create", name="Zod", hidden=True)

    async def show_and_hide():
        await gm.slash("roll", dice="duty", lead="Zod")
        return (await gm.slash("lead edit", lead="Zod", hidden=True)).text

    usual = await show_and_hide()
    contest = await table.gm.at(room).slash("contest", opponent="Mara", dice="duty", lead="Zod")
    await table.gm.refused("lead edit", "Finish or call off", lead="Zod", hidden=True)
    assert await show_and_hide() == usual
    assert "Zod" not in await table.dee.slash("table")
    await table.ann.at(room).click(contest, "Give in")
    assert (await table.lead()).deeds[-1].opponent == "Zod"


async def test_hiding_is_refused_alike_for_every_character_while_an_unseen_request_is_open(table, room):
    await table.ann.at(room).slash("complication", **COMPLICATION)
    hiding = {"feature": True, "hidden": True}
    said = {(await table.cal.refused("lead edit", lead=name, **hiding)).text for name in ("Mara", "Theo")}
    assert len(said) == 1 and "request" not in said.pop()


async def test_a_complication_is_asked_for_again_from_outside_and_is_paid_for_once(table, room):
    first = await table.ann.at(room).slash("complication", **COMPLICATION)
    await table.ann.refused("complication", "already asked", **COMPLICATION)
    second = await table.cal.slash("complication", lead="Mara", **COMPLICATION)
    assert second.public
    await table.gm.at(room).click(first, "Approve")
    paid = await table.lead()
    await table.cal.click(second, "Approve")
    assert await table.lead() == paid and paid.find("Scorched") and not (await table.campaign()).requests


async def test_an_offer_is_neither_named_nor_answered_nor_lost_from_outside(table, room):
    gm = table.cal
    await fail_an_advance(table, room)
    await gm.refused("stepback", "no failed attempt", lead="Mara", decline=True)
    for refusal in (
        await gm.refused("stepup", "just now", lead="Mara", trait="Brave", new="distinction"),
        await gm.refused("episode start", "force:True"),
    ):
        assert not [word for word in ("Mara", "Genius", "offer") if word in refusal]
    assert "offer" not in await gm.slash("episode start", force=True)


async def test_a_gm_who_cannot_read_an_asides_contest_opens_another_for_the_pair_at_the_table(table, room):
    first = await table.ben.at(room).slash("contest", opponent="Mara", dice="d6")
    opening = {"lead": "Theo", "opponent": "Mara", "dice": "d6"}
    await table.ben.refused("contest", "another scene", **opening)
    # A private thread shows only in itself, so from the table no GM can read one.
    if not room.is_thread:
        await table.gm.refused("contest", "another scene", **opening)
    second = await table.cal.slash("contest", **opening)
    assert second.public and len((await table.campaign()).contests) == 2
    await table.ann.slash("contest", opponent="Theo", dice="d6")
    assert "Answer" in first.buttons and "Answer" not in second.buttons
    await table.ann.at(room).click(first, "Give in")
    [left] = (await table.campaign()).contests
    assert not left.venue.aside

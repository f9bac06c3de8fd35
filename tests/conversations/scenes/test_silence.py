"""When a reminder goes unanswered for twice as long again, the GMs are told once, and can go on."""


async def wait_for_the_notice(table):
    assert table.gm not in (await table.wait(hours=24)).pings
    await table.restart()
    assert not (await table.wait(hours=47)).posts
    [notice] = (await table.wait(hours=1)).posts
    assert notice.pings == {table.gm}
    return notice


async def test_a_contest_can_be_rolled_for_the_silent_player_or_called_off(table):
    await table.begin(leads=2)
    await table.ann.slash("contest", opponent="Theo", dice="love")
    notice = await wait_for_the_notice(table)
    assert not (await table.wait(days=30)).posts
    assert "Theo Park answers" in await table.gm.click(notice, "Roll for them")
    call_off = notice.button("Call it off")
    await table.refused(table.ann.click(call_off), "Only a GM")
    await table.gm.click(call_off)
    assert not (await table.campaign()).contests and not notice.buttons
    await table.refused(table.gm.click(call_off), "no longer needed")


async def test_a_vote_goes_on_once_the_silent_players_are_marked_away(table):
    await table.begin(leads=3, vote_hours=200)
    await table.gm.slash("wildpool open")
    await table.ann.slash("wildpool draw", points=2)
    notice = await wait_for_the_notice(table)
    await table.gm.click(notice, "Theo")
    await table.gm.click(notice, "Iris")
    assert (await table.lead()).bonus == 2 and (await table.campaign()).away == (table.ben.id, table.cal.id)


async def test_a_showdown_goes_on_without_them_and_an_answer_in_time_tells_nobody(table):
    await table.begin(leads=3)
    table.script(9, 2)
    await table.ann.slash("contest", opponent="Theo, Iris", dice="love")
    await table.wait(hours=60)
    await table.ben.slash("contest", opponent="Mara", dice="duty")
    notice = await wait_for_the_notice(table)
    assert (await table.gm.click(notice, "Go on without Iris")).pings == {table.ann}

"""The fixture's verbs reach the real bot."""


async def test_a_draw_is_paid_when_all_agree(playing):
    await playing.gm.slash("wildpool open")
    ballot = await playing.ann.slash("wildpool draw", points=2)
    await playing.ben.react(ballot)
    await playing.restart()
    await playing.cal.react(ballot, burst=True)
    result = await playing.dee.react(ballot)
    assert result.public and "Mara Voss" in result
    assert (await playing.lead("Mara Voss")).bonus == 2
    await playing.ann.refused("wild spend", "Wild Pool", points=1)


async def test_a_kept_button_can_be_pressed_after_its_form_was_sent(playing):
    asked = await playing.ann.slash(
        "complication", trait="Stargazer", becomes="Moonstruck", problems="Sleepless", opportunities="Omens"
    )
    assert asked.pings == {playing.gm}
    approve = asked.button("Approve")
    assert "Too soon" in await playing.gm.submit(await playing.gm.click(asked, "Reject"), "Too soon")
    await playing.refused(playing.gm.click(approve))


async def test_a_menu_is_chosen_from_by_label(playing):
    playing.script(8, 12)
    lost = await playing.ann.slash("stepup", trait="Heat Vision")
    assert "steps Genius back to d6, and gets Heat Vision d8" in await playing.ann.select(lost, "Genius")


async def test_waiting_fires_the_bots_deadlines(playing):
    await playing.gm.slash("wildpool open")
    await playing.ann.slash("wildpool draw", points=2)
    assert (await playing.wait(hours=73)).public
    assert not (await playing.campaign()).requests

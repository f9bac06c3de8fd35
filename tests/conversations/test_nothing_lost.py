"""Corners where a sheet could lose something, or the bot misstate it."""

from tests.support.asking import CURSE


async def test_a_setting_that_deletes_asks_first_and_keeps_other_changes(playing):
    gm, before = playing.gm, await playing.campaign()
    asked = await gm.slash("campaign settings", values="none", max_bonus=5)
    assert asked.private and "need at least one" in asked and "Duty becomes “none”" in asked
    assert "Glory, Justice, Love, Power and Truth" in asked
    await gm.click(asked, "Cancel")
    assert "need at least one" in await gm.slash("campaign settings", stresses="None")
    assert await playing.campaign() == before

    asked = await gm.slash("campaign settings", stresses="Afraid, Angry", max_bonus=5)
    assert "Mara Voss will lose their Insecure Stress" in asked and "Injured" not in asked
    await gm.slash("campaign settings", plot_points=7)
    await playing.restart()
    confirm = asked.button("Confirm")
    assert "is no longer Insecure" in await gm.click(confirm)
    settings = (await playing.campaign()).settings
    assert (settings.stresses, settings.max_bonus, settings.plot_points) == (("Afraid", "Angry"), 5, 7)
    await playing.refused(gm.click(confirm))


async def test_only_points_that_would_vanish_need_confirming(playing):
    for way in ("instead", "off", "extra"):
        assert (await playing.gm.slash("campaign settings", heart_points=way)).public
    asked = await playing.gm.slash("campaign settings", heart_points="off")
    assert "will lose their Heart Points" in asked and "Mara Voss, Theo Park" in asked
    assert "Confirm" in asked.buttons
    assert (await playing.lead()).purse.heart == 10


async def test_an_attempt_that_could_only_fail_is_refused_and_not_offered(table):
    await table.begin(leads=0)
    ann = table.ann
    await ann.slash("lead create", name="Kit")
    await ann.slash("trait add", kind="distinction", name="Brave", rating="d8")
    await ann.refused("stepup", "challenge a Drive", trait="Brave")
    assert "Brave" not in (await ann.autocomplete("stepup", "trait")).values()
    await table.gm.slash("campaign settings", step_back="same_kind")
    await ann.refused("stepup", "challenge a Drive", trait="Rope", new="gear")
    assert (await ann.slash("drive challenge", drive="Love")).public


async def test_a_hero_who_falls_while_the_pool_is_open_keeps_their_share(table):
    await table.begin(heart_points="extra")
    await table.gm.slash("wildpool open")
    await table.gm.slash("heart give", points=6, lead="Mara Voss")
    fell = await table.gm.slash("heart standing", heroic=False, lead="Theo Park")
    assert "frozen, not lost" in fell and "take 9 out of the Wild Pool" in fell
    await table.gm.slash("wildpool close")
    assert [lead.purse.heart for lead in (await table.campaign()).leads] == [9, 9, 9, 9]


async def test_wild_points_in_the_pool_can_be_drawn_where_heroes_have_hearts_instead(table):
    await table.begin(leads=1, heart_points="instead")
    await table.gm.slash("wild give", points=1, lead="Mara Voss")
    await table.gm.slash("wildpool open")
    assert "kind:wild" in await table.gm.slash("wild give", points=2, lead="Mara Voss")
    assert (
        "draws" in await table.ann.slash("wildpool draw", points=3, kind="wild")
        and (await table.campaign()).pool.wild == 0
    )


async def test_a_complication_says_which_mark_it_takes_away(playing):
    for trait, mark in (("Stargazer", "the Signature Trait"), ("Lucky Penny", "Good Luck")):
        asked = await playing.ann.slash("complication", **{**CURSE, "trait": trait, "becomes": f"No {trait}"})
        assert f"would stop being {mark}" in asked
        assert f"no longer counts as {mark}" in await playing.gm.click(asked, "Approve")
    assert "no longer" not in await playing.ann.slash("complication", **{**CURSE, "trait": "Genius"})


async def test_a_recap_quotes_the_statement_of_the_time(playing):
    ann = playing.ann
    await ann.slash("drive challenge", drive="Love")
    await ann.slash("drive rewrite", drive="Love", statement="I let them go.")
    await playing.gm.slash("episode start")
    await ann.slash("trait edit", trait="Love", text="Something later.")
    recap = await ann.slash("episode recap")
    assert "I let them go." in recap and "Something later." not in recap
    assert "“I keep the people I choose.”" in await ann.slash("season show")


async def test_a_drive_corrected_upward_is_not_restored_twice(playing):
    ann = playing.ann
    for drive in ("Love", "Love", "Glory"):
        await ann.slash("drive challenge", drive=drive)
    await ann.slash("trait edit", trait="Love", rating="d8")
    assert "is back to d10" in await ann.slash("drive rewrite", drive="Love", statement="Anew.")
    await ann.slash("trait edit", trait="Glory", rating="d4")
    await ann.refused("drive rewrite", "not been challenged", drive="Glory", statement="Anew.")


async def test_a_server_without_the_bot_user_keeps_its_campaign_however_idle(playing):
    await playing.happen(playing.backend.emit, "GUILD_DELETE", {"id": str(playing.server.id)})
    assert playing.bot.get_guild(playing.server.id) is None
    for _ in range(4):
        await playing.wait(days=20)
        assert "Mara Voss" in await playing.ann.slash("sheet")
        with playing.env._bot_scope():
            playing.bot.dispatch("shard_ready", 0)
        await playing.settle()
    await playing.wait(days=400)
    assert "Mara Voss" in await playing.ann.slash("sheet")


async def test_deleting_a_lead_says_truly_who_can_bring_it_back(playing):
    await playing.gm.slash("wildpool open")
    assert "mistake, /undo brings" in await playing.ann.slash("lead delete")
    assert "Mara Voss is back" in await playing.ann.undo()
    await playing.ann.slash("wildpool draw", points=1)
    assert "a GM's /undo brings" in await playing.ann.slash("lead delete")
    await playing.ann.refused("undo", "only a GM")
    assert "Mara Voss is back" in await playing.gm.undo()


async def test_joining_pathways_with_a_second_lead_says_that_it_is_now_in_use(table):
    await table.begin(leads=1)
    await table.gm.slash("pathways start")
    assert "now playing Kit" in await table.ann.slash("pathways join", name="Kit")
    assert "### Kit" in await table.ann.slash("sheet")
    assert "now playing" not in await table.ben.slash("pathways join", name="Sam")

"""Starting a campaign, and making and correcting its Leads."""

from engine.core.traits import Kind, Mark


async def test_a_campaign_starts_with_its_caller_as_gm_and_says_what_to_do_next(table):
    await table.ann.refused("sheet", "/campaign start")
    started = await table.gm.slash("campaign start", name="Harvest Moon", game="smallville")
    assert started.public and table.gm.mention in started and "/lead create" in started
    assert not started.pings and len(started.requests) == 1
    campaign = await table.campaign()
    assert (campaign.gms, campaign.episode.number, campaign.settings.game) == (
        (table.gm.id,),
        1,
        "smallville",
    )
    await table.ann.refused("campaign start", "Manage Channels", name="Another")


async def test_co_gms_come_and_go_and_the_last_one_stays(table):
    await table.begin(1)
    await table.ben.refused("campaign gm", "GM", member=table.ben)
    assert "is now a GM" in await table.gm.slash("campaign gm", member=table.ben)
    assert (await table.ben.slash("growth add", die="d4", lead="Mara Voss")).public
    assert "no longer a GM" in await table.owner.slash("campaign gm", member=table.ben, remove=True)
    await table.ben.refused("growth add", "not your Lead", die="d4", lead="Mara Voss")
    await table.gm.refused("campaign gm", "GM", member=table.gm, remove=True)


async def test_a_member_or_a_gm_marks_that_member_away(table):
    await table.begin(2)
    await table.ben.refused("campaign away", "GM", member=table.ann, away=True)
    assert "is away" in await table.ann.slash("campaign away", member=table.ann, away=True)
    assert "(away)" in await table.ann.slash("sheet")
    assert "is back" in await table.gm.slash("campaign away", member=table.ann, away=False)
    assert (await table.campaign()).away == ()


async def test_a_lead_starts_with_d4_values_and_only_a_gm_makes_one_for_another(table):
    await table.begin(0)
    made = await table.ann.slash("lead create", name="Mara  Voss")
    assert made.public and "Mara Voss joins Harvest Moon" in made and not made.pings
    sheet = await table.ann.slash("sheet")
    assert all(line in sheet for line in ("Duty d4", "Truth d4", "Plot Points: 3", "Wild Points: 10"))
    await table.ben.refused("lead create", "already in this campaign", name="mara voss")
    await table.ben.refused("lead create", "Only a GM", name="Iris", player=table.cal)
    await table.ben.refused("lead create", "Only a GM", name="Sheriff", feature=True)
    await table.ben.refused("lead create", "80", name="x" * 81)
    await table.gm.slash("lead create", name="Iris", player=table.cal)
    assert "as a Feature" in await table.gm.slash("lead create", name="Sheriff", feature=True)
    assert [lead.player for lead in (await table.campaign()).leads] == [table.ann.id, table.cal.id, None]


async def test_a_player_with_two_leads_names_one_or_picks_one(table):
    await table.begin(2)
    await table.gm.slash("lead create", name="Lana", player=table.ann)
    await table.ann.refused("growth add", "/lead use", die="d6")
    await table.ann.refused("lead use", "not your Lead", lead="Theo Park")
    assert (await table.ann.slash("lead use", lead="lana")).private
    await table.restart()
    assert "Lana" in await table.ann.slash("growth add", die="d6")
    assert "Mara Voss" in await table.ann.slash("growth add", die="d6", lead="MARA VOSS")
    await table.ann.refused("sheet", "Did you mean Mara Voss", lead="Mara Vsos")


async def test_a_lead_is_renamed_handed_over_and_deleted(table):
    await table.begin(1)
    await table.ann.refused("lead edit", "Say what to change")
    edited = await table.ann.slash("lead edit", name="Mara Kent", side="villain", player=table.ben)
    assert "Mara Voss is now called Mara Kent" in edited and "now a villain" in edited
    assert f"is now played by {table.ben.mention}" in edited and not edited.pings
    await table.ann.refused("lead delete", "not your Lead", lead="Mara Kent")
    deleted = await table.ben.slash("lead delete")
    assert deleted.public and "Mara Kent has been deleted" in deleted and "/undo" in deleted
    assert (await table.campaign()).leads == ()


async def test_every_kind_of_trait_is_added_with_its_details(table):
    await table.begin(0)
    await table.ann.slash("lead create", name="Mara Voss")
    for options, said in [
        (
            {"kind": "relationship", "name": "Theo", "rating": "d8", "text": "Mine"},
            "d8 Relationship with Theo: “Mine”",
        ),
        ({"kind": "distinction", "name": "Genius"}, "a new Distinction: Genius d4"),
        ({"kind": "heritage", "name": "Starborn", "rating": "10"}, "Starborn d10"),
        ({"kind": "ability", "name": "Flight", "heritage": "starborn"}, "Flight d4 (Starborn)"),
        ({"kind": "gear", "name": "Watch", "rating": "D6"}, "new Gear: Watch d6"),
        ({"kind": "extra", "name": "Ruiz", "rating": "2d6"}, "a new Extra: Ruiz 2d6"),
        ({"kind": "location", "name": "Quarry"}, "a new Location: Quarry 2d4"),
        ({"kind": "signature", "name": "Penny", "rating": "2", "mark": "good luck"}, "Penny 2 (good luck)"),
    ]:
        assert said in await table.ann.slash("trait add", **options)
    assert {trait.kind for trait in (await table.lead()).traits} == set(Kind)
    await table.ann.refused("trait add", "already has Genius", kind="gear", name="genius")
    await table.ann.refused("trait add", "d12", kind="gear", name="Rope", rating="d7")
    await table.ann.refused("trait add", "no Heritage", kind="ability", name="Speed", heritage="Atlantean")


async def test_a_correction_is_announced(table):
    await table.begin(2)
    edit = await table.ann.slash("trait edit", trait="love", rating="d12", text="No more.")
    assert "Love rises to d12" in edit and "statement about Love is now “No more.”" in edit
    edit = await table.ann.slash("trait edit", trait="dr. o’neil", name="Dr. Ross", note="Owes me")
    assert "Dr. Ross instead of Dr. O'Neil" in edit and "“Owes me”" in edit
    assert "no longer part of the" in await table.ann.slash(
        "trait edit", trait="Heat Vision", heritage="none"
    )
    edit = await table.gm.slash("trait edit", trait="Stargazer", rating="5", mark="none", lead="Mara Voss")
    assert "Stargazer rises to 5" in edit
    assert (await table.lead()).trait("Stargazer").mark is Mark.NONE
    assert "loses Genius d8" in await table.ann.slash("trait remove", trait="Genius")
    await table.ann.refused("trait remove", "same Values", trait="Love")
    await table.ann.refused("trait edit", "change nothing", trait="Love", rating="d12")
    await table.ben.refused("trait edit", "not your Lead", trait="Love", rating="d4", lead="Mara Voss")


async def test_typed_text_pings_nobody_and_is_not_read_as_markdown(table):
    await table.begin(0)
    name = f"**@everyone** {table.ben.mention}"
    stored = "||**@everyone** @Ben"
    replies = [
        await table.ann.slash("lead create", name=name),
        await table.ann.slash("trait add", kind="relationship", name=f"||{name}", rating="d8", text="# `x`"),
        await table.ann.slash("drive challenge", drive=stored),
        (await table.ann.slash("tagscene", framing=f"```{name}")).message,
        await table.ann.slash("drive leave", drive=stored),
        await table.ann.slash("odds"),
        await table.ann.slash("stepup", trait=stored),
        await table.ann.slash("episode recap"),
        await table.ann.slash("sheet"),
    ]
    for reply in replies:
        assert reply.public and not reply.pings and r"\*\*@" in reply.text
        assert not any(raw in reply.text for raw in ("@everyone", "||", "```", "`x`"))

"""Ending an episode, starting the next, and looking back."""

from engine.actions.season.arcs import build_arc
from engine.actions.season.records import build_season


def ratings(lead, *names):
    return [lead.trait(name).rated for name in names]


async def test_four_leads_play_two_episodes_with_restarts_between_steps(playing):
    table, gm, (ann, ben, cal, dee) = playing, playing.gm, playing.players
    await ann.slash("drive challenge", drive="Love")
    await ben.slash("drive challenge", drive="Mara")
    await cal.slash("drive challenge", drive="Justice")
    await dee.slash("stress add", kind="Injured", die="d8")
    await table.restart()
    await cal.slash("stress relieve", kind="Injured", by="Iris Bell", lead="Jonah Reed")
    await ann.slash("effect", ability="Heat Vision", name="Cut steel")
    await ann.slash("wild spend", points=2)
    call = await gm.slash("episode end")
    assert (
        call.pings == set(table.players)
        and "Theo Park can now rewrite or keep the statement about Mara" in call
    )
    await table.restart()

    await ann.slash("tagscene", framing="On the porch", shared_with="Theo Park")
    hers, his = table.guide().message, await ben.click(table.said()[-1], "Continue")
    form = await ann.click(hers, "Rewrite Love")
    await ben.click(his, "Keep the statement")
    await table.restart()
    await ann.submit(form, "I let them choose.")
    table.script(7, 8, 9, 8, 5, 3)
    await ann.select(hers, "Heat Vision")
    table.script(9, 9, 8, 6)
    await ben.select(his, "Athletic")
    await cal.slash("drive leave", drive="Justice", raise_value="Power")
    table.script(2, 2, 10)
    await cal.slash("stepup", trait="Camera", new="gear")
    await table.restart()
    await gm.refused("episode start", "Theo Park (a step-back offer)")
    await ben.click(his, "Step back Mara")
    await ann.click(hers, "Finish")
    await ben.click(his, "Finish")
    call = await gm.slash("episode end")
    assert call.pings == {cal, dee} and "Mara Voss and Theo Park are done" in call
    await table.restart()

    start = await gm.slash("episode start", title="Frost")
    assert "Episode 2: Frost" in start and "Jonah Reed will keep their unspent Growth dice" in start
    assert (await playing.lead()).purse.wild == 10 and not (await table.lead()).bonus
    recap = await dee.slash("episode recap")
    for line in (
        "Recap of Episode 1",
        "Mara Voss challenges Love",
        "Bought a Special Effect for Heat Vision",
        "Rewrote Love, which is back at d10: “I let them choose.”",
        "Stepped back the Relationship with Mara to d4",
        "Gained Camera at d4",
        "Iris Bell helps Jonah Reed",
    ):
        assert line in recap
    await table.restart()
    await ann.slash("drive challenge", drive="Truth")
    await dee.slash("drive challenge", drive="Glory")
    await gm.slash("episode end")
    second = await dee.slash("tagscene", shared_with="Mara Voss, Theo Park, Iris Bell")
    assert second.pings == {ann, ben, cal}
    card = second.message
    guides = {player: await player.click(card, "Continue") for player in table.players}
    await table.restart()
    await ann.select(guides[ann], "Keep it, and raise Glory")
    await dee.submit(await dee.click(guides[dee], "Rewrite Glory"), "Nobody need know.")
    table.script(1, 1, 8, 8)
    await dee.select(guides[dee], "Athletic")
    await table.restart()
    table.script(1, 1, 8, 6)
    await ben.select(guides[ben], "Mara d4 → d6")
    for player, guide in guides.items():
        await player.click(guide, "Finish")
    assert not card.buttons and not (await gm.slash("episode end")).pings
    recap = await ann.slash("episode recap")
    assert (
        "Episode 2: Frost" in recap
        and "Stood by the statement, so Truth stays down at d6" in recap
        and "Heat Vision" not in recap
    )

    mara, theo, iris, jonah = (await table.campaign()).leads
    assert ratings(mara, "Love", "Truth", "Glory", "Heat Vision") == ["d10", "d6", "d6", "d8"]
    assert ratings(theo, "Mara", "Athletic") == ["d6", "d10"]
    assert ratings(iris, "Justice", "Power", "Camera") == ["d8", "d6", "d4"]
    assert ratings(jonah, "Glory", "Athletic") == ["d8", "d10"]
    assert [lead.growth for lead in (mara, theo, iris, jonah)] == [(8,), (), (), ()]


async def test_force_carries_drives_over_and_ends_offers(table):
    await table.begin(2)
    await table.ann.slash("drive challenge", drive="Love")
    offer = await table.ben.slash("stepup", trait="Athletic")
    decline = offer.button("Decline")
    await table.ann.refused("episode end", "Only a GM")
    await table.ann.refused("episode start", "Only a GM", force=True)
    await table.gm.refused("episode start", "Mara Voss (Love)")
    start = await table.gm.slash("episode start", force=True)
    assert "that Mara Voss challenged stay" in start and "Theo Park will go without" in start
    assert (await table.lead()).stress
    assert not offer.buttons
    await table.refused(table.ben.click(decline), "no longer open")
    assert "Rewrite Love" in (await table.ann.slash("tagscene")).buttons
    assert "no longer Angry" in await table.gm.slash("episode start", force=True, clear_stress=True)


async def test_the_call_for_tag_scenes_pings_nobody_who_is_away(table):
    await table.begin(2)
    await table.gm.slash("lead create", name="Sheriff", feature=True)
    await table.ben.slash("campaign away", member=table.ben, away=True)
    call = await table.gm.slash("episode end")
    assert call.pings == {table.ann} and "Theo Park (away)" in call and "Sheriff" not in call


async def test_the_recap_uses_a_traits_name_of_the_time_and_the_chart_still_follows_it(table):
    await table.begin(leads=1)
    await table.ann.slash("drive challenge", drive="Theo")
    await table.ann.slash("drive rewrite", drive="Theo", statement="He lied.")
    await table.ann.slash("trait edit", trait="Theo", name="Theodore")
    await table.ann.slash("trait add", kind="relationship", name="Theo")
    recap = await table.ann.slash("episode recap")
    assert (
        "Rewrote the Relationship with Theo, which is back at d8: “He lied.”" in recap
        and "Theodore" not in recap
    )

    season = build_season(await table.campaign())
    deeds = {each.trait.name: len(each.moments[0].deeds) for each in build_arc(season, season.cast[0]).traits}
    assert (deeds["Theodore"], deeds["Theo"]) == (2, 0)


async def test_one_title_sent_twice_in_a_row_starts_one_episode_and_asks(table):
    await table.begin(leads=1)
    gm = table.gm
    await table.ann.slash("roll", dice="love")
    both = await table.together(*(gm.slash("episode start", title="The Mine") for _ in range(2)))
    first, second = sorted(both, key=lambda reply: reply.private)
    assert first.public and second.private and (await table.campaign()).episode.number == 2
    twin = await table.refused(gm.slash("episode start", title="the mine"), "only just begun")
    await gm.click(second, "Confirm")
    await table.refused(gm.click(twin, "Confirm"), "has already begun")
    await table.ann.slash("roll", dice="love")
    assert (await gm.slash("episode start", title="The Mine")).public
    assert (await table.campaign()).episode.number == 4


async def test_a_recap_posted_from_the_hand_holds_only_what_the_channel_may_read(table):
    await table.begin(leads=2)
    backstage = await table.new_private_channel(table.gm, table.ann)
    await table.ann.at(backstage).slash("roll", dice="love", vs="3", label="A secret errand")
    await table.ben.slash("roll", dice="duty", vs="3", label="An open door")
    recap = await table.gm.move("Recap")
    posted = await table.gm.click(recap, "Post it here")
    assert (
        "secret errand" in recap
        and posted.message.public
        and "open door" in posted
        and "errand" not in posted
    )

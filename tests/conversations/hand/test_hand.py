"""The hand: every move of both games, with no typed command but /play."""

import pytest

from engine.core.dice import Die

LUCKY = "Name: Lucky Lou\nSignature\nCard Sharp 4 (signature)\nGood Luck 3 (good luck)\n"


async def test_the_board_opens_a_hand_that_starts_a_contest_and_shows_what_waits(table):
    await table.begin(leads=2, game="smallville")
    board = await table.gm.slash("table", pin=True)
    assert "Ready-made Lead" in (await table.outsider.click(board, "Play")).buttons
    hand = await table.ann.click(board, "Play")
    assert hand.private and "Angry d8" in hand and len(hand.buttons) <= 5 and len(hand.menus) == 1
    await table.ann.tap_dice(await table.ann.move("Contest", "Theo Park", hand=hand), "Love d10")
    theirs = await table.ben.slash("play")
    assert "Waiting for you" in theirs and str(table.said()[-1].id) in theirs
    assert "answers Mara Voss" in await table.ben.click(theirs, "Answer Mara Voss")


async def test_a_pick_in_the_menu_leaves_the_hand_ready_for_the_same_pick_again(table):
    await table.begin(leads=2)
    ann, hand = table.ann, await table.ann.slash("play")
    for _ in range(2):
        await ann.submit(await ann.move("Spend or pay", "Theo", hand=hand), "For the ride")
    await ann.submit(await ann.move("Spend or pay", "Nobody", hand=hand))
    await ann.move("Take Stress", "Injured", "d10", hand=hand)
    await ann.submit(await ann.move("Buy a Special Effect", "Heat Vision", hand=hand), "Weld it shut")
    mara, theo = (await table.campaign()).leads
    assert (mara.plot, theo.plot, mara.stress_of("Injured").die, mara.growth) == (0, 5, Die.D10, (Die.D10,))
    assert "Heat Vision" in await ann.move("Sheet", hand=hand) and "Theo" in await ann.move(
        "The table", hand=hand
    )


async def test_undo_in_the_hand_names_the_callers_latest_change_and_asks(table):
    await table.begin(leads=2)
    await table.ann.move("Take Stress", "Injured", "d10")
    await table.ben.slash("growth add", die="d4")
    question = await table.refused(table.ann.move("Undo"), "Injured")
    await table.ann.click(question, "Confirm")
    assert not (await table.lead()).stress_of("Injured") and (await table.lead("Theo")).growth


async def test_a_tapped_relief_always_has_a_helper(table):
    await table.begin(leads=2)
    last = (await table.ben.move("Relieve", "Mara Voss: Angry")).menu()
    await table.together(table.ben.select(last, "Down to d6"), table.ben.select(last, "Down to d4"))
    assert "Theo Park" in table.said()[-1] and len((await table.lead()).growth) == 3
    for member in (table.ann, table.gm):
        question = await table.refused(member.move("Relieve", "Insecure", "All of it"), "Who helped?")
        assert question.menu().options == ["Theo Park", "Someone with no sheet"]
    await table.gm.select(question, "no sheet")
    assert not (await table.lead()).stress_of("Insecure")


async def test_a_signature_scene_is_played_by_tapping(table):
    await table.begin(leads=1, game="signature", heart_points="extra")
    gm, ann, ben = table.gm, table.ann, table.ben
    await table.import_sheet(ben, LUCKY)
    await ben.move("Spend", "2 Heart Points")
    assert (await table.lead("Lou")).bonus == 2
    panel = await ben.move("Action", "Card Sharp", "Mara Voss")
    for menu, pick in (("Modifier", "Modifier -2"), ("Technology", "Our"), ("Chance", "pure luck")):
        await ben.select(panel, pick, menu=menu)
    await table.restart()
    act = panel.button("Take the action")
    await table.together(ben.click(act), ben.click(act))
    tapped = table.said()[-1].text
    await ben.undo()
    options = {
        "opponent": "Mara",
        "modifier": -2,
        "tech": "ours",
        "chance": 0,
    }
    assert (await ben.slash("action", trait="Card Sharp", **options)).text == tapped

    await ben.move("Luck", "Pure luck")
    assert "Luck is with them" in table.said()[-1]
    await ann.submit(await ann.move("Complication", "Stargazer"), "Star Cursed", "No sleep", "Warnings")
    await gm.click(table.said()[-1], "Approve")
    await gm.move("Give a point", "Lou", "Heart")
    await gm.move("Heroic or not", "Lou")
    assert not (await table.lead("Lou")).heroic and (await table.lead()).find("Star Cursed")

    await gm.move("Open the Wild Pool")
    assert f"Wild Pool holds {(await table.campaign()).pool.wild} " in await ann.slash("play")
    await ann.submit(await ann.move("Draw", "1 Wild"), "The jump")
    await ben.react(table.said()[-1])
    assert (await table.lead()).bonus == 1
    await gm.click(await table.refused(gm.move("Close the Wild Pool"), "share out"), "Confirm")
    assert not (await table.campaign()).pool_open


async def test_a_gms_hand_opens_as_the_gm_and_runs_the_table(table):
    await table.begin(leads=1, game="smallville")
    gm = table.gm
    await gm.slash("lead create", name="Sheriff", feature=True)
    await gm.slash("lead create", name="Mayor", hidden=True)
    hand = await gm.slash("play")
    assert "The GM's moves" in hand
    who = await gm.click(hand, "Play as…")
    assert who.menu().text.splitlines()[1:] == ["Sheriff", "Mayor Hidden"]
    assert "Mayor (hidden)" in await gm.select(who, "Mayor")
    await gm.move("Trouble", "Add a d8", hand=hand)
    await gm.move("Give a point", "Mara", hand=hand)
    await gm.move("Shut down", "Heat Vision", hand=hand)
    mara = await table.lead()
    assert mara.plot == 4 and mara.trait("Heat Vision").out_of_action
    await gm.submit(await gm.move("Test", "Mara Voss", "Trouble and a d4", hand=hand), "The climb")
    test = table.said()[-1]
    assert test.pings == {table.ann} and [sides for sides, _ in table.dice.rolled] == [8, 6, 6, 4]
    assert "GM's extra d4" in test and "The climb" in test
    assert "Sheriff aids Mara Voss" in await gm.select(await gm.click(test, "Aid"), "Sheriff")
    assert (await gm.move("Recap", hand=hand)).private


async def test_scenes_and_episodes_ask_for_a_title_and_no_double_tap_skips_anything(table):
    await table.begin(leads=2)
    gm, hand = table.gm, await table.gm.slash("play")
    await table.ann.slash("contest", opponent="Theo", dice="love", challenge="love")
    scene = (await gm.slash("play")).button("Next scene")
    form = await gm.click(scene)
    await gm.submit(form, "The barn")
    await table.refused(gm.submit(form, "The barn"), "moved on")
    await table.refused(gm.click(scene), "moved on")
    assert (await table.campaign()).scene.title == "The barn"

    form = await gm.click(hand, "End episode")
    await table.together(gm.submit(form, "Pilot"), gm.submit(form, "Pilot"))
    assert sum(each.pings == {table.ann, table.ben} for each in table.said()) == 1
    question = await table.refused(gm.click(hand, "Next episode"), "Contest")
    assert "The Tag Scenes of Mara Voss and Theo Park" in question
    confirm = question.button("Confirm")
    await gm.submit(await gm.click(confirm), "The Mine")
    await gm.slash("episode end")
    await table.refused(gm.click(confirm), "moved on")
    campaign = await table.campaign()
    assert (campaign.episode.number, campaign.episode.title, campaign.contests) == (2, "The Mine", ())


async def test_every_move_in_the_menu_asks_or_shows_something(table):
    await table.begin(leads=2, heart_points="extra")
    for member in (table.ann, table.gm):
        hand = await member.slash("play")
        for label in hand.menu().options:
            reply = await member.select(await member.slash("play"), label)
            assert reply.form or (reply.messages[1:] and "too busy" not in reply), label


async def test_a_hand_for_signature_alone_names_a_scene_that_has_a_title(table):
    await table.begin(leads=1, game="signature")
    await table.gm.submit(await table.gm.move("Next scene"), "The docks")
    assert "The docks" in await table.ann.slash("play")


@pytest.mark.parametrize("settings", [{}, {"game": "smallville"}, {"game": "signature"}])
async def test_a_player_with_two_leads_can_switch_between_their_hands(table, settings):
    await table.begin(leads=1, **settings)
    await table.ann.slash("lead create", name="Nell Two")
    hand = await table.ann.slash("play")
    for name in ("Mara Voss", "Nell Two"):
        await table.ann.click(hand, "Play as…")
        assert name in hand


async def test_a_player_who_returns_is_told_how_to_bring_their_lead_out_of_retirement(table):
    await table.begin(leads=1)
    await table.gm.slash("lead edit", lead="Mara", retired=True)
    assert "Mara Voss is retired" in await table.ann.slash("play")
    await table.ann.slash("lead edit", retired=False)
    assert "Roll" in (await table.ann.slash("play")).buttons


@pytest.mark.parametrize("hidden", [False, True])
async def test_the_open_hand_can_play_a_feature_that_it_has_just_made(table, hidden):
    await table.begin(1)
    hand = await table.gm.slash("play")
    assert "Play as…" not in hand.buttons
    made = await table.gm.submit(await table.gm.move("New Feature", hand=hand), "Guard", Hidden=hidden)
    assert "Play as…" in hand.buttons and any(each.public for each in made.messages) is not hidden

"""The pool builder and the hand: rolling with no typing."""

from engine.core.dice import Die
from tests.support.table import MARA


async def opened(table, *faces, **options):
    table.script(*faces)
    return await table.ann.slash("contest", opponent="Theo Park", dice="love, theo", **options)


async def test_a_contest_is_answered_in_five_taps_and_again_in_two(table):
    await table.begin(leads=2)
    ann, ben = table.ann, table.ben
    builder = await ben.click(await opened(table, 6, 4), "Answer")
    assert builder.private and "Theo Park answers Mara Voss" in builder and "Angry d8" in builder.buttons
    before = await table.rows()
    for label in ("Justice d10", "Mara d8", "Athletic d8"):
        assert len((await ben.click(builder, label)).requests) == 1
    assert await table.rows() == before
    assert "Fair is fair." in builder and "Chance to beat 10: 66.6%" in builder
    await table.restart()
    table.script(7, 5, 2)
    await ben.click(builder, "Roll")
    turn = table.said()[-1]
    assert "Total 12 against 10: succeeds" in turn and turn.pings == {ann} and not builder.buttons
    assert turn.stored.reference is None
    table.script(9, 8)
    await ann.click(await ann.click(turn, "Answer"), "Roll")
    assert "Love d10: 9" in table.said()[-1] and "Theo d8: 8" in table.said()[-1]


async def test_tapping_announces_just_what_typing_would(table):
    await table.begin(leads=2)
    options = {"vs": "9", "label": "*Catch* @everyone \\ it"}
    table.script(9, 4, 7, 2, 3, 5, 6)
    typed = (await table.ann.slash("roll", dice="love, theo, d6, ruiz", challenge="love", **options)).text
    await table.gm.undo()
    builder = await table.ann.slash("roll", **options)
    await table.ann.click(builder, "Challenge")
    assert "Pick the Value or Relationship to triple first" in builder
    for label in ("Love d10", "Genius d8", "Theo d8", "Genius d8", "Challenge"):
        await table.ann.click(builder, label)
    await table.ann.select(builder, "Love", menu="challenge")
    await table.ann.select(builder, "d6", menu="More dice")
    table.script(9, 4, 7, 2, 3, 5, 6)
    await table.ann.tap_dice(builder, "Deputy Ruiz 2d6")
    assert table.said()[-1].text == typed


async def test_a_second_tap_on_roll_rolls_nothing_and_a_changed_sheet_redraws(table):
    await table.begin(leads=1)
    builder = await table.ann.slash("roll", challenge="love", vs="trouble")
    assert "Love d10 ×3, challenged" in builder and "Chance to beat Trouble (d6 d6)" in builder
    await table.ann.slash("trait edit", trait="Love", rating="d12")
    before = await table.rows()
    await table.ann.click(builder, "Roll")
    assert "nothing was rolled" in builder and "Love d12 ×3" in builder and await table.rows() == before
    roll = builder.button("Roll")
    await table.together(table.ann.click(roll), table.ann.click(roll))
    assert [sides for sides, _ in table.dice.rolled] == [12, 12, 12, 6, 6]
    await table.refused(table.ann.click(await table.ann.slash("roll"), "Roll"), "no dice")


async def test_a_sheet_of_200_traits_is_reached_through_menus(table):
    await table.begin(leads=0)
    gear = "".join(f"Gadget {number:03} d6\n" for number in range(182))
    await table.ann.slash("lead import", file=("sheet.txt", MARA.replace("Gear\n", f"Gear\n{gear}")))
    builder = await table.ann.slash("roll")
    while not any("Gadget 181" in each for each in builder.menu("Assets").options):
        await table.ann.select(builder, "More…", menu="Assets")
    await table.ann.select(builder, "Gadget 181", menu="Assets")
    await table.ann.tap_dice(builder, "Love d10")
    assert "Gadget 181 d6" in table.said()[-1] and "Love d10" in table.said()[-1]


async def test_by_the_book_the_builder_shows_the_price_and_forgets_what_cost_a_point(table):
    await table.begin(leads=2, plot_rules="book")
    await table.ben.slash("note add", trait="Athletic", text="Limit: Bad knee")
    builder = await table.ann.slash("contest", opponent="Theo Park")
    await table.ann.submit(await table.ann.click(builder, "Stakes"), "The *keys*")
    for label in ("Genius d8", "Exploit a Limit", "Love d10", "Duty d8"):
        await table.ann.click(builder, label)
    await table.ann.select(builder, "my Angry d8")
    assert "Price: 2 Plot Points, for Duty and my Angry. You have 3." in builder
    table.script(2, 2, 2, 2, 2, 2)
    await table.ann.click(builder, "Roll")
    turn = table.said()[-1]
    assert "Stakes: The *keys*" in turn and "Genius d8 ×3" in turn and "Plot Points: 3 → 1" in turn
    assert (await table.lead()).growth == (Die.D10, Die.D8)
    table.script(9)
    await table.ben.tap_dice(await table.ben.click(turn, "Answer"), "Justice d10")
    again = await table.ann.click(table.said()[-1], "Answer")
    assert [line.split(" d")[0] for line in again.plain.splitlines() if line[:2] == "- "] == [
        "- Genius",
        "- Love",
    ]
    await table.refused(table.ann.tap_dice(again, "Duty d8", "Truth d8"), "and Mara Voss has 1")


async def test_the_board_opens_a_hand_that_starts_a_contest_and_shows_what_waits(table):
    await table.begin(leads=2)
    board = await table.gm.slash("table", pin=True)
    assert "/lead create" in await table.outsider.click(board, "Play")
    hand = await table.ann.click(board, "Play")
    assert hand.private and "Stress: Angry d8, Insecure d6" in hand and not hand.menus
    assert hand.buttons == [
        "Roll",
        "Contest",
        "Aid",
        "Use…",
        "Relieve",
        "Tag Scene",
        "Sheet",
        "Action",
        "Draw",
        "Complication",
    ]
    question = await table.ann.click(hand, "Contest")
    await table.ann.select(question, "Theo Park")
    await table.ann.tap_dice(question, "Love d10")
    theirs = await table.ben.slash("play")
    assert "Waiting for you" in theirs and str(table.said()[-1].id) in theirs
    assert "answers Mara Voss" in await table.ben.click(theirs, "Answer Mara Voss")
    relief = await table.ben.click(theirs, "Relieve")
    await table.ben.select(relief, "Mara Voss: Angry")
    last = relief.menu()
    await table.together(table.ben.select(last, "Down to d6"), table.ben.select(last, "Down to d4"))
    assert "relieved by Theo Park" in table.said()[-1] and len((await table.lead()).growth) == 3


async def test_the_hand_plays_signature(table):
    await table.begin(leads=2, game="signature")
    ann, hand = table.ann, await table.ann.slash("play")
    assert hand.buttons == ["Roll", "Sheet", "Action", "Draw", "Complication"]
    assert "Held bonus: +0 → +2" in await ann.select(await ann.click(hand, "Draw"), "2,")
    action = await ann.click(hand, "Action")
    await ann.select(action, "Plasma Rifle")
    assert "net 2" in await ann.select(action, "3")
    form = await ann.select(await ann.click(hand, "Complication"), "Stargazer")
    await ann.submit(form, "Star Cursed", "No sleep", "Warnings")
    assert table.said()[-1].pings == {table.gm}
    await table.gm.slash("wildpool open")
    await ann.select(await ann.click(hand, "Draw"), "1,")
    assert table.said()[-1].reactions == ["✅", "❌"]
    assert "Plasma Rifle 3" in await ann.click(hand, "Sheet")


async def test_a_gms_hand_runs_tests_trouble_scenes_and_episodes(table):
    await table.begin(leads=1)
    gm = table.gm
    for name in ("Sheriff", "Mayor"):
        await gm.slash("lead create", name=name, feature=True)
    hand = await gm.slash("play")
    await gm.select(hand, "Mayor")
    assert "### Mayor" in hand and hand.menu().options == ["Sheriff"]
    await gm.select(await gm.click(hand, "Trouble"), "Add a d8")
    question = await gm.click(hand, "Test")
    await gm.select(question, "Mara Voss")
    await gm.select(question, "Trouble and a d4")
    test = table.said()[-1]
    assert test.pings == {table.ann} and [sides for sides, _ in table.dice.rolled] == [8, 6, 6, 4]
    who = await gm.click(test, "Aid")
    await gm.select(who, "Sheriff")
    assert "Sheriff aids Mara Voss" in who
    scene = hand.button("Next scene")
    assert "Scene 2" in await gm.click(scene)
    await table.refused(gm.click(scene), "moved on")
    await gm.click(hand, "End episode")
    start = hand.button("Next episode")
    assert "Ended, with no Stress: Test for Mara Voss" in await gm.click(start)
    await table.refused(gm.click(start), "moved on")
    assert "Roll" not in test.buttons

"""Triggers, Special Effects, Details, and where Plot Points go."""

from engine.core.dice import Die
from tests.conversations.contests.test_contest import answered, opened
from tests.engine.stage import GIFTED


async def seated(table, **settings):
    """Mara has every trigger of the cases."""
    await table.begin(leads=2, **settings)
    await table.import_sheet(table.ann, GIFTED)
    await table.confirm_triggers()


async def points(table):
    return [lead.plot for lead in (await table.campaign()).leads]


async def use(member, where, what, *answers):
    menu = await member.click(where, "Use…")
    for label in (what, *answers):
        reply = await member.select(menu, label)
    return reply


async def test_a_contest_is_played_by_tapping_and_every_point_is_where_the_book_says(table):
    await seated(table, plot_rules="book")
    ann, ben, hand = table.ann, table.ben, await table.ann.slash("play")
    builder = await ann.click(hand, "Contest")
    await ann.select(builder, "Theo Park")
    table.script(1, 4)
    await ann.tap_dice(builder, "Love d10", "Theo d8")
    first = table.said()[-1]
    assert "GM: Buy a 1 (d10)" in first.buttons
    table.script(6)
    await use(ann, first, "Genius d8", "Love d10: 1")
    turn = table.said()[-1]
    assert turn == first and "Love d10 turns 1 into 6" in turn and "must beat 10" in turn
    assert "Trouble gains a d6" in turn and "Total 10" in first and not any("Buy" in b for b in turn.buttons)
    assert "Genius d8" not in (await ann.click(turn, "Use…")).menu().options
    await use(ann, turn, "Genius d4")
    await use(ann, turn, "Weld a door shut")
    await ann.submit(await use(ann, turn, "Useful Detail"), "Loose Wire")
    assert await points(table) == [2, 3]
    table.script(9, 3, 2)
    await ben.tap_dice(await ben.click(turn, "Answer"), "Justice d10", "Mara d8", "Loose Wire d6")
    table.script(9, 8, 5)
    await ann.tap_dice(await ann.click(table.said()[-1], "Answer"), "Loose Wire d6")
    table.script(2, 2, 2)
    await ben.tap_dice(await ben.click(table.said()[-1], "Answer"))
    await use(ann, table.said()[-1], "Genius d12 (2)")
    assert table.said()[-1].menu().options == ["Angry", "Insecure"] and await points(table) == [1, 2]
    table.script(2, 3, 8)
    struck = await ann.select(table.said()[-1], "Angry")
    assert "takes d8 Angry" in struck and "spent: Mara Voss gets 1 and Theo Park gets 3" in struck
    assert table.dice.rolled[-1] == (8, 8) and await points(table) == [2, 5]
    assert "can no longer use Loose Wire d6" in await table.gm.slash("scene", title="Morning")


async def test_a_typed_reroll_turns_a_verdict_and_is_undone_whole(table):
    await seated(table)
    ann = table.ann
    await ann.refused("use", "nothing to reroll", what="Genius d8", choice="love")
    table.script(2, 3, 4, 4)
    roll = await ann.slash("roll", dice="love, theo", vs="trouble")
    await ann.refused("use", "Which one", what="genius")
    await ann.refused("use", "cannot tell which die", what="a die in a lab", choice="truth")
    await table.restart()
    before = await table.campaign()
    table.script(9, 8)
    used = await ann.slash("use", what="while driving", choice="love, d8")
    assert "roll succeeds, 17 against 8" in used and "Total 17 against 8: succeeds" in roll
    await ann.refused("use", "only once", what="while driving", choice="love, theo")
    await table.gm.undo()
    assert "Total 5 against 8: fails" in roll and (await table.campaign()).trouble == before.trouble
    await ann.slash("plot spend", points=3, reason="Bribes")
    await ann.refused("use", "has none", what="Weld")
    table.script(7)
    await ann.select(await ann.slash("use", what="night shift"), "Love")
    assert (await table.lead()).stress_of("Exhausted").die == 4


async def test_a_loser_who_could_decrease_is_asked_and_a_given_die_reaches_the_winners_roll(table):
    await seated(table)
    await opened(table, 3, 2)
    theirs = await answered(table, 4, 3)
    lost = await opened(table, 2, 2)
    asked, call = (await table.ben.select(lost, "Afraid")).messages
    assert call.pings == {table.ann}
    assert "Tap Use… to soften Mara Voss's Afraid Stress with a trigger, or Pass" in asked
    await table.refused(table.ben.click(asked, "Pass"), "not your Lead")
    await table.ann.refused("contest", "still has Stress to take", opponent="Theo Park")
    table.script(6)
    await use(table.ann, asked, "Genius d8 (3)")
    assert "Opponent's extra d6: 6" in theirs and "Total 10" in theirs and "against 10" in asked
    assert "Genius d8: " in asked and "Afraid Stress further" in asked
    table.script(8, 2, 3)
    assert "takes d8 Afraid" in await table.gm.click(asked, "Pass")
    table.script(6)
    roll = await table.ben.slash("roll", dice="justice")
    await table.ben.select(await table.ben.click(roll, "Inflict Stress"), "Injured")
    assert "to soften or take Mara Voss's Stress" in await table.ben.slash("pending")
    table.script(3)
    assert "takes d8 Injured" in await table.ann.slash("use", what="Starborn d4")
    assert not (await table.campaign()).contests


async def test_what_is_gained_lasts_a_scene_and_never_reaches_the_sheets_text(table):
    await seated(table)
    ann = table.ann
    sheet = (await ann.slash("lead export")).attachments
    await ann.refused("use", "called", what="old crew")
    await ann.slash("use", what="old crew", choice="Smith, Jones and Co")
    assert "Smith, Jones and Co d8 ×2" in await ann.slash("roll", dice="love, Smith, Jones and Co")
    assert (
        await ann.slash("lead export")
    ).attachments == sheet and "For this scene: Smith" in await ann.slash("sheet")
    quoted = await ann.slash("use", what="the dog")
    assert quoted.public and "the dog finds it first" in quoted
    await ann.slash("stress set", kind="Injured", die="d4")
    assert "Mara Voss is no longer Injured" in await ann.slash("use", what="hot meal")
    await table.gm.slash("scene")
    await ann.refused("roll", "no Trait", dice="Smith")


async def test_a_trigger_is_locked_until_its_die_and_a_step_up_says_what_it_unlocks(table):
    await table.begin(leads=1)
    ann = table.ann
    added = await ann.slash("note add", trait="genius", text="- d10: Spend a PP to reroll a die")
    assert added.public and "Read as" not in added
    assert "reroll a die *(locked)*" in await ann.slash("sheet")
    await ann.refused("use", "locked", what="Genius")
    assert list((await ann.autocomplete("use", "what")).values()) == ["Heat Vision: Weld a door shut"]
    assert "Stepping up Genius would unlock" in await ann.slash("tagscene")
    table.script(1, 1, 5, 5, 5)
    assert "unlocks Genius's trigger" in await ann.slash("stepup", trait="Genius")
    await ann.slash("note add", trait="genius", text="Limit: Riddles")
    await table.confirm_triggers()
    await ann.refused("note remove", "Which line", trait="genius")
    assert "Earn a Plot Point" in await ann.slash(
        "note edit", trait="genius", note="reroll", text="d4: Earn a Plot Point"
    )
    await ann.slash("note remove", trait="genius", note="2")
    table.script(1, 1, 5, 5, 5)
    await ann.slash("stepup", trait="Rope", new="gear", effect="Swing across")
    await ann.slash("trait add", kind="ability", name="Flight", effect="Hover")
    mara = await table.lead()
    assert [mara.trait("Genius").notes, mara.trait("Rope").effects, mara.trait("Flight").effects] == [
        ("d4: Earn a Plot Point",),
        ("Swing across",),
        ("Hover",),
    ]
    await ann.slash("shutdown", trait="flight")
    await ann.refused("roll", "shut down", dice="flight")
    await ann.refused("use", "shut down", what="Hover")
    await table.gm.slash("episode start")
    assert "Flight d4" in await ann.slash("roll", dice="flight")


async def test_points_are_paid_a_feature_never_runs_out_and_a_borrowed_resource_pays_its_owner(table):
    await table.begin(leads=2)
    gm, ann, ben = table.gm, table.ann, table.ben
    await gm.slash("lead create", name="Sheriff", feature=True)
    assert "pays Theo Park 1 Plot Point for “Lunch”" in await ann.slash(
        "plot pay", to="theo", points=1, reason="Lunch"
    )
    await ann.refused("plot pay", "has only 2", to="theo", points=3)
    await gm.slash("plot pay", to="theo", points=5, lead="Sheriff")
    table.script(5, 4, 2, 6)
    borrowed = await ben.slash("roll", dice="justice, mara, Deputy Ruiz 2d6")
    assert "Total 15" in borrowed and await points(table) == [3, 8, 0]
    assert (await table.lead()).trait("Deputy Ruiz").uses == 1
    await gm.slash("trait add", kind="distinction", name="Mean", lead="Sheriff")
    await gm.slash(
        "note add", trait="Mean", text="d4: Add a d6 to Trouble to Reveal a rumour.", lead="Sheriff"
    )
    await table.confirm_triggers()
    used = await gm.slash("use", what="Mean", lead="Sheriff")
    assert "pay out of Trouble instead" in used and (await table.campaign()).trouble == (6,)


async def test_by_the_book_resources_are_shared_and_calling_off_passes_nothing(table):
    await table.begin(leads=0)
    await table.gm.click(table.said()[0], "Play by the book")
    for player, name in ((table.ann, "Mara Voss"), (table.ben, "Theo Park")):
        await player.slash("lead create", name=name)
        await player.slash("trait add", kind="location", name="The Barn", rating="2d8")
    await table.ann.slash("roll", dice="barn")
    assert "Barn d8: " in await table.ben.slash("roll", dice="barn")
    await table.ann.refused("roll", "spent", dice="barn")
    await table.ben.slash("stress add", kind="Angry", die="d8")
    turn = await opened(table, 2, 2, 8, dice="love, duty, angry")
    assert "Angry d8: 8" in turn
    await table.gm.click(turn, "Call off")
    assert await points(table) == [2, 3]


async def test_with_no_point_left_a_drive_is_stepped_back_to_give_in(table):
    await table.begin(leads=2)
    await opened(table, 3, 2)
    turn = await answered(table, 4, 3)
    await table.ann.slash("plot spend", points=3)
    await table.ann.select(await table.ann.click(turn, "Give in"), "Love d10 → d8")
    mara = await table.lead()
    assert (mara.trait("Love").down, mara.growth, await points(table)) == (1, (Die.D10, Die.D8), [0, 4])


async def test_a_die_given_before_the_other_side_rolls_is_shown_to_them(table):
    await seated(table)
    await table.ann.slash("note add", trait="Starborn", text="d8: Give your opposition a d8 to Reveal a plan")
    await table.confirm_triggers()
    turn = await opened(table, 3, 2)
    await table.ann.slash("use", what="a plan")
    assert "Theo Park must beat 5, or give in for free. They get an extra d8." in turn
    assert "I will add your opponent's d8." in await table.ben.click(turn, "Answer")


async def test_the_stress_menu_of_a_roll_offers_an_increase(table):
    await seated(table)
    table.script(8, 8)
    kinds = await table.ann.click(await table.ann.slash("roll", dice="love, theo"), "Inflict Stress")
    await use(table.ann, kinds, "Genius d12 (2)")
    table.script(2, 9)
    await table.ann.select(kinds, "Angry")
    assert "takes d10 Angry" in table.said()[-1] and table.dice.rolled[-1] == (10, 9)


async def test_a_detail_is_rolled_by_a_short_name_unless_that_would_cost_a_point(table):
    await seated(table, plot_rules="book")
    await table.ben.slash("detail", name="Loose Wire")
    assert "Loose Wire d6" in await table.ben.slash("roll", dice="justice, wire")
    await table.ben.refused("roll", "Loose Wire", dice="Lose Wire")
    await table.ann.refused("roll", "no Trait", dice="wire")


async def test_the_hand_brings_no_contest_out_of_a_private_channel(table):
    await seated(table)
    ann, aside = table.ann, await table.new_private_channel(table.ann, table.ben)
    await ann.at(aside).slash("contest", opponent="Theo Park", dice="love, theo", stakes="The ring")
    hand = await table.ben.slash("play")
    assert str(aside.id) in hand and "Answer Mara Voss" not in hand.buttons
    assert "Answer Mara Voss" in (await table.ben.at(aside).slash("play")).buttons
    assert "Genius d8" not in (await ann.click(await ann.slash("play"), "Use…")).menu().options
    await ann.refused("use", "nothing to reroll", what="a die in a lab", choice="love")
    assert "now totals" in await ann.at(aside).slash("use", what="a die in a lab", choice="love")


async def with_trigger(table, text):
    """Mara's only trigger is Genius d4."""
    await table.begin(leads=2)
    await table.ann.slash("note add", trait="Genius", text=f"d4: {text}")
    await table.confirm_triggers()


async def test_an_increase_that_earns_a_point_falls_on_its_user(table):
    await with_trigger(
        table, "Earn a Plot Point to Increase your opposition's Injured Stress pool in deep water."
    )
    table.script(6, 6)
    await table.ann.slash("roll", dice="love, theo", vs="3")
    await table.ann.refused("use", "has lost", what="deep water")
    await opened(table, 3, 2)
    await answered(table, 4, 3)
    await opened(table, 2, 2)
    await table.ann.slash("use", what="deep water")
    [contest] = (await table.campaign()).contests
    assert [each.increase for each in contest.side_of((await table.lead()).id).adjustments] == [True]
    assert await points(table) == [4, 3]


async def test_a_choice_of_gains_is_asked_and_each_gain_is_named(table):
    await with_trigger(table, "Spend a Plot Point to Gain a 2d8 Extra or a d8 Relationship.")
    ann = table.ann
    await ann.submit(await ann.select(await ann.slash("use", what="Genius d4"), "d8 Relationship"), "Docker")
    await ann.slash("note edit", trait="Genius", text="d4: Gain a d6 Extra and Gain a d6 Location.")
    await table.confirm_triggers()
    table.script(3)
    await ann.submit(await use(ann, await ann.slash("roll", dice="love"), "Genius d4"), "Sal", "Pier")
    gained = [(each.kind, each.name) for each in (await table.lead()).gained]
    assert gained == [("relationship", "Docker"), ("extra", "Sal"), ("location", "Pier")]


async def test_suggestions_match_and_show_a_triggers_story_words(table):
    rule = "Earn a Plot Point and Add a d6 to Trouble and Exacerbate your Angry Stress"
    await with_trigger(table, f"{rule} when you stop the ambulance for a stray dog.")
    [label] = await table.ann.autocomplete("use", "what", "ambulance")
    assert label.startswith("Genius d4") and label.endswith("for a stray dog.")
    assert "uses Genius d4" in await table.ann.slash("use", what=label)


async def test_the_list_of_triggers_gives_each_ones_die_once(table):
    await table.begin(leads=1)
    await table.ann.slash("note add", trait="Genius", text="d4: Earn a Plot Point when you show off.")
    await table.confirm_triggers()
    assert "Genius d4: Earn a Plot Point" in await table.ann.click(await table.ann.slash("play"), "Use…")
